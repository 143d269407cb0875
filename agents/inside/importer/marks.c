/* ChatGPT and LibreChat write what their screens draw specially between private characters:
 *
 *   U+E200  kind  U+E202  argument  U+E202  argument ...  U+E201
 *
 * Each such mark gives way to the words that were on the screen, or is counted. LibreChat also
 * cites with a lone U+E202 and a source such as "turn0search1". */
#include <stdlib.h>
#include <string.h>

#include "agents/inside/importer/importer.h"

#define OPEN "\uE200"
#define CLOSE "\uE201"
#define NEXT "\uE202"
#define PREFIX "\xEE\x88" /* of all of them in UTF-8, up to U+E206 */
enum { SIGN_BYTES = 3, LAST_SIGN = 6, ARGUMENTS_MAX = 3 };

/* `words` are the kind and its first two arguments. False if they are not as expected. */
typedef bool mark_writer(char *const *words, struct buf *out);

/* ["city", "Ghent", "East Flanders, Belgium"] */
static bool write_name(char *const *words, struct buf *out)
{
    json_t *list = json_loads(words[1], 0, NULL);
    const char *name = json_text(json_array_get(list, 1));
    bool found = name[0] != '\0';
    buf_puts(out, name);
    json_decref(list);
    return found;
}

/* A label, and then an address or the number of a source. */
static bool write_link(char *const *words, struct buf *out)
{
    struct slice target = slice_of(words[2]);
    if (slice_starts(target, "https://") || slice_starts(target, "http://"))
        buf_printf(out, "[%s](%s)", words[1], words[2]);
    else
        buf_puts(out, words[1]);
    return words[1][0] != '\0';
}

/* {"name of the widget": {"content": "x^2"}} */
static bool write_formula(char *const *words, struct buf *out)
{
    json_t *widgets = json_loads(words[1], 0, NULL);
    json_t *widget = json_object_iter_value(json_object_iter(widgets));
    const char *formula = json_text(FIELD(widget, "content"));
    bool found = formula[0] != '\0';
    buf_puts(out, formula);
    json_decref(widgets);
    return found;
}

static const struct {
    const char *kind;
    mark_writer *write;
    Pb__Omission__Reason reason; /* if it has no writer */
} kinds[] = {
    { "entity", .write = write_name },
    { "product", .write = write_name },
    { "product_entity", .write = write_name },
    { "url", .write = write_link },
    { "video", .write = write_link },
    { "genui", .write = write_formula },
    { "", .reason = REASON(CITATIONS) },
    { "cite", .reason = REASON(CITATIONS) },
    { "filecite", .reason = REASON(CITATIONS) },
    { "memcite", .reason = REASON(CITATIONS) },
    { "navlist", .reason = REASON(CITATIONS) },
    { "i", .reason = REASON(PICTURES_AND_ATTACHMENTS) },
    { "image_group", .reason = REASON(PICTURES_AND_ATTACHMENTS) },
};

/* Cuts `text` at its first U+E202, and gives what follows. */
static char *cut(char *text)
{
    char *next = strstr(text, NEXT);
    if (next == NULL)
        return text + strlen(text);
    *next = '\0';
    return next + SIGN_BYTES;
}

static void write_mark(struct slice inside, struct buf *out, struct tally *tally)
{
    char *copy = xasprintf("%.*s", (int)inside.len, inside.ptr);
    char *words[ARGUMENTS_MAX];
    char *rest = copy;
    for (size_t i = 0; i < ARGUMENTS_MAX; i++) {
        words[i] = rest;
        rest = cut(rest);
    }
    size_t row = 0;
    while (row < COUNT(kinds) && strcmp(kinds[row].kind, words[0]) != 0)
        row++;
    if (row < COUNT(kinds) && kinds[row].write == NULL)
        tally->omitted[kinds[row].reason]++;
    else if (row == COUNT(kinds) || !kinds[row].write(words, out))
        tally->omitted[REASON(PARTS_OF_AN_UNKNOWN_KIND)]++;
    free(copy);
}

/* Both give how many bytes they took from `rest`, which starts after the sign. A mark that was
 * broken off ends where the next one starts, and stays as words. */
static size_t take_mark(struct slice rest, struct buf *out, struct tally *tally)
{
    for (size_t len = 0; len < rest.len; len++) {
        struct slice here = slice_skip(rest, len);
        if (slice_starts(here, OPEN))
            break;
        if (slice_starts(here, CLOSE)) {
            write_mark((struct slice){ rest.ptr, len }, out, tally);
            return len + SIGN_BYTES;
        }
    }
    return 0;
}

static size_t take_source(struct slice rest, struct buf *out, struct tally *tally)
{
    static const char digits[] = "0123456789";
    if (!slice_starts(rest, "turn")) {
        buf_putc(out, ' '); /* it parted two words of a broken mark */
        return 0;
    }
    tally->omitted[REASON(CITATIONS)]++;
    size_t len = strlen("turn");
    len += strspn(rest.ptr + len, digits);
    len += strspn(rest.ptr + len, "abcdefghijklmnopqrstuvwxyz");
    return len + strspn(rest.ptr + len, digits);
}

static bool starts_with_sign(struct slice text)
{
    if (text.len < SIGN_BYTES || !slice_starts(text, PREFIX))
        return false;
    return (uint8_t)text.ptr[2] - 0x80 <= LAST_SIGN;
}

void marks_resolve(struct buf *text, struct tally *tally)
{
    if (strstr(buf_text(text), PREFIX) == NULL)
        return;
    struct buf out = { 0 };
    struct slice rest = buf_slice(text);
    while (rest.len > 0) {
        size_t taken = SIGN_BYTES;
        if (slice_starts(rest, OPEN)) {
            taken += take_mark(slice_skip(rest, SIGN_BYTES), &out, tally);
        } else if (slice_starts(rest, NEXT)) {
            taken += take_source(slice_skip(rest, SIGN_BYTES), &out, tally);
        } else if (!starts_with_sign(rest)) {
            buf_putc(&out, rest.ptr[0]);
            taken = 1;
        }
        rest = slice_skip(rest, taken);
    }
    buf_free(text);
    *text = out;
}

void marks_unescape(struct buf *text)
{
    static const char escape[] = "\\ue20";
    struct buf out = { 0 };
    const char *rest = buf_text(text);
    for (const char *found = strstr(rest, escape); found != NULL; found = strstr(rest, escape)) {
        buf_append(&out, (struct slice){ rest, (size_t)(found - rest) });
        rest = found + strlen(escape);
        if (*rest >= '0' && *rest <= '0' + LAST_SIGN) {
            buf_puts(&out, PREFIX);
            buf_putc(&out, (char)(0x80 + *rest - '0'));
            rest++;
        } else {
            buf_puts(&out, escape);
        }
    }
    buf_puts(&out, rest);
    buf_free(text);
    *text = out;
}
