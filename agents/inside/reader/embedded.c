#include "agents/inside/reader/embedded.h"

#include <string.h>

#include "agents/inside/reader/kind.h"
#include "agents/inside/reader/pasted.h"

/* OCR stops when this little time is left, so that the file's own text is not lost to it. */
enum { SECONDS_KEPT = 30, NESTING_MAX = 2 };

static void start_note(struct buf *out)
{
    if (out->len > 0 && !g_ascii_isspace(out->ptr[out->len - 1]))
        buf_putc(out, ' ');
}

void embedded_unread(struct buf *out, const char *what)
{
    start_note(out);
    buf_printf(out, "[Not read: %s] ", what);
}

static const char *picture_note(struct package *package, struct slice bytes)
{
    const struct signature *signature = kind_of_bytes(bytes);
    if (signature == NULL || signature->kind != KIND_IMAGE)
        return "[Not read: a picture]";
    struct buf found = { 0 };
    pasted_write(&found, bytes);
    struct slice text = slice_trim(buf_slice(&found));
    const char *note = arena_text(&package->arena, text);
    buf_free(&found);
    if (strchr(note, '\n') == NULL)
        return note;
    return arena_printf(&package->arena, "\n%s\n[End of the picture]\n", note);
}

static bool may_read_pictures(const struct package *package)
{
    return !package->visible && seconds_left() > SECONDS_KEPT;
}

static void put_note(struct buf *out, const char *note)
{
    if (note[0] != '\n')
        start_note(out);
    buf_puts(out, note);
    start_note(out);
}

void embedded_picture(struct package *package, const char *path, const char *about, struct buf *out)
{
    if (!package->visible && about[0] != '\0') {
        start_note(out);
        buf_puts(out, "[Picture: ");
        lines_flow(out, slice_trim(slice_of(about)));
        buf_putc(out, ']');
    }
    if (path == NULL || !may_read_pictures(package)) {
        embedded_unread(out, "a picture");
        return;
    }
    /* A logo may stand on every slide. */
    if (package->pictures == NULL)
        package->pictures = g_hash_table_new(g_str_hash, g_str_equal);
    const char *note = g_hash_table_lookup(package->pictures, path);
    if (note == NULL) {
        struct buf bytes = { 0 };
        package_load(package, path, &bytes);
        note = picture_note(package, buf_slice(&bytes));
        g_hash_table_insert(package->pictures, arena_strdup(&package->arena, path), (void *)note);
        buf_free(&bytes);
    }
    if (out->len <= READING_TEXT_MAX)
        put_note(out, note);
}

void embedded_picture_in_base64(struct package *package, const char *base64, struct buf *out)
{
    if (!may_read_pictures(package)) {
        embedded_unread(out, "a picture");
        return;
    }
    gsize len = 0;
    guchar *bytes = g_base64_decode(base64, &len);
    put_note(out, picture_note(package, (struct slice){ (const char *)bytes, len }));
    g_free(bytes);
}

void embedded_file(struct package *package, const char *path, struct buf *out)
{
    if (path == NULL || package->depth >= NESTING_MAX || out->len > READING_TEXT_MAX) {
        embedded_unread(out, "an inserted file");
        return;
    }
    struct buf bytes = { 0 };
    package_load(package, path, &bytes);
    struct source source = {
        .bytes = buf_slice(&bytes),
        .hints = { .name = path },
        .visible = package->visible,
        .depth = package->depth + 1,
    };
    struct result result = { .detail = "" };
    lines_break(out, 2);
    if (read_any(&source, &result))
        lines_paragraph(out, 0, buf_slice(&result.text));
    else
        note_unread(out, &result);
    buf_free(&result.text);
    buf_free(&bytes);
}
