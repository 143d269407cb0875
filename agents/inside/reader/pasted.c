#include "agents/inside/reader/pasted.h"

#include <glib.h>
#include <string.h>

#include "agents/inside/reader/formats.h"

/* In pixels. A logo or an icon is within both of the first two. OCR needs the third, and a spacer
 * or a rule is under the fourth. */
enum { LOGO_WIDTH = 320, LOGO_AREA = 60000, THINNEST_TEXT = 20, THINNEST_SIGN = 8 };
enum { REMEMBERED_MAX = 1000, REMEMBERED_BYTES_MAX = 2000 };

struct size {
    size_t width, height;
};

/* 0 past the end. */
static size_t byte_at(struct slice bytes, size_t at)
{
    return at < bytes.len ? (uint8_t)bytes.ptr[at] : 0;
}

static size_t big_endian_at(struct slice bytes, size_t at)
{
    return byte_at(bytes, at) * 256 + byte_at(bytes, at + 1);
}

/* A JPEG is a row of segments, each with a mark and a length. The frame's gives the size. */
static struct size jpeg_size(struct slice picture)
{
    for (size_t at = 2; byte_at(picture, at) == 0xFF; at += 2 + big_endian_at(picture, at + 2)) {
        size_t mark = byte_at(picture, at + 1);
        if (mark >= 0xC0 && mark <= 0xC2)
            return (struct size){ big_endian_at(picture, at + 7), big_endian_at(picture, at + 5) };
    }
    return (struct size){ 0, 0 };
}

/* From the header, since a program that opens pictures is too slow to start for each logo. It is
 * 0 by 0 for a rarer format. */
static struct size size_of(struct slice picture)
{
    if (slice_starts(picture, "\x89PNG"))
        return (struct size){ big_endian_at(picture, 18), big_endian_at(picture, 22) };
    if (slice_starts(picture, "GIF8"))
        return (struct size){ byte_at(picture, 6) + byte_at(picture, 7) * 256,
                              byte_at(picture, 8) + byte_at(picture, 9) * 256 };
    if (slice_starts(picture, "\xFF\xD8"))
        return jpeg_size(picture);
    return (struct size){ 0, 0 };
}

static bool is_spacer(struct slice picture)
{
    struct size size = size_of(picture);
    return size.width > 0 && MIN(size.width, size.height) < THINNEST_SIGN;
}

static bool is_small(struct slice picture)
{
    struct size size = size_of(picture);
    if (size.width == 0)
        return picture.len < 4 * KIB;
    if (size.width < THINNEST_TEXT || size.height < THINNEST_TEXT)
        return true;
    return size.width <= LOGO_WIDTH && size.width * size.height <= LOGO_AREA;
}

/* False if another try could give more. */
static bool read_picture(struct buf *out, struct slice picture)
{
    struct result result = { .detail = "" };
    const struct signature *signature = kind_of_bytes(picture);
    bool ok;
    if (signature == NULL)
        ok = give_up(&result, UNKNOWN_KIND, "a drawing");
    else if (signature->kind != KIND_IMAGE)
        ok = give_up(&result, UNKNOWN_KIND, signature->label);
    else if (seconds_left() <= 0)
        ok = give_up(&result, TOO_LARGE, "reading its pictures took too long");
    else
        ok = read_image(&(struct source){ .bytes = picture }, &result);
    bool is_blank = !ok && result.problem == PB__READING__PROBLEM__HOLDS_NO_TEXT;
    if (ok)
        buf_append(out, buf_slice(&result.text));
    else if (is_blank)
        buf_puts(out, "[A picture, in which no text was found.]\n");
    else
        note_unread(out, &result);
    buf_free(&result.text);
    return ok || is_blank;
}

/* A sender has the same banner in each message, and a reply quotes its pictures again. */
void pasted_write(struct buf *out, struct slice picture)
{
    static GHashTable *remembered;
    if (is_spacer(picture))
        return;
    if (is_small(picture)) {
        lines_flow(out, slice_of(" [Not read: a small picture] "));
        return;
    }
    if (remembered == NULL)
        remembered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (g_hash_table_size(remembered) >= REMEMBERED_MAX)
        g_hash_table_remove_all(remembered);
    char *digest =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)picture.ptr, picture.len);
    const char *known = g_hash_table_lookup(remembered, digest);
    lines_break(out, 2);
    size_t start = out->len;
    if (known != NULL)
        buf_puts(out, known);
    else if (read_picture(out, picture) && out->len - start <= REMEMBERED_BYTES_MAX)
        g_hash_table_insert(remembered, g_strdup(digest), g_strdup(buf_text(out) + start));
    lines_break(out, 2);
    g_free(digest);
}
