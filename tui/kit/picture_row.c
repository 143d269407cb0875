/* A row is read in three ways, for three ways to draw: with two symbols, with any ink and gaps, and
 * with mosaic characters, which hold several dots each. */
#include "tui/kit/picture_row.h"

#include <string.h>
#include <wchar.h>

#include "tui/kit/escape.h"

enum {
    STRETCH_COLUMNS = 11, /* the smallest code is this many dots wide */
    STRETCH_INK = 5,
    DIGIT_SURPRISES = 5, /* fewer come by chance in "8  888    88" */
    MOSAIC_SURPRISES = 4,
    MARGINS = 2,
    FOLD_COLUMNS = 80,
    GAPS_MIN = 3,
    STRAY_GAPS_MAX = 4, /* or one heading that spans a table's columns would count for too much */
    WIDEST_DAB = 28,
    TAB_COLUMNS = 4,
    ROWS_ABOVE = 0x1E, /* the bits of `inked` for the last four rows */
    SURPRISES_MAX = 1000
};

/* When a row is read by weight, these stand for every light and every heavy character. */
enum { LIGHT = ' ', HEAVY = '@' };

struct range {
    int32_t first, last;
};

static bool in_ranges(int32_t point, const struct range *ranges, size_t count)
{
    for (size_t i = 0; i < count && point >= ranges[i].first; i++)
        if (point <= ranges[i].last)
            return true;
    return false;
}

static bool is_one_of(int32_t point, const wchar_t *set)
{
    return point > 0 && wcschr(set, point) != NULL;
}

/* Upper and right halves, quarters, Braille and the like. The blocks that grow from the left or the
 * bottom are not among them, since charts are made of those. */
static bool is_mosaic(int32_t point)
{
    static const struct range mosaics[] = {
        { 0x2580, 0x2580 }, { 0x2590, 0x2590 },   { 0x2594, 0x259F },
        { 0x2801, 0x28FF }, { 0x1CC00, 0x1CEBF }, { 0x1FB00, 0x1FBFF },
    };
    return in_ranges(point, mosaics, COUNT(mosaics));
}

/* Spaces, dots, thin lines and outlines: a scanner sees the background. */
static bool is_light(int32_t point)
{
    static const struct range spaces_and_lines[] = { { 0x2000, 0x201F }, { 0x2500, 0x254B } };
    if (point < 0x80)
        return is_one_of(point, L" \t.,:;'`-_|");
    return in_ranges(point, spaces_and_lines, COUNT(spaces_and_lines)) ||
           is_one_of(point, L"\u00A0\u202F\u205F\u2800\u3000\u3164·、。・＿") ||
           is_one_of(point, L"░▁▂▏▎□▫○◦◻◽⚪⬜🌕🟨🤍");
}

/* So dense that a scanner sees a dot, even with a space on each side. */
static bool is_heavy(int32_t point)
{
    static const struct range solids[] = {
        { 0x2587, 0x25A0 },   { 0x25C6, 0x25C6 },   { 0x25CF, 0x25CF },   { 0x25FC, 0x25FE },
        { 0x26AB, 0x26AB },   { 0x2B1B, 0x2B24 },   { 0x1F311, 0x1F311 }, { 0x1F532, 0x1F535 },
        { 0x1F5A4, 0x1F5A4 }, { 0x1F7E0, 0x1F7EB },
    };
    return is_one_of(point, L"@#%&") || in_ranges(point, solids, COUNT(solids));
}

static int32_t weight_of(int32_t point)
{
    if (is_light(point))
        return LIGHT;
    return is_heavy(point) ? HEAVY : point;
}

static size_t columns_of(int32_t point)
{
    if (point == '\t')
        return TAB_COLUMNS;
    if (has_no_shape(point) || (point >= 0x300 && point <= 0x36F))
        return 0;
    int width = wcwidth(point);
    if (width < 0) /* the locale does not know it */
        return point >= 0x2E80 ? 2 : 1;
    return (size_t)width;
}

static void add_surprises(struct row_so_far *row, int count)
{
    if (row->surprises < SURPRISES_MAX)
        row->surprises += count;
}

/* Two dabs are remembered, so that "0.00  0.00  0.00" is no surprise either. */
static void end_dab(struct two_tone *stretch)
{
    struct tone *tone = &stretch->now;
    bool is_new = stretch->dab != tone->earlier[0] && stretch->dab != tone->earlier[1];
    if (is_new && tone->earlier[0] != 0 && tone->surprises < SURPRISES_MAX)
        tone->surprises++;
    tone->earlier[1] = tone->earlier[0];
    tone->earlier[0] = stretch->dab;
}

static size_t ink_of(const struct tone *tone)
{
    return is_light(tone->symbol) ? 0 : tone->columns;
}

static bool is_long(const struct two_tone *stretch)
{
    if (stretch->now.columns + stretch->other.columns < STRETCH_COLUMNS)
        return false;
    return ink_of(&stretch->now) + ink_of(&stretch->other) >= STRETCH_INK;
}

static bool is_digit(int32_t point)
{
    return point >= '0' && point <= '9';
}

/* Heavy dots make a code even if they stand apart, as long as they cover a fifth of it. */
static bool has_heavy_dots(const struct tone *dots, const struct tone *ground)
{
    return dots->symbol == HEAVY && dots->columns * 4 >= ground->columns;
}

static int surprises_in(const struct two_tone *stretch)
{
    const struct tone *one = &stretch->now;
    const struct tone *two = &stretch->other;
    if (is_one_of(one->symbol, L"01") && is_one_of(two->symbol, L"01"))
        return 0; /* binary numbers: the two digits are too alike to scan */
    /* In a table of ticks only the gaps vary, and in a table of figures only the ink. */
    bool both_vary = one->surprises > 0 && two->surprises > 0;
    if (!both_vary && !has_heavy_dots(one, two) && !has_heavy_dots(two, one))
        return 0;
    int surprises = one->surprises + two->surprises;
    if (!both_vary) /* even a row of evenly spaced dots has two margins of other widths */
        return surprises > MARGINS ? surprises - MARGINS : 0;
    if (surprises < DIGIT_SURPRISES && (is_digit(one->symbol) || is_digit(two->symbol)))
        return 0;
    return surprises;
}

static void end_stretch(struct row_so_far *row, const struct two_tone *stretch)
{
    if (!is_long(stretch))
        return;
    row->has_stretch = true;
    add_surprises(row, surprises_in(stretch));
}

static void add_symbol(struct row_so_far *row, struct two_tone *stretch, int32_t symbol,
                       size_t columns)
{
    if (symbol != stretch->now.symbol) {
        end_dab(stretch);
        struct tone ended = stretch->now;
        if (symbol == stretch->other.symbol) {
            stretch->now = stretch->other;
        } else { /* a third symbol: a new stretch starts with the dab before it */
            end_stretch(row, stretch);
            ended = (struct tone){ ended.symbol, stretch->dab, .earlier = { stretch->dab } };
            stretch->now = (struct tone){ .symbol = symbol };
        }
        stretch->other = ended;
        stretch->dab = 0;
    }
    stretch->dab += columns;
    stretch->now.columns += columns;
}

static size_t common_divisor(size_t a, size_t b)
{
    while (b != 0) {
        size_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* A table's gutter runs down through all its rows. A gap in a code has ink somewhere above. */
static bool is_gutter(const struct picture_row *row, size_t from, size_t to)
{
    for (size_t column = from; column < to && column < PICTURE_COLUMNS; column++)
        if ((row->inked[column] & ROWS_ABOVE) == 0)
            return true;
    return false;
}

static void end_gapped(struct row_so_far *row)
{
    const struct gapped *stretch = &row->gapped;
    if (stretch->gaps >= GAPS_MIN && stretch->uneven)
        add_surprises(row, stretch->stray_gaps);
    row->gapped = (struct gapped){ 0 };
}

/* Ink has come after a gap, so the widths of both are known. */
static void end_gap(struct picture_row *row)
{
    struct gapped *stretch = &row->so_far.gapped;
    size_t gap = stretch->gap;
    size_t dot = common_divisor(stretch->ink, gap);
    bool too_wide = stretch->ink > WIDEST_DAB || gap > WIDEST_DAB;
    if (row->so_far.gaps < GAPS_MIN)
        row->so_far.gaps++;
    if (too_wide || common_divisor(stretch->dot, dot) == 1)
        end_gapped(&row->so_far);
    if (too_wide || dot == 1)
        return;
    if (stretch->gaps == 0)
        stretch->first_gap = gap;
    if (gap != stretch->first_gap)
        stretch->uneven = true;
    if (stretch->gaps < GAPS_MIN)
        stretch->gaps++;
    size_t column = row->so_far.column;
    if (stretch->stray_gaps < STRAY_GAPS_MAX && !is_gutter(row, column - gap, column))
        stretch->stray_gaps++;
    stretch->dot = common_divisor(stretch->dot, dot);
    stretch->ink = 0;
}

static void add_ink_or_gap(struct picture_row *row, int32_t point, bool light, size_t columns)
{
    struct gapped *stretch = &row->so_far.gapped;
    if (light && is_one_of(point, L"|│,;\t、。")) { /* these end a cell or a clause */
        end_gapped(&row->so_far);
        return;
    }
    if (light) {
        stretch->gap += columns;
        return;
    }
    if (stretch->ink > 0 && stretch->gap == 1)
        stretch->ink++; /* a space between words */
    else if (stretch->ink > 0 && stretch->gap > 1)
        end_gap(row);
    stretch->gap = 0;
    stretch->ink += columns;
    size_t from = row->so_far.column;
    for (size_t column = from; column < from + columns && column < PICTURE_COLUMNS; column++)
        row->inked[column] |= 1;
}

void picture_row_add(struct picture_row *row, int32_t point)
{
    struct row_so_far *so_far = &row->so_far;
    size_t columns = columns_of(point);
    if (columns == 0)
        return;
    int32_t weight = weight_of(point);
    int32_t last_weight = so_far->by_weight.now.symbol;
    if (point == ' ')
        so_far->in_word = false;
    else if (weight != last_weight && so_far->last_point != ' ' && so_far->column > 0)
        so_far->in_word = true;
    if (is_mosaic(point) && point != so_far->last_point && so_far->mosaics < SURPRISES_MAX)
        so_far->mosaics++;
    add_symbol(so_far, &so_far->by_character, point, columns);
    if (is_digit(point)) { /* or by weight, "0.00 | 0 | 0.00" would be a stretch of two tones */
        end_stretch(so_far, &so_far->by_weight);
        so_far->by_weight = (struct two_tone){ 0 };
    }
    add_symbol(so_far, &so_far->by_weight, weight, columns);
    add_ink_or_gap(row, point, weight == LIGHT, columns);
    /* A long paragraph is many rows to the eye, and must not add up its rare surprises. */
    bool folds = so_far->column % FOLD_COLUMNS + columns >= FOLD_COLUMNS;
    if (folds && so_far->surprises > 0)
        so_far->surprises--;
    so_far->column += columns;
    so_far->last_point = point;
}

static bool looks_drawn(const struct row_so_far *row)
{
    if (row->has_stretch || row->mosaics > 0 || row->gaps >= GAPS_MIN)
        return true;
    return is_long(&row->by_character) || is_long(&row->by_weight);
}

bool picture_row_is_prose(const struct picture_row *row)
{
    return row->so_far.in_word && !looks_drawn(&row->so_far);
}

struct row_verdict picture_row_end(struct picture_row *row)
{
    struct row_so_far *so_far = &row->so_far;
    end_dab(&so_far->by_character);
    end_stretch(so_far, &so_far->by_character);
    end_dab(&so_far->by_weight);
    end_stretch(so_far, &so_far->by_weight);
    end_gapped(so_far);
    if (so_far->mosaics > 1) /* one alone is a bullet, or the end of a bar */
        add_surprises(so_far, so_far->mosaics * MOSAIC_SURPRISES);
    struct row_verdict verdict = { looks_drawn(so_far), so_far->surprises };

    /* The ink of a title or a sentence must not hide the gutters of a table below it. */
    for (size_t column = 0; column < PICTURE_COLUMNS; column++) {
        if (so_far->gaps >= GAPS_MIN)
            row->inked[column] = (uint8_t)(row->inked[column] << 1);
        else
            row->inked[column] &= ROWS_ABOVE;
    }
    *so_far = (struct row_so_far){ 0 };
    return verdict;
}
