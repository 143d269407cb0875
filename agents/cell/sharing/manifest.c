#include "agents/cell/sharing/manifest.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sodium.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"

static void add_record(struct manifest *manifest, enum manifest_kind kind,
                       const struct entry *entry, const char *path)
{
    struct manifest_record record = { .kind = kind };
    if (kind != MANIFEST_MISSING_FOLDER)
        record.device = (int64_t)entry->device;
    if (kind == MANIFEST_FILE) {
        record.size = entry->size;
        record.inode = (int64_t)entry->inode;
        record.modified = (int64_t)entry->modified;
        /* A file is read again when it gains or loses a password. */
        record.changed =
            (int64_t)entry->changed ^ pdf_passwords_for(manifest->passwords, path, NULL);
        record.root_len = (int64_t)entry->root_len;
    }
    buf_append(&manifest->bytes, (struct slice){ (const char *)&record, sizeof record });
    buf_puts(&manifest->bytes, path);
    buf_putc(&manifest->bytes, '\0');
}

/* A shared folder may be a link to the drive. Its files are indexed under the link's target. */
static const char *where_it_was(const char *missing, struct arena *arena)
{
    char target[PATH_MAX];
    ssize_t len = readlink(missing, target, sizeof target);
    if (len <= 0 || target[0] != '/')
        return missing;
    if (target[len - 1] == '/')
        len--;
    return arena_text(arena, (struct slice){ target, (size_t)len });
}

struct manifest manifest_make(const struct survey *survey, struct pdf_passwords passwords,
                              struct arena *arena)
{
    struct manifest manifest = { .passwords = passwords };
    for (size_t i = 0; i < survey->count; i++) {
        struct entry *entry = survey->entries[i];
        if (entry_is_shared_file(entry)) {
            add_record(&manifest, MANIFEST_FILE, entry, entry->path);
            ARENA_PUSH(arena, manifest.files, manifest.count, entry);
        } else if (entry->withholding == WITHHELD_MISSING) {
            add_record(&manifest, MANIFEST_MISSING_FOLDER, entry, where_it_was(entry->path, arena));
        } else if (entry->withholding == SHOWN && S_ISDIR(entry->mode) && entry->children == 0) {
            add_record(&manifest, MANIFEST_EMPTY_FOLDER, entry, entry->path);
        }
    }
    return manifest;
}

int manifest_open(const struct manifest *manifest, uint64_t untrusted_place)
{
    if (untrusted_place >= manifest->count)
        return -1;
    const struct entry *file = manifest->files[untrusted_place];
    int flags = O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_NOCTTY | O_CLOEXEC;
    /* Mail programs tell new mail by the time of access. Only a file's owner may leave it alone. */
    int fd = open(file->path, flags | O_NOATIME);
    if (fd < 0 && errno == EPERM)
        fd = open(file->path, flags);
    struct stat info;
    if (fd < 0)
        return -1;
    if (fstat(fd, &info) != 0 || !S_ISREG(info.st_mode) || info.st_dev != file->device ||
        info.st_ino != file->inode)
        fd_close(&fd);
    return fd;
}

int manifest_passwords(const struct manifest *manifest, uint64_t untrusted_place)
{
    if (untrusted_place >= manifest->count)
        return -1;
    struct buf lines = { 0 };
    struct error ignored;
    int fd = -1;
    pdf_passwords_for(manifest->passwords, manifest->files[untrusted_place]->path, &lines);
    if (lines.len > 0 && !fd_from_bytes(&fd, buf_slice(&lines), &ignored))
        fd = -1;
    buf_free(&lines);
    return fd;
}

static const char *stamp_path(void)
{
    return path_in(PLACE_STATE, "index.stamp");
}

/* Appends what changes whenever the file does. */
static void add_version(struct buf *out, const char *path)
{
    struct stat info = { 0 };
    lstat(path, &info);
    buf_printf(out, "%ju %jd %jd.%ld\n", (uintmax_t)info.st_ino, (intmax_t)info.st_size,
               (intmax_t)info.st_ctim.tv_sec, info.st_ctim.tv_nsec);
}

static struct slice index_version(struct arena *arena)
{
    struct buf text = { 0 };
    add_version(&text, path_in(PLACE_STATE, "index"));
    add_version(&text, path_in(PLACE_STATE, "index/index.db"));
    add_version(&text, path_in(PLACE_STATE, "index/index.db-wal"));
    return slice_of(arena_take(arena, &text));
}

/* A program that was installed in /usr/bin may read what could not be read before. */
static struct slice fingerprint(const struct manifest *manifest, const char *embedder,
                                struct arena *arena)
{
    struct buf others = { 0 };
    add_version(&others, "/usr/bin");
    struct stat indexer = { 0 };
    stat(path_in(PLACE_LIBEXEC, "cell/indexer"), &indexer);
    buf_printf(&others, "%jd %jd %s", (intmax_t)indexer.st_size, (intmax_t)indexer.st_mtime,
               embedder);
    uint8_t *hash = arena_alloc(arena, crypto_generichash_BYTES);
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, crypto_generichash_BYTES);
    crypto_generichash_update(&state, (const uint8_t *)others.ptr, others.len + 1);
    crypto_generichash_update(&state, (const uint8_t *)buf_text(&manifest->bytes),
                              manifest->bytes.len);
    crypto_generichash_final(&state, hash, crypto_generichash_BYTES);
    buf_free(&others);
    return (struct slice){ (const char *)hash, crypto_generichash_BYTES };
}

Pb__IndexResult *stamp_read(struct arena *arena)
{
    struct buf bytes = { 0 };
    struct error ignored;
    Pb__IndexResult *stamp = NULL;
    if (file_read(stamp_path(), WIRE_MAX, &bytes, &ignored))
        stamp = codec_decode(&pb__index_result__descriptor, buf_slice(&bytes), arena, &ignored);
    buf_free(&bytes);
    if (stamp != NULL && stamp->status != NULL)
        return stamp;
    stamp = codec_new(&pb__index_result__descriptor, arena);
    stamp->status = codec_new(&pb__index_status__descriptor, arena);
    return stamp;
}

bool stamp_fits(const Pb__IndexResult *stamp, const struct manifest *manifest, const char *embedder,
                struct arena *arena)
{
    return slice_equal(slice_of_bytes(stamp->fingerprint), fingerprint(manifest, embedder, arena));
}

bool stamp_is_untouched(const Pb__IndexResult *stamp, struct arena *arena)
{
    return slice_equal(slice_of_bytes(stamp->as_left), index_version(arena));
}

bool stamp_write(Pb__IndexResult *result, const struct manifest *manifest, const char *embedder,
                 struct arena *arena, struct error *err)
{
    struct slice files = fingerprint(manifest, embedder, arena);
    struct slice as_left = index_version(arena);
    result->fingerprint = bytes_of(files.ptr, files.len);
    result->as_left = bytes_of(as_left.ptr, as_left.len);
    struct buf bytes = { 0 };
    codec_encode(result, &bytes);
    bool ok = file_replace_quickly(stamp_path(), buf_slice(&bytes), err);
    buf_free(&bytes);
    return ok;
}
