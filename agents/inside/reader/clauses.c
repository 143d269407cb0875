#include "agents/inside/reader/clauses.h"

#include <glib.h>
#include <string.h>
#include <unicode/unum.h>

#include "agents/inside/reader/lines.h"
#include "base/utf8.h"

enum { SPELLED_MAX = 3999, PATTERN_MAX = 255 };

/* Past the last letter, Word doubles them: "z", "aa", "bb". */
static const struct {
    const char *numerals, *letters;
} alphabets[] = {
    { "lowerLetter", "abcdefghijklmnopqrstuvwxyz" },
    { "upperLetter", "ABCDEFGHIJKLMNOPQRSTUVWXYZ" },
    { "russianLower", "абвгдежзиклмнопрстуфхцчшщыэюя" },
    { "russianUpper", "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ" },
    { "hebrew2", "אבגדהוזחטיכלמנסעפצקרשת" },
    { "arabicAlpha", "أبتثجحخدذرزسشصضطظعغفقكلمنهوي" },
    { "arabicAbjad", "أبجدهوزحطيكلمنسعفصقرشتثخذضظغ" },
    { "aiueo aiueoFullWidth", "アイウエオカキクケコサシスセソタチツテトナニヌネノ" },
    { "iroha irohaFullWidth", "イロハニホヘトチリヌルヲワカヨタレソツネナラム" },
    { "ganada", "가나다라마바사아자차카타파하" },
    { "ideographTraditional", "甲乙丙丁戊己庚辛壬癸" },
    { "decimalEnclosedCircle decimalEnclosedCircleChinese", "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳" },
};

/* Those that ICU writes. */
static const struct {
    const char *numerals, *locale;
    UNumberFormatStyle style;
} systems[] = {
    { "lowerRoman", "en@numbers=romanlow", UNUM_DECIMAL },
    { "upperRoman", "en@numbers=roman", UNUM_DECIMAL },
    { "hebrew1", "he@numbers=hebr", UNUM_DECIMAL },
    { "japaneseCounting", "ja@numbers=jpan", UNUM_DECIMAL },
    { "chineseCounting chineseCountingThousand", "zh@numbers=hans", UNUM_DECIMAL },
    { "taiwaneseCounting taiwaneseCountingThousand", "zh@numbers=hant", UNUM_DECIMAL },
    { "ordinal", "en", UNUM_ORDINAL },
    { "cardinalText", "en", UNUM_SPELLOUT },
};

static void put_letters(struct buf *out, struct slice letters, long number)
{
    long count = (long)utf8_count(letters);
    int32_t letter = 0;
    for (long i = 0; i <= (number - 1) % count; i++)
        letter = utf8_next(&letters);
    for (long i = 0; i <= (number - 1) / count; i++)
        utf8_put(out, letter);
}

static bool put_in_system(struct buf *out, size_t system, long number)
{
    static UNumberFormat *formats[COUNT(systems)]; /* slow to open, so they are kept */
    UErrorCode status = U_ZERO_ERROR;
    if (formats[system] == NULL)
        formats[system] =
            unum_open(systems[system].style, NULL, 0, systems[system].locale, NULL, &status);
    UChar spelled[64];
    int32_t len =
        unum_format(formats[system], (int32_t)number, spelled, COUNT(spelled), NULL, &status);
    if (U_FAILURE(status))
        return false;
    for (int32_t i = 0; i < len; i++)
        utf8_put(out, spelled[i]);
    return true;
}

void clause_number(struct buf *out, const char *numerals, long number)
{
    struct slice name = slice_of(numerals);
    if (word_in(name, "none bullet"))
        return;
    bool can_spell = number > 0 && number <= SPELLED_MAX;
    for (size_t i = 0; can_spell && i < COUNT(alphabets); i++) {
        if (word_in(name, alphabets[i].numerals)) {
            put_letters(out, slice_of(alphabets[i].letters), number);
            return;
        }
    }
    for (size_t i = 0; can_spell && i < COUNT(systems); i++)
        if (word_in(name, systems[i].numerals) && put_in_system(out, i, number))
            return;
    if (word_in(name, "decimalZero"))
        buf_printf(out, "%02ld", number);
    else
        buf_printf(out, "%ld", number);
}

static void count_item(const struct level *levels, struct counts *counts, long depth)
{
    if (counts->begun[depth])
        counts->at[depth]++;
    /* A level that was skipped counts as begun, so "1.1" with no "1" is followed by "2". */
    for (long i = 0; i <= depth; i++) {
        if (!counts->begun[i])
            counts->at[i] = levels[i].start;
        counts->begun[i] = true;
    }
    for (long deeper = depth + 1; deeper < LEVELS; deeper++)
        if (depth < levels[deeper].kept_from)
            counts->begun[deeper] = false;
}

/* Of all bullets, only a tick box says something. */
static void put_bullet(struct buf *label, const struct level *level)
{
    struct buf drawn = { 0 };
    if (level->pattern != NULL)
        symbols_put(&drawn, level->font, utf8_prefix(slice_of(level->pattern), PATTERN_MAX));
    buf_puts(label, "- ");
    if (strcmp(buf_text(&drawn), BOX_EMPTY) == 0 || strcmp(buf_text(&drawn), BOX_TICKED) == 0)
        buf_append(label, buf_slice(&drawn));
    buf_free(&drawn);
}

void clause_next(struct buf *label, const struct level levels[static LEVELS], struct counts *counts,
                 long depth)
{
    depth = CLAMP(depth, 0, LEVELS - 1);
    const struct level *level = &levels[depth];
    count_item(levels, counts, depth);
    if (level->numerals == NULL || strcmp(level->numerals, "bullet") == 0) {
        put_bullet(label, level);
        return;
    }
    struct slice rest = utf8_prefix(slice_of(level->pattern), PATTERN_MAX);
    while (rest.len > 0) {
        long shown = -1;
        if (rest.len > 1 && rest.ptr[0] == '%')
            shown = rest.ptr[1] - '1';
        if (shown < 0 || shown >= LEVELS) {
            buf_putc(label, rest.ptr[0]);
            rest = slice_skip(rest, 1);
            continue;
        }
        const char *numerals = levels[shown].numerals;
        if (numerals == NULL || (level->legal && strcmp(numerals, "decimalZero") != 0))
            numerals = "decimal";
        if (shown <= depth)
            clause_number(label, numerals, counts->at[shown]);
        rest = slice_skip(rest, 2);
    }
}

/* The normalizer keeps the items of "- " and "1. " lists apart, but joins any other lines. */
static bool is_list_mark(struct slice label)
{
    size_t digits = 0;
    while (digits < label.len && g_ascii_isdigit(label.ptr[digits]))
        digits++;
    if (digits == 0)
        return slice_starts(label, "-");
    return slice_equal(slice_skip(label, digits), slice_of("."));
}

void clause_write(struct buf *out, struct slice label, long heading, struct slice text,
                  bool for_draft)
{
    label = slice_trim(label);
    text = slice_trim(text);
    bool bullet = slice_equal(label, slice_of("-"));
    if (label.len == 0 || (bullet && (heading > 0 || text.len == 0))) {
        lines_paragraph(out, heading, text);
        return;
    }
    struct buf line = { 0 };
    buf_append(&line, label);
    buf_putc(&line, ' ');
    buf_append(&line, text);
    if (heading > 0 || (for_draft && !is_list_mark(label))) {
        lines_paragraph(out, heading, buf_slice(&line));
    } else {
        lines_break(out, 1);
        buf_append(out, buf_slice(&line));
        lines_break(out, 1);
    }
    buf_free(&line);
}
