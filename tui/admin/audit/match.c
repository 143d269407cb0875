#include "tui/admin/audit/match.h"

#include <ctype.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wctype.h>

#include "base/utf8.h"

/* A shorter term would often be found, by chance, in what is no base64 at all. */
enum { BASE64_TERM_MIN = 4, BASE64_RUN_MIN = 8, LAYERS_MAX = 3 };

/* U+00C0 to U+017F without their accents. A dot leaves the letter as it is. */
static const char bare[] = "aaaaaa.ceeeeiiii.nooooo.ouuuuy..aaaaaa.ceeeeiiii.nooooo.ouuuuy.y"
                           "aaaaaaccccccccddddeeeeeeeeeegggggggghhhhiiiiiiiiii..jjkk.lllllll"
                           "lllnnnnnn...oooooo..rrrrrrssssssssttttttuuuuuuuuuuuuwwyyyzzzzzzs";

static void fold_wide(struct buf *out, wint_t point)
{
    static locale_t unicode; /* the person's own locale may know only ASCII */
    if (unicode == NULL)
        unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    if (unicode == NULL)
        unicode = duplocale(LC_GLOBAL_LOCALE);
    if (point >= 0xC0 && point < 0x180 && bare[point - 0xC0] != '.')
        buf_putc(out, bare[point - 0xC0]);
    else if (point == 0xDF || point == 0x1E9E)
        buf_puts(out, "ss");
    else if (iswalnum_l(point, unicode) && (point < 0x300 || point > 0x36F))
        utf8_put(out, (int32_t)towlower_l(towupper_l(point, unicode), unicode));
}

/* Folds one character. What is no text at all leaves a mark that no term can span. */
static void fold_next(struct buf *out, struct slice *rest)
{
    int32_t point = utf8_next(rest);
    if (point >= 0xFF01 && point <= 0xFF5E) /* the full-width forms of ASCII */
        point -= 0xFF01 - '!';
    if (point >= 0x80) {
        fold_wide(out, (wint_t)point);
    } else if (point < 0 || (iscntrl(point) && !isspace(point))) {
        buf_putc(out, ' ');
    } else if (isalnum(point)) {
        int lower = tolower(point);
        buf_putc(out, (char)lower);
    }
}

static struct buf fold(struct slice text)
{
    struct buf folded = { 0 };
    while (text.len > 0)
        fold_next(&folded, &text);
    return folded;
}

const char *match_term(const char *typed, struct arena *arena)
{
    struct buf folded = fold(slice_of(typed));
    const char *term = arena_text(arena, slice_trim(buf_slice(&folded)));
    buf_free(&folded);
    return term;
}

/* Whether `text` starts like "%2F". */
static bool starts_with_percent_code(struct slice text)
{
    if (text.len < 3 || text.ptr[0] != '%')
        return false;
    return isxdigit((uint8_t)text.ptr[1]) && isxdigit((uint8_t)text.ptr[2]);
}

static struct buf from_percent(struct slice text)
{
    struct buf out = { 0 };
    while (text.len > 0) {
        if (starts_with_percent_code(text)) {
            char digits[] = { text.ptr[1], text.ptr[2], '\0' };
            buf_putc(&out, (char)strtol(digits, NULL, 16));
            text = slice_skip(text, 3);
        } else {
            buf_putc(&out, text.ptr[0]);
            text = slice_skip(text, 1);
        }
    }
    return out;
}

/* In either alphabet; -1 for any other byte. */
static int base64_digit(char byte)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    if (byte == '-')
        byte = '+';
    if (byte == '_')
        byte = '/';
    const char *found = strchr(digits, byte);
    if (found == NULL || byte == '\0')
        return -1;
    return (int)(found - digits);
}

/* All the digits as one stream, so that neither where a run starts nor its line breaks matter. */
static struct buf from_base64(struct slice text, int digits_to_skip)
{
    struct buf out = { 0 };
    unsigned bits = 0;
    unsigned unused_bits = 0;
    for (size_t i = 0; i < text.len; i++) {
        int digit = base64_digit(text.ptr[i]);
        if (digit < 0)
            continue;
        if (digits_to_skip > 0) {
            digits_to_skip--;
            continue;
        }
        bits = bits << 6 | (unsigned)digit;
        unused_bits += 6;
        if (unused_bits >= 8) {
            unused_bits -= 8;
            buf_putc(&out, (char)(bits >> unused_bits));
        }
    }
    return out;
}

static bool has_base64_run(struct slice text)
{
    size_t run = 0;
    for (size_t i = 0; i < text.len && run < BASE64_RUN_MIN; i++) {
        if (base64_digit(text.ptr[i]) < 0)
            run = 0;
        else
            run++;
    }
    return run == BASE64_RUN_MIN;
}

/* How often each encoding has been undone. They are counted apart, or percent codes elsewhere in a
 * text could use up the layers before its base64 was looked at. */
struct layers {
    int percent, base64;
};

static enum match find_below(const char *term, struct slice text, struct layers layers);

static enum match find_decoded(const char *term, struct buf decoded, struct layers layers,
                               enum match how)
{
    enum match inner = find_below(term, buf_slice(&decoded), layers);
    buf_free(&decoded);
    if (inner == MATCH_NONE || inner > how) /* of several disguises, the deepest is named */
        return inner;
    return how;
}

static enum match find_in_base64(const char *term, struct slice text, struct layers layers)
{
    if (strlen(term) < BASE64_TERM_MIN || layers.base64 == LAYERS_MAX)
        return MATCH_NONE;
    /* Decoding what was no base64 gives noise, and that is not worth decoding again. */
    if (layers.base64 > 0 && !has_base64_run(text) && !utf8_valid(text))
        return MATCH_NONE;
    layers.base64++;
    enum match found = MATCH_NONE;
    for (int skipped = 0; found == MATCH_NONE && skipped < 4; skipped++)
        found = find_decoded(term, from_base64(text, skipped), layers, MATCH_BASE64);
    return found;
}

static enum match find_below(const char *term, struct slice text, struct layers layers)
{
    struct buf folded = fold(text);
    bool is_plain = strstr(buf_text(&folded), term) != NULL;
    buf_free(&folded);
    if (is_plain)
        return MATCH_PLAIN;
    struct buf decoded = from_percent(text);
    if (decoded.len < text.len && layers.percent < LAYERS_MAX) {
        layers.percent++;
        return find_decoded(term, decoded, layers, MATCH_PERCENT);
    }
    buf_free(&decoded);
    return find_in_base64(term, text, layers);
}

enum match match_find(const char *term, struct slice text)
{
    return find_below(term, text, (struct layers){ 0 });
}

struct slice match_place(const char *term, struct slice text)
{
    struct slice place = { text.ptr, 0 };
    struct buf folded = fold(text);
    const char *found = strstr(buf_text(&folded), term);
    if (term[0] == '\0' || found == NULL) {
        buf_free(&folded);
        return place;
    }
    /* Folding changes lengths, so it is done again, to learn which characters gave the term. */
    size_t offset = (size_t)(found - folded.ptr);
    buf_truncate(&folded, 0);
    while (folded.len < offset + strlen(term)) {
        if (folded.len <= offset)
            place.ptr = text.ptr;
        fold_next(&folded, &text);
    }
    buf_free(&folded);
    place.len = (size_t)(text.ptr - place.ptr);
    return place;
}
