/* unpacker FOLDER: unpacks llama.cpp's release, a .tar.gz on standard input.
 *
 * A release is one top folder that holds programs, libraries and links between the libraries. Those
 * go straight into FOLDER. If it fails, it says why on standard error. */
#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"

#define UNPACKED_MAX (512 * MIB)
enum { ENTRIES_MAX = 1000 };

struct unpacking {
    struct archive *archive;
    size_t bytes; /* read out of the archive so far */
};

static bool refuse(const char *subject, const char *why)
{
    fprintf(stderr, "%s: %s\n", subject, why != NULL ? why : "it is damaged");
    return false;
}

/* Gives the path's last name, or "" if it lies deeper than the top folder, where the server would
 * not look. NULL if the path leads outside. */
static const char *flat_name(const char *path)
{
    if (path[0] == '/')
        return NULL;
    struct slice rest = slice_of(path);
    struct slice part;
    int depth = 0;
    while (slice_split(&rest, '/', &part)) {
        if (slice_equal(part, slice_of("..")))
            return NULL;
        if (!slice_equal(part, slice_of(".")))
            depth++;
    }
    if (depth > 2)
        return "";
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

/* With `out` at -1 the bytes are only counted, so that an unwanted file is limited too. */
static bool copy_contents(struct unpacking *work, const char *path, int out)
{
    static char block[64 * KIB];
    for (;;) {
        la_ssize_t got = archive_read_data(work->archive, block, sizeof block);
        if (got == 0)
            return true;
        if (got < 0)
            return refuse(path, archive_error_string(work->archive));
        work->bytes += (size_t)got;
        if (work->bytes > UNPACKED_MAX)
            return refuse(path, "the archive holds more than 512 MiB");
        if (out >= 0 && !fd_write_all(out, (struct slice){ block, (size_t)got }))
            return refuse(path, strerror(errno));
    }
}

static bool make_file(struct unpacking *work, const char *name, bool is_program)
{
    /* O_EXCL: never write through a link that an earlier entry made. */
    int out = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, is_program ? 0700 : 0600);
    if (out < 0)
        return refuse(name, strerror(errno));
    bool ok = copy_contents(work, name, out);
    if (ok && fsync(out) != 0)
        ok = refuse(name, strerror(errno));
    close(out);
    return ok;
}

/* `target` is NULL if it is known to lead outside. */
static bool make_link(const char *name, const char *target)
{
    if (target == NULL || strchr(target, '/') != NULL || target[0] == '.')
        return refuse(name, "the link leads out of the folder");
    if (symlink(target, name) != 0)
        return refuse(name, strerror(errno));
    return true;
}

static bool unpack_entry(struct unpacking *work, struct archive_entry *entry)
{
    const char *path = archive_entry_pathname(entry);
    if (path == NULL)
        return refuse("the archive", "an entry has no name");
    const char *name = flat_name(path);
    if (name == NULL)
        return refuse(path, "the path leads out of the folder");
    if (name[0] == '\0' || archive_entry_filetype(entry) == AE_IFDIR)
        return copy_contents(work, path, -1);
    if (archive_entry_hardlink(entry) != NULL)
        return make_link(name, flat_name(archive_entry_hardlink(entry)));
    if (archive_entry_filetype(entry) == AE_IFLNK)
        return make_link(name, archive_entry_symlink(entry));
    if (archive_entry_filetype(entry) != AE_IFREG)
        return refuse(path, "it is neither a file nor a link");
    return make_file(work, name, (archive_entry_perm(entry) & S_IXUSR) != 0);
}

static bool unpack_all(struct unpacking *work)
{
    archive_read_support_filter_gzip(work->archive);
    archive_read_support_format_tar(work->archive);
    if (archive_read_open_fd(work->archive, STDIN_FILENO, 64 * KIB) != ARCHIVE_OK)
        return refuse("the archive", archive_error_string(work->archive));
    for (int entries = 0; entries <= ENTRIES_MAX; entries++) {
        struct archive_entry *entry;
        int status = archive_read_next_header(work->archive, &entry);
        if (status == ARCHIVE_EOF)
            return true;
        if (status < ARCHIVE_WARN)
            return refuse("the archive", archive_error_string(work->archive));
        if (!unpack_entry(work, entry))
            return false;
    }
    return refuse("the archive", "it has more than 1,000 entries");
}

int main(int argc, char **argv)
{
    if (argc != 2 || chdir(argv[1]) != 0) {
        fputs("Usage: unpacker FOLDER\n", stderr);
        return 2;
    }
    struct unpacking work = { .archive = archive_read_new() };
    if (work.archive == NULL)
        out_of_memory();
    bool ok = unpack_all(&work);
    archive_read_free(work.archive);
    return ok ? 0 : 1;
}
