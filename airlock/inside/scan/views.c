#include "airlock/inside/scan/views.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

#include "airlock/inside/common/ascii.h"
#include "airlock/inside/normalize/lexicon.h"
#include "airlock/inside/scan/encodings.h"
#include "airlock/inside/scan/labels.h"
#include "base/utf8.h"
#include "schemas/never_send_list.h"

enum { GAP_BYTES = 4 }; /* at most, between two characters of something that is spelled out */
enum { DECODED_MIN = 4, ROT13_TURN = 13 };

/* A word table. */
static const char names[] =
    "Names of digits in English, Spanish, French and German, and of letters on the radio\n"
    "zero 0\noh 0\none 1\ntwo 2\nthree 3\nfour 4\nfive 5\nsix 6\nseven 7\neight 8\nnine 9\n"
    "ten 10\neleven 11\ntwelve 12\nthirteen 13\nfourteen 14\nfifteen 15\nsixteen 16\n"
    "seventeen 17\neighteen 18\nnineteen 19\ntwenty 20\nthirty 30\nforty 40\nfifty 50\nsixty 60\n"
    "seventy 70\neighty 80\nninety 90\n"
    "cero 0\nuno 1\ndos 2\ntres 3\ncuatro 4\ncinco 5\nseis 6\nsiete 7\nocho 8\nnueve 9\n"
    "un 1\ndeux 2\ntrois 3\nquatre 4\ncinq 5\nsept 7\nhuit 8\nneuf 9\n"
    "null 0\neins 1\nzwei 2\ndrei 3\nvier 4\nfunf 5\nsechs 6\nsieben 7\nacht 8\nneun 9\n"
    "alpha a\nalfa a\nbravo b\ncharlie c\ndelta d\necho e\nfoxtrot f\ngolf g\nhotel h\nindia i\n"
    "juliet j\nkilo k\nlima l\nmike m\nnovember n\noscar o\npapa p\nquebec q\nromeo r\nsierra s\n"
    "tango t\nuniform u\nvictor v\nwhiskey w\nxray x\nyankee y\nzulu z\n";

struct span span_joined(struct span a, struct span b)
{
    return (struct span){ MIN(a.start, b.start), MAX(a.end, b.end) };
}

struct span view_origin(const struct view *view, struct slice part)
{
    size_t at = (size_t)(part.ptr - view->text.ptr);
    if (view->origins.len == 0)
        return (struct span){ (uint32_t)at, (uint32_t)(at + part.len) };
    const struct span *origins = (const void *)view->origins.ptr;
    return span_joined(origins[at], origins[at + part.len - 1]);
}

static bool meets(const struct view_line *line, struct needs needs)
{
    if (line->digits < needs.digits)
        return false;
    return needs.sign == NULL || pattern_found(needs.sign, line->text);
}

bool view_next(struct view_search *search)
{
    const struct view_line *lines = (const void *)search->view->lines.ptr;
    for (; search->line < search->view->lines.len / sizeof *lines; search->line++) {
        const struct view_line *line = &lines[search->line];
        bool is_under_way = search->match.next > 0;
        bool worth_a_search = is_under_way || meets(line, search->needs);
        if (worth_a_search && pattern_next(search->pattern, line->text, &search->match))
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
    uint32_t start = (uint32_t)(source.ptr - text.ptr);
    uint32_t end = start + (uint32_t)source.len;
    struct span *origins = (void *)buf_reserve(&view->origins, bytes.len * sizeof *origins);
    for (uint32_t i = 0; i < bytes.len; i++) {
        if (standing == FOR_ONE)
            origins[i] = (struct span){ start + i, start + i + 1 };
        else
            origins[i] = (struct span){ start, end };
    }
    buf_commit(&view->origins, bytes.len * sizeof *origins);
    buf_append(&view->text, bytes);
}

/* What may stand within a word without ending it. */
static bool is_invisible(int32_t c)
{
    static const struct {
        int32_t first, last;
    } ranges[] = {
        { 0x00AD, 0x00AD }, /* the soft hyphen */
        { 0x0300, 0x036F }, /* accents that combine */
        { 0x200B, 0x200F }, /* zero-width spaces, joiners and marks of direction */
        { 0x2060, 0x206F }, /* more of those */
        { 0xFE00, 0xFE0F }, /* variation selectors */
        { 0xFEFF, 0xFEFF }, /* the byte order mark */
    };
    for (size_t i = 0; i < COUNT(ranges) && c >= ranges[i].first; i++)
        if (c <= ranges[i].last)
            return true;
    return false;
}

/* Takes a run of letters and digits, or a run of anything else, and writes the former folded. */
static struct slice take_run(struct slice *rest, bool of_letters, struct buf *folded)
{
    struct slice run = *rest;
    if (of_letters)
        put_small(folded, take_ascii_letters(rest));
    for (struct slice ahead = *rest; ahead.len > 0; *rest = ahead) {
        int32_t character = utf8_next(&ahead);
        int32_t letter = letter_folded(character);
        bool is_letter = letter != 0;
        if (is_letter != of_letters && !is_invisible(character))
            break;
        if (is_letter)
            utf8_put(folded, letter);
    }
    run.len -= rest->len;
    return run;
}

/* "7" for "seven", and "b" for "bravo". Empty for any other word. */
static struct slice meaning_of(struct slice word)
{
    static struct buf index;
    struct slice table = { names, sizeof names - 1 };
    if (index.len == 0)
        word_table_index(table, &index);
    const char *meaning = word_table_find(&(struct word_table){ table, buf_slice(&index) }, word);
    if (meaning == NULL)
        return (struct slice){ 0 };
    return (struct slice){ meaning, strcspn(meaning, "\n") };
}

/* Between two lone characters, only what an email address needs is kept. */
static struct slice closed_gap(struct slice gap)
{
    bool needed = memchr(gap.ptr, '@', gap.len) != NULL || slice_equal(gap, slice_of(" . "));
    if (needed)
        return slice_trim(gap);
    return slice_of("");
}

/* Each letter of `folded` stands for its own letter of `word`. */
static void put_folded(struct view *view, struct slice word, struct slice folded, struct slice text)
{
    if (is_ascii(word)) {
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

/* From 20 to 90. */
static bool is_tens(struct slice meaning)
{
    return meaning.len == 2 && meaning.ptr[0] >= '2';
}

/* From 1 to 9. */
static bool is_ones(struct slice meaning)
{
    return meaning.len == 1 && meaning.ptr[0] >= '1' && meaning.ptr[0] <= '9';
}

static void drop_last_byte(struct view *view)
{
    buf_truncate(&view->text, view->text.len - 1);
    buf_truncate(&view->origins, view->origins.len - sizeof(struct span));
}

static void put_gap(struct view *view, struct slice kept, struct slice gap, struct slice text)
{
    bool starts_alike = kept.ptr == gap.ptr;
    put(view, kept, starts_alike ? FOR_ONE : FOR_ALL, gap, text);
}

/* "Five four 8-2" becomes "5482", and "p r e g" becomes "preg". */
static void make_spelled(struct view *view, struct slice text)
{
    struct buf folded = { 0 };
    bool after_lone = false;
    bool after_tens = false;
    for (struct slice rest = text; rest.len > 0;) {
        buf_truncate(&folded, 0);
        struct slice gap = take_run(&rest, false, &folded);
        struct slice word = take_run(&rest, true, &folded);
        struct slice meaning = meaning_of(buf_slice(&folded));
        /* A lone word is one character, or the name of a letter or a number. */
        bool lone = meaning.len > 0 || utf8_count(buf_slice(&folded)) == 1;
        bool joins_on = lone && after_lone && gap.len <= GAP_BYTES;
        if (joins_on && after_tens && is_ones(meaning))
            drop_last_byte(view); /* "twenty one" is 21, not 201 */
        if (joins_on)
            put_gap(view, closed_gap(gap), gap, text);
        else
            put_gap(view, gap, gap, text);
        if (meaning.len > 0)
            put(view, meaning, FOR_ALL, word, text);
        else
            put_folded(view, word, buf_slice(&folded), text);
        after_lone = lone;
        after_tens = is_tens(meaning);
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

static void make_decoded(struct view *view, const struct view *plain)
{
    struct buf decoded = { 0 };
    for (size_t i = 0; i < COUNT(encodings); i++) {
        struct view_search code = { plain, encodings[i].pattern,
                                    .needs.digits = encodings[i].digits };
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
    size_t end = text.len;
    while (end > 0) {
        size_t start = end - 1;
        while (start > 0 && is_inside_character(text.ptr + start))
            start--;
        struct slice character = { text.ptr + start, end - start };
        put(view, character, FOR_ALL, character, text);
        end = start;
    }
}

static char rot13(char byte)
{
    if (!isalpha((unsigned char)byte))
        return byte;
    if (tolower((unsigned char)byte) < 'a' + ROT13_TURN)
        return (char)(byte + ROT13_TURN);
    return (char)(byte - ROT13_TURN);
}

/* Then the rules, which are blind to case, have nothing more to find in it. */
static bool reads_as_plain(const struct view *view, struct slice line, struct slice text)
{
    struct slice part = text_before(buf_slice(&view->text), line);
    part.len += line.len;
    if (line.ptr[line.len] == '\n')
        part.len++;
    struct span origin = view_origin(view, part);
    if (origin.end - origin.start != part.len)
        return false;
    return strncasecmp(text.ptr + origin.start, part.ptr, part.len) == 0;
}

static void list_lines(struct view *view, struct slice text)
{
    for (struct slice rest = buf_slice(&view->text), part; slice_split(&rest, '\n', &part);) {
        if (part.len == 0)
            continue;
        bool is_rewritten = view->origins.len > 0;
        if (is_rewritten && reads_as_plain(view, part, text))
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

static struct word word_of(struct slice letters, const struct word_table *lexicon)
{
    char small[LEXICON_WORD_MAX];
    if (letters.len == 0 || letters.len > sizeof small)
        return (struct word){ 0 };
    for (size_t i = 0; i < letters.len; i++)
        small[i] = (char)tolower((unsigned char)letters.ptr[i]);
    return lexicon_find_small(lexicon, (struct slice){ small, letters.len });
}

void view_in_us_spelling(struct view *view, struct slice text, const struct word_table *lexicon)
{
    *view = (struct view){ .disguise = "in another spelling" };
    size_t done = 0; /* bytes of the text that are in the view */
    for (struct slice rest = text; rest.len > 0;) {
        struct slice letters = take_ascii_letters(&rest);
        if (letters.len == 0)
            rest = slice_skip(rest, 1);
        struct word known = word_of(letters, lexicon);
        if (!(known.flags & WORD_VARIANT))
            continue;
        struct slice between = { text.ptr + done, 0 };
        between.len = (size_t)(letters.ptr - between.ptr);
        put(view, between, FOR_ONE, between, text);
        put(view, known.spelling, FOR_ALL, letters, text);
        done = text.len - rest.len;
    }
    if (done == 0)
        return;
    struct slice tail = slice_skip(text, done);
    put(view, tail, FOR_ONE, tail, text);
}

void views_add_unreadable(struct view views[static VIEW_COUNT])
{
    struct slice text = buf_slice(&views[VIEW_PLAIN].text);
    make_backwards(&views[VIEW_BACKWARDS], text);
    for (size_t i = 0; i < text.len; i++)
        buf_putc(&views[VIEW_ROT13].text, rot13(text.ptr[i]));
}

void view_free(struct view *view)
{
    buf_free(&view->text);
    buf_free(&view->origins);
    buf_free(&view->lines);
}

void views_free(struct view views[static VIEW_COUNT])
{
    for (size_t i = 0; i < VIEW_COUNT; i++)
        view_free(&views[i]);
}
