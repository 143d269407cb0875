#include "airlock/inside/scan/views.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "airlock/inside/scan/labels.h"
#include "base/utf8.h"
#include "schemas/never_send_list.h"

enum { GAP_BYTES = 4, NAME_BYTES = 9, DECODED_MIN = 4 };

/* Names of digits in English, Spanish, French and German, and of letters on the radio. Each stands
 * between spaces, before what it means. */
static const char names[] =
    " zero 0 oh 0 one 1 two 2 three 3 four 4 five 5 six 6 seven 7 eight 8 nine 9 ten 10 eleven 11"
    " twelve 12 thirteen 13 fourteen 14 fifteen 15 sixteen 16 seventeen 17 eighteen 18 nineteen 19"
    " twenty 20 thirty 30 forty 40 fifty 50 sixty 60 seventy 70 eighty 80 ninety 90"
    " cero 0 uno 1 dos 2 tres 3 cuatro 4 cinco 5 seis 6 siete 7 ocho 8 nueve 9"
    " un 1 deux 2 trois 3 quatre 4 cinq 5 sept 7 huit 8 neuf 9"
    " null 0 eins 1 zwei 2 drei 3 vier 4 funf 5 sechs 6 sieben 7 acht 8 neun 9"
    " alpha a alfa a bravo b charlie c delta d echo e foxtrot f golf g hotel h india i juliet j"
    " kilo k lima l mike m november n oscar o papa p quebec q romeo r sierra s tango t uniform u"
    " victor v whiskey w xray x yankee y zulu z ";

struct span span_joined(struct span a, struct span b)
{
    return (struct span){ a.start < b.start ? a.start : b.start, a.end > b.end ? a.end : b.end };
}

struct span view_origin(const struct view *view, struct slice part)
{
    size_t at = (size_t)(part.ptr - view->text.ptr);
    if (view->origins.len == 0)
        return (struct span){ (uint32_t)at, (uint32_t)(at + part.len) };
    const struct span *origins = (const void *)view->origins.ptr;
    return span_joined(origins[at], origins[at + part.len - 1]);
}

bool view_next(struct view_search *search)
{
    const struct view_line *lines = (const void *)search->view->lines.ptr;
    for (; search->line < search->view->lines.len / sizeof *lines; search->line++) {
        if (lines[search->line].digits >= search->digits &&
            pattern_next(search->pattern, lines[search->line].text, &search->match))
            return true;
        search->match.next = 0;
    }
    return false;
}

/* Each of `bytes` stands for all of `source`, a part of `text`, or else for one byte of it. */
enum standing { FOR_ALL, FOR_ONE };

static void put(struct view *view, struct slice bytes, enum standing standing, struct slice source,
                struct slice text)
{
    uint32_t start = (uint32_t)(source.ptr - text.ptr), end = start + (uint32_t)source.len;
    struct span *origins = (void *)buf_reserve(&view->origins, bytes.len * sizeof *origins);
    for (uint32_t i = 0; i < bytes.len; i++)
        origins[i] = standing == FOR_ONE ? (struct span){ start + i, start + i + 1 }
                                         : (struct span){ start, end };
    buf_commit(&view->origins, bytes.len * sizeof *origins);
    buf_append(&view->text, bytes);
}

static bool is_invisible(int32_t c)
{
    return c == 0xAD || (c >= 0x300 && c <= 0x36F) || (c >= 0x200B && c <= 0x200F) ||
           (c >= 0x2060 && c <= 0x206F) || (c >= 0xFE00 && c <= 0xFE0F) || c == 0xFEFF;
}

/* Takes a run of letters and digits, or a run of anything else, and writes the former folded. */
static struct slice take_run(struct slice *rest, bool of_letters, struct buf *folded)
{
    struct slice run = *rest;
    for (struct slice ahead = *rest; ahead.len > 0; *rest = ahead) {
        int32_t character = utf8_next(&ahead), letter = letter_folded(character);
        if ((letter != 0) != of_letters && !is_invisible(character))
            break;
        if (letter != 0)
            utf8_put(folded, letter);
    }
    run.len -= rest->len;
    return run;
}

static struct slice meaning_of(struct slice word)
{
    char spaced[NAME_BYTES + 2] = " ";
    if (word.len < 2 || word.len > NAME_BYTES || isdigit((unsigned char)word.ptr[0]))
        return (struct slice){ 0 };
    memcpy(spaced + 1, word.ptr, word.len);
    spaced[word.len + 1] = ' ';
    const char *name = memmem(names, sizeof names, spaced, word.len + 2);
    if (name == NULL)
        return (struct slice){ 0 };
    name += word.len + 2;
    return (struct slice){ name, strcspn(name, " ") };
}

/* Between two lone characters, only what an email address needs is kept. */
static struct slice closed_gap(struct slice gap)
{
    bool needed = memchr(gap.ptr, '@', gap.len) != NULL || slice_equal(gap, slice_of(" . "));
    return needed ? slice_trim(gap) : slice_of("");
}

/* Each letter of `folded` stands for its own letter of `word`. */
static void put_folded(struct view *view, struct slice word, struct slice folded, struct slice text)
{
    if (utf8_count(word) == word.len) {
        put(view, folded, FOR_ONE, word, text);
        return;
    }
    while (word.len > 0) {
        struct slice source = word, letter = folded;
        if (letter_folded(utf8_next(&word)) == 0)
            continue;
        utf8_next(&folded);
        source.len -= word.len;
        letter.len -= folded.len;
        put(view, letter, FOR_ALL, source, text);
    }
}

/* "Five four 8-2" becomes "5482", and "p r e g" becomes "preg". */
static void make_spelled(struct view *view, struct slice text)
{
    struct buf folded = { 0 };
    bool after_lone = false, after_tens = false;
    for (struct slice rest = text; rest.len > 0; buf_truncate(&folded, 0)) {
        struct slice gap = take_run(&rest, false, &folded), word = take_run(&rest, true, &folded);
        struct slice meaning = meaning_of(buf_slice(&folded));
        bool lone = meaning.len > 0 || utf8_count(buf_slice(&folded)) == 1;
        bool close = lone && after_lone && gap.len <= GAP_BYTES;
        if (close && after_tens && meaning.len == 1 && *meaning.ptr > '0' && *meaning.ptr <= '9') {
            buf_truncate(&view->text, view->text.len - 1);
            buf_truncate(&view->origins, view->origins.len - sizeof(struct span));
        }
        struct slice kept = close ? closed_gap(gap) : gap;
        put(view, kept, kept.ptr == gap.ptr ? FOR_ONE : FOR_ALL, gap, text);
        if (meaning.len > 0)
            put(view, meaning, FOR_ALL, word, text);
        else
            put_folded(view, word, buf_slice(&folded), text);
        after_lone = lone;
        after_tens = meaning.len == 2 && meaning.ptr[0] > '1';
    }
    buf_free(&folded);
}

static bool is_printable(struct slice bytes)
{
    for (size_t i = 0; i < bytes.len; i++)
        if (!isprint((unsigned char)bytes.ptr[i]) && bytes.ptr[i] != '\n')
            return false;
    return true;
}

/* Digits of `bits` bits each; one that is not in the alphabet is passed over. */
static void decode_digits(struct slice code, const char *alphabet, unsigned bits, struct buf *out)
{
    unsigned held = 0, count = 0;
    for (size_t i = 0; i < code.len; i++) {
        const char *digit = strchr(alphabet, bits == 6 ? code.ptr[i] : toupper(code.ptr[i]));
        if (digit == NULL)
            continue;
        held = held << bits | (unsigned)(digit - alphabet);
        if ((count += bits) >= 8)
            buf_putc(out, (char)(held >> (count -= 8)));
    }
}

static void decode_binary(struct slice code, struct buf *out)
{
    decode_digits(code, "01", 1, out);
}

static void decode_hex(struct slice code, struct buf *out)
{
    decode_digits(code, "0123456789ABCDEF", 4, out);
}

static void decode_base32(struct slice code, struct buf *out)
{
    decode_digits(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", 5, out);
}

static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static void decode_base64(struct slice code, struct buf *out)
{
    decode_digits(code, base64, 6, out);
}

/* Normalizing loses base64's case. Each group takes the case that reads most like an identifier. */
static void decode_caseless_base64(struct slice code, struct buf *out)
{
    struct buf tried = { 0 };
    for (; code.len > 1; code = slice_skip(code, 4)) {
        size_t start = out->len, len = code.len < 4 ? code.len : 4;
        for (int cases = 0, best = -1; cases < 16; cases++) {
            char group[4];
            int score = 0;
            for (size_t i = 0; i < len; i++)
                group[i] = (char)(cases >> i & 1 ? tolower(code.ptr[i]) : toupper(code.ptr[i]));
            buf_truncate(&tried, 0);
            decode_base64((struct slice){ group, len }, &tried);
            for (const unsigned char *c = (const void *)buf_text(&tried); *c != '\0'; c++)
                score +=
                    8 * !!isprint(*c) + 2 * (isalnum(*c) || *c == '-' || *c == ' ') + !!isdigit(*c);
            if (score > best) {
                best = score;
                buf_truncate(out, start);
                buf_append(out, buf_slice(&tried));
            }
        }
    }
    buf_free(&tried);
}

static void decode_decimal(struct slice code, struct buf *out)
{
    for (struct match number = { 0 }; pattern_next("[0-9]+", code, &number);)
        buf_putc(out, (char)strtol(number.group[0].ptr, NULL, 10));
}

static const struct {
    const char *pattern;
    size_t digits; /* that it has at least */
    void (*decode)(struct slice code, struct buf *out);
} encodings[] = {
    { "\\b(?:0[01]{7} ?){4,200}\\b", 32, decode_binary },
    { "(?:\\b0x|%|\\\\x|\\b)\\K[2-7][0-9a-f](?:(?:[ :%-]|\\\\x)?[2-7][0-9a-f]){3,400}\\b", 4,
      decode_hex },
    { "\\b(?:1[0-2][0-9]|[3-9][0-9])(?:(?:,? |[,-])(?:1[0-2][0-9]|[3-9][0-9])){3,200}\\b", 8,
      decode_decimal },
    { "\\b(?-i)[A-Za-z2-7]{8,800}\\b=*", 0, decode_base32 },
    { "\\b(?-i)[A-Za-z0-9+/]{7,800}=*", 0, decode_base64 },
    { "\\b(?-i)(?=[A-Za-z]{0,40}[0-9=]|[A-Z]{7})[A-Za-z0-9+/]{7,200}=*", 0,
      decode_caseless_base64 },
};

static void make_decoded(struct view *view, const struct view *plain)
{
    struct buf decoded = { 0 };
    for (size_t i = 0; i < COUNT(encodings); i++) {
        struct view_search code = { plain, encodings[i].pattern, .digits = encodings[i].digits };
        while (view_next(&code)) {
            buf_truncate(&decoded, 0);
            encodings[i].decode(code.match.group[0], &decoded);
            if (decoded.len < DECODED_MIN || !is_printable(buf_slice(&decoded)))
                continue;
            buf_puts(&decoded, "\n;;;;\n"); /* no label reaches across this */
            put(view, buf_slice(&decoded), FOR_ALL, code.match.group[0], buf_slice(&plain->text));
        }
    }
    buf_free(&decoded);
}

static void make_backwards(struct view *view, struct slice text)
{
    for (size_t end = text.len, start = end; start-- > 0;)
        if ((text.ptr[start] & 0xC0) != 0x80) {
            struct slice character = { text.ptr + start, end - start };
            put(view, character, FOR_ALL, character, text);
            end = start;
        }
}

/* Then the rules, which are blind to case, have nothing more to find in it. */
static bool reads_as_plain(const struct view *view, struct slice line, struct slice text)
{
    struct slice part = text_before(buf_slice(&view->text), line);
    part.len += line.len + (line.ptr[line.len] == '\n');
    struct span origin = view_origin(view, part);
    return origin.end - origin.start == part.len &&
           strncasecmp(text.ptr + origin.start, part.ptr, part.len) == 0;
}

static void list_lines(struct view *view, struct slice text)
{
    for (struct slice rest = buf_slice(&view->text), part; slice_split(&rest, '\n', &part);) {
        if (part.len == 0 || (view->origins.len > 0 && reads_as_plain(view, part, text)))
            continue;
        struct view_line line = { part, count_digits(part) };
        buf_append(&view->lines, (struct slice){ (const char *)&line, sizeof line });
    }
}

void views_make(struct slice text, struct view views[static VIEW_COUNT])
{
    static const char *const disguises[VIEW_COUNT] = { "", "spelled out", "encoded", "backwards",
                                                       "in ROT13" };
    for (size_t i = 0; i < VIEW_COUNT; i++)
        views[i] = (struct view){ .disguise = disguises[i] };
    buf_append(&views[VIEW_PLAIN].text, text);
    list_lines(&views[VIEW_PLAIN], text);
    make_spelled(&views[VIEW_SPELLED], text);
    list_lines(&views[VIEW_SPELLED], text);
    make_decoded(&views[VIEW_DECODED], &views[VIEW_PLAIN]);
    list_lines(&views[VIEW_DECODED], text);
}

void views_add_unreadable(struct view views[static VIEW_COUNT])
{
    struct slice text = buf_slice(&views[VIEW_PLAIN].text);
    make_backwards(&views[VIEW_BACKWARDS], text);
    for (size_t i = 0; i < text.len; i++) {
        int byte = (unsigned char)text.ptr[i];
        int turn = tolower(byte) < 'n' ? 13 : -13;
        buf_putc(&views[VIEW_ROT13].text, (char)(isalpha(byte) ? byte + turn : byte));
    }
}

void views_free(struct view views[static VIEW_COUNT])
{
    for (size_t i = 0; i < VIEW_COUNT; i++) {
        buf_free(&views[i].text);
        buf_free(&views[i].origins);
        buf_free(&views[i].lines);
    }
}
