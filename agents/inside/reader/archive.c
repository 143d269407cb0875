/* ZIP archives. Each member is read as the file that it is, under its name. Office files and books
 * are ZIP archives too, and are told apart here. Nothing is ever written to a disk. */
#include "agents/inside/reader/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <string.h>

#include "agents/inside/encoding/encoding.h"
#include "agents/inside/reader/archive_secrets.h"

#define UNPACKED_MAX (256 * MIB)
#define STEP_BYTES (64 * KIB)
enum { MEMBERS_MAX = 20000, NESTING_MAX = 3 };

/* The limits are for a whole file, so that archives within archives do not multiply them. */
static struct {
    size_t unpacked, members;
    int nesting;
} spent;

void archive_begin_file(void)
{
    spent.unpacked = 0;
    spent.members = 0;
}

struct unpacking {
    const struct source *source;
    struct result *result;
    struct archive *zip;
    struct secrets secrets;
    size_t withheld, tables, others;
};

/* NULL if it has no list of members. */
static struct archive *open_zip(struct slice bytes)
{
    struct archive *zip = archive_read_new();
    archive_read_support_format_zip_seekable(zip);
    if (archive_read_open_memory(zip, bytes.ptr, bytes.len) == ARCHIVE_OK)
        return zip;
    archive_read_free(zip);
    return NULL;
}

/* libarchive gives a name that is marked as UTF-8 only where the locale has its letters. */
static int next_member(struct archive *zip, struct archive_entry **entry, struct buf *path)
{
    static locale_t unicode;
    if (unicode == NULL)
        unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t usual = uselocale(unicode);
    int status = archive_read_next_header(zip, entry);
    const char *name = NULL;
    if (status == ARCHIVE_OK || status == ARCHIVE_WARN)
        name = archive_entry_pathname(*entry);
    uselocale(usual);
    buf_truncate(path, 0);
    if (name != NULL)
        encoding_decode(path, slice_of(name), "ibm850"); /* as Windows names them in the West */
    if (path->len > 0)
        g_strdelimit(path->ptr, "\\", '/');
    return status == ARCHIVE_WARN ? ARCHIVE_OK : status;
}

static bool list_members(struct slice bytes, GPtrArray *paths, struct result *result)
{
    struct archive *zip = open_zip(bytes);
    if (zip == NULL)
        return give_up(result, DAMAGED, "its end is missing");
    struct archive_entry *entry;
    struct buf path = { 0 };
    int status = next_member(zip, &entry, &path);
    while (status == ARCHIVE_OK && spent.members < MEMBERS_MAX) {
        spent.members++;
        g_ptr_array_add(paths, g_strdup(buf_text(&path)));
        status = next_member(zip, &entry, &path);
    }
    buf_free(&path);
    archive_read_free(zip);
    if (status == ARCHIVE_OK)
        return give_up(result, TOO_LARGE, "the limit is 20,000 parts");
    return status == ARCHIVE_EOF || give_up(result, DAMAGED, "its list of parts is broken");
}

/* Goes on until the member ends, or `bytes` holds `enough`. Stated sizes may lie, so this counts.
 */
static bool unpack(struct archive *zip, struct buf *bytes, size_t enough, struct result *result)
{
    while (bytes->len < enough) {
        if (spent.unpacked > UNPACKED_MAX)
            return give_up(result, TOO_LARGE, "the limit is 256 MiB when unpacked");
        la_ssize_t got = archive_read_data(zip, buf_reserve(bytes, STEP_BYTES), STEP_BYTES);
        if (got < 0)
            return give_up(result, UNKNOWN_KIND,
                           "damaged, or packed in a rare way; unpack it with another program");
        if (got == 0)
            break;
        buf_commit(bytes, (size_t)got);
        spent.unpacked += (size_t)got;
    }
    return true;
}

/* `bytes` holds the member's start, which is all that is needed of a video. */
static bool read_member(struct unpacking *unpacking, struct archive_entry *entry, const char *path,
                        struct buf *bytes, struct result *member)
{
    const struct signature *signature = kind_of_bytes(buf_slice(bytes));
    if (signature != NULL && signature->kind == KIND_OTHER)
        return give_up(member, UNKNOWN_KIND, signature->label);
    if (archive_entry_size(entry) > (int64_t)UNPACKED_MAX)
        return give_up(member, TOO_LARGE, "the limit is 256 MiB when unpacked");
    if (!unpack(unpacking->zip, bytes, SIZE_MAX, member))
        return false;
    struct source source = *unpacking->source;
    source.bytes = buf_slice(bytes);
    source.hints = (struct reading_hints){ .name = path, .no_ocr = source.hints.no_ocr };
    source.related = NULL;
    return read_any(&source, member);
}

/* A table is headed as a sheet is, so that sums keep it apart from the next. */
static void write_member(struct unpacking *unpacking, const char *path, const struct result *member,
                         bool was_read)
{
    struct buf *out = &unpacking->result->text;
    bool is_table = was_read && member->shape == PB__READING__SHAPE__TABLE;
    lines_break(out, 2);
    buf_puts(out, is_table ? "# Sheet: " : "# File: ");
    lines_flow(out, slice_of(path));
    lines_break(out, 2);
    if (!was_read)
        note_unread(out, member);
    else if (member->text.len > READING_TEXT_MAX - MIN(out->len + MIB, READING_TEXT_MAX))
        lines_note(out, "Not read", slice_of("the limit is 24 MiB of text. Unpack the archive."));
    else
        buf_append(out, buf_slice(&member->text));
    if (is_table)
        unpacking->tables++;
    else if (was_read)
        unpacking->others++;
}

static void add_member(struct unpacking *unpacking, struct archive_entry *entry, const char *path)
{
    if (secrets_by_name(&unpacking->secrets, path)) {
        unpacking->withheld++;
        return;
    }
    struct result member = { .detail = "" };
    struct buf bytes = { 0 };
    bool ok;
    if (archive_entry_is_encrypted(entry))
        ok = give_up(&member, NEEDS_A_PASSWORD, "");
    else if (seconds_left() <= 0)
        ok = give_up(&member, TOO_LARGE, "reading the archive took too long");
    else
        ok = unpack(unpacking->zip, &bytes, SECRETS_START_BYTES, &member);
    if (ok && secrets_by_content(buf_slice(&bytes), archive_entry_size(entry))) {
        unpacking->withheld++;
    } else {
        ok = ok && read_member(unpacking, entry, path, &bytes, &member);
        write_member(unpacking, path, &member, ok);
    }
    buf_free(&member.text);
    buf_free(&bytes);
}

/* What a Mac adds, and does not show. */
static bool is_bookkeeping(const char *path)
{
    return g_str_has_prefix(path, "__MACOSX/") || g_str_has_suffix(path, ".DS_Store");
}

typedef void member_visitor(struct unpacking *unpacking, struct archive_entry *entry,
                            const char *path);

static void visit_files(struct unpacking *unpacking, member_visitor *visit)
{
    struct archive_entry *entry;
    struct buf path = { 0 };
    int status = ARCHIVE_FATAL;
    unpacking->zip = open_zip(unpacking->source->bytes);
    while (unpacking->zip != NULL) {
        status = next_member(unpacking->zip, &entry, &path);
        if (status != ARCHIVE_OK)
            break;
        if (archive_entry_filetype(entry) == AE_IFREG && !is_bookkeeping(buf_text(&path)))
            visit(unpacking, entry, buf_text(&path));
    }
    if (status != ARCHIVE_EOF)
        lines_note(&unpacking->result->text, "Not read",
                   slice_of("the rest of the archive is damaged."));
    archive_read_free(unpacking->zip);
    buf_free(&path);
}

/* Some members say that others are secret, so they are all looked at before any is read. */
static void learn_secrets(struct unpacking *unpacking, struct archive_entry *entry,
                          const char *path)
{
    (void)entry;
    secrets_learn_name(&unpacking->secrets, path);
    if (!secrets_is_rules_file(path))
        return;
    struct result ignored = { 0 };
    struct buf bytes = { 0 };
    bool whole = unpack(unpacking->zip, &bytes, MIB, &ignored) && bytes.len < MIB;
    struct slice rules = buf_slice(&bytes);
    secrets_learn_rules(&unpacking->secrets, path, whole ? &rules : NULL);
    buf_free(&bytes);
}

static bool read_members(const struct source *source, struct result *result)
{
    if (source->visible)
        return give_up(result, UNKNOWN_KIND, "a ZIP archive; unpack it to make a draft of a file");
    if (spent.nesting >= NESTING_MAX)
        return give_up(result, TOO_LARGE, "the limit is three archives within each other");
    struct unpacking unpacking = { .source = source, .result = result };
    secrets_begin(&unpacking.secrets);
    spent.nesting++;
    visit_files(&unpacking, learn_secrets);
    if (result->text.len == 0) /* or else it is damaged, and not all of its rules are known */
        visit_files(&unpacking, add_member);
    spent.nesting--;
    secrets_end(&unpacking.secrets);
    lines_break(&result->text, 2);
    if (unpacking.withheld > 0)
        buf_printf(&result->text, "[Withheld by the sharing rules: %zu of this archive's files.]\n",
                   unpacking.withheld);
    if (unpacking.tables > 0 && unpacking.others == 0)
        result->shape = PB__READING__SHAPE__TABLE;
    return true;
}

static bool has_member(GPtrArray *paths, const char *wanted)
{
    for (unsigned i = 0; i < paths->len; i++)
        if (g_ascii_strcasecmp(paths->pdata[i], wanted) == 0)
            return true;
    return false;
}

static bool is_office_file(GPtrArray *paths, struct reading_hints hints)
{
    if (kind_claimed(hints) == KIND_ZIP || has_member(paths, "_rels/.rels"))
        return true;
    if (!has_member(paths, "content.xml"))
        return false;
    return paths->len == 1 || has_member(paths, "mimetype") || has_member(paths, "styles.xml");
}

static bool read_by_members(GPtrArray *paths, const struct source *source, struct result *result)
{
    if (has_member(paths, "META-INF/container.xml"))
        return read_epub(source, result);
    if (has_member(paths, "Index/Document.iwa"))
        return give_up(result, UNKNOWN_KIND, ADVICE_FOR_IWORK);
    if (!is_office_file(paths, source->hints))
        return read_members(source, result);
    if (read_office(source, result))
        return true;
    if (result->problem == PB__READING__PROBLEM__UNKNOWN_KIND)
        result->detail = "an office file of a rare kind";
    return false;
}

bool read_zip(const struct source *source, struct result *result)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    bool ok = list_members(source->bytes, paths, result) && read_by_members(paths, source, result);
    g_ptr_array_unref(paths);
    return ok;
}

bool archive_unpack(struct slice bytes, const char *unwanted, GHashTable *parts,
                    struct result *result)
{
    struct archive *zip = open_zip(bytes);
    struct archive_entry *entry;
    struct buf path = { 0 };
    bool ok = zip != NULL;
    while (ok && next_member(zip, &entry, &path) == ARCHIVE_OK) {
        const char *dot = strrchr(buf_text(&path), '.');
        if (dot != NULL && word_in(slice_of(dot + 1), unwanted))
            continue;
        struct buf part = { 0 };
        if (archive_entry_is_encrypted(entry))
            ok = give_up(result, NEEDS_A_PASSWORD, "");
        else
            ok = unpack(zip, &part, SIZE_MAX, result);
        g_hash_table_insert(parts, g_strconcat("/", buf_text(&path), NULL),
                            g_bytes_new(buf_text(&part), part.len));
        buf_free(&part);
    }
    buf_free(&path);
    archive_read_free(zip);
    return ok;
}
