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
    if (unicode == NULL && (unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL)) == NULL)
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
    point -= point >= 0xFF01 && point <= 0xFF5E ? 0xFF01 - '!' : 0; /* full-width forms */
    if (point >= 0x80)
        fold_wide(out, (wint_t)point);
    else if (point < 0 || (iscntrl(point) && !isspace(point)))
        buf_putc(out, ' ');
    else if (isalnum(point))
        buf_putc(out, (char)tolower(point));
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

static struct buf from_percent(struct slice text)
{
    struct buf out = { 0 };
    for (const char *at = text.ptr, *end = at + text.len; at < end; at++) {
        bool coded =
            *at == '%' && end - at > 2 && isxdigit((uint8_t)at[1]) && isxdigit((uint8_t)at[2]);
        buf_putc(&out, coded ? (char)strtol((char[]){ at[1], at[2], '\0' }, NULL, 16) : *at);
        at += coded ? 2 : 0;
    }
    return out;
}

/* In either alphabet; -1 for any other byte. */
static int base64_digit(char byte)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *found = strchr(digits, byte == '-' ? '+' : byte == '_' ? '/' : byte);
    return found != NULL && byte != '\0' ? (int)(found - digits) : -1;
}

/* All the digits as one stream, so that neither where a run starts nor its line breaks matter. */
static struct buf from_base64(struct slice text, int skipped)
{
    struct buf out = { 0 };
    unsigned bits = 0, count = 0;
    for (size_t i = 0; i < text.len; i++) {
        int digit = base64_digit(text.ptr[i]);
        if (digit < 0 || skipped-- > 0)
            continue;
        bits = bits << 6 | (unsigned)digit;
        if ((count += 6) >= 8)
            buf_putc(&out, (char)(bits >> (count -= 8)));
    }
    return out;
}

static bool has_base64_run(struct slice text)
{
    size_t run = 0;
    for (size_t i = 0; i < text.len && run < BASE64_RUN_MIN; i++)
        run = base64_digit(text.ptr[i]) < 0 ? 0 : run + 1;
    return run == BASE64_RUN_MIN;
}

static enum match find_below(const char *term, struct slice text, int layers);

static enum match find_decoded(const char *term, struct buf decoded, int layers, enum match how)
{
    enum match inner = find_below(term, buf_slice(&decoded), layers + 1);
    buf_free(&decoded);
    return inner == MATCH_NONE || inner > how ? inner : how;
}

static enum match find_below(const char *term, struct slice text, int layers)
{
    struct buf folded = fold(text);
    enum match found = strstr(buf_text(&folded), term) ? MATCH_PLAIN : MATCH_NONE;
    buf_free(&folded);
    if (found != MATCH_NONE || layers == LAYERS_MAX)
        return found;
    struct buf decoded = from_percent(text);
    if (decoded.len < text.len)
        return find_decoded(term, decoded, layers, MATCH_PERCENT);
    buf_free(&decoded);
    bool worth_it = strlen(term) >= BASE64_TERM_MIN &&
                    (layers == 0 || has_base64_run(text) || utf8_valid(text));
    for (int skipped = 0; worth_it && found == MATCH_NONE && skipped < 4; skipped++)
        found = find_decoded(term, from_base64(text, skipped), layers, MATCH_BASE64);
    return found;
}

enum match match_find(const char *term, struct slice text)
{
    return find_below(term, text, 0);
}

struct slice match_place(const char *term, struct slice text)
{
    struct buf folded = fold(text), again = { 0 };
    const char *found = term[0] != '\0' ? strstr(buf_text(&folded), term) : NULL, *start = text.ptr;
    size_t offset = found ? (size_t)(found - folded.ptr) : 0;
    while (found != NULL && again.len < offset + strlen(term)) {
        start = again.len <= offset ? text.ptr : start;
        fold_next(&again, &text);
    }
    buf_free(&folded);
    buf_free(&again);
    return (struct slice){ start, (size_t)(text.ptr - start) };
}
