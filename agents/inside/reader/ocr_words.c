#include "agents/inside/reader/ocr_words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "agents/inside/reader/lines.h"
#include "base/utf8.h"

enum {
    SURE_PERCENT = 70,  /* of tesseract's confidence, below which a word is marked as doubtful */
    MUCH_SURER = 15,    /* by which a second try must beat the first */
    LEVEL_OF_WORDS = 5, /* tesseract's other rows are of lines, blocks and pages */
};

/* A stroke strikes a word out if it lies between these depths, and covers this much of it. */
static const double STROKE_HIGHEST = 0.3;
static const double STROKE_LOWEST = 0.72;
static const double STROKE_SHARE = 0.85;

/* In heights of the page's usual word. */
static const double SPECK_SIZE = 0.25;      /* dust is smaller */
static const double CAPITAL_LOWEST = 0.7;   /* a capital is at least this... */
static const double CAPITAL_HIGHEST = 1.15; /* ...and at most this */
static const double LARGE_PRINT = 1.4;      /* a line this high keeps its own height */

/* In heights of a capital. */
static const double FOOT_SLACK = 0.12;   /* between a letter and the line that it stands on */
static const double STEM_THINNEST = 0.1; /* of an I */
static const double TAIL_DEPTH = 0.2;    /* of a g, below the line */
static const double BOX_ABOVE = 1.1;     /* a word's box is made as a PDF's would be */
static const double BOX_BELOW = 0.3;

enum column { LEVEL, LINE = 4, WORD, LEFT, TOP, WIDTH, HEIGHT, CONFIDENCE, TEXT };

void words_add(struct words *words, struct slice row, struct arena *arena)
{
    double at[TEXT];
    struct slice column;
    for (size_t i = 0; i < TEXT; i++)
        at[i] = slice_split(&row, '\t', &column) ? strtod(column.ptr, NULL) : 0;
    struct slice text = slice_trim(row);
    if (at[LEVEL] != LEVEL_OF_WORDS || text.len == 0)
        return;
    if (at[WORD] == 1 || words->line_count == 0)
        words->line_count++;
    struct found_word word = {
        .text = utf8_repaired(arena, text),
        .box = { at[LEFT], at[TOP], at[LEFT] + at[WIDTH], at[TOP] + at[HEIGHT] },
        .line = words->line_count,
        .confidence = at[CONFIDENCE],
    };
    ARENA_PUSH(arena, words->items, words->count, word);
    if (strpbrk(word.text, "0123456789") != NULL)
        words->with_digits++;
    if (word.confidence >= SURE_PERCENT) {
        words->sure++;
        words->sure_letters += utf8_count(text);
    }
}

int words_turns(const struct words *words)
{
    double right = 0;
    double down = 0;
    for (size_t i = 1; i < words->count; i++) {
        const struct found_word *word = &words->items[i];
        if (word->line != word[-1].line)
            continue;
        /* Hebrew and Arabic, in UTF-8, go leftwards when they are upright. */
        uint8_t lead = (uint8_t)word->text[0];
        double forwards = lead >= 0xD6 && lead <= 0xDB ? -1 : 1;
        right += forwards * (word->box.left - word[-1].box.left);
        down += forwards * (word->box.top - word[-1].box.top);
    }
    if (fabs(down) > fabs(right))
        return down > 0 ? 1 : 3;
    return right < 0 ? 2 : 0;
}

static bool touch(struct box one, struct box other)
{
    return box_overlap_across(one, other) > 0 && one.top < other.bottom && other.top < one.bottom;
}

static bool are_one_place(struct box one, struct box other)
{
    double slack = box_height(one) / 2;
    return fabs(one.left - other.left) < slack && fabs(one.right - other.right) < slack;
}

void words_complete(struct words *words, const struct words *other, struct arena *arena)
{
    size_t own_count = words->count;
    for (size_t i = 0; i < other->count; i++) {
        struct found_word word = other->items[i];
        bool seen = false;
        for (size_t j = 0; j < own_count; j++) {
            struct found_word *own = &words->items[j];
            if (!touch(own->box, word.box))
                continue;
            seen = true;
            if (are_one_place(own->box, word.box) &&
                word.confidence > own->confidence + MUCH_SURER) {
                own->text = word.text;
                own->confidence = word.confidence;
            }
        }
        if (seen || (word.confidence < SURE_PERCENT && strpbrk(word.text, "0123456789") == NULL))
            continue;
        word.line += words->line_count;
        ARENA_PUSH(arena, words->items, words->count, word);
    }
}

static int by_size(const void *one, const void *other)
{
    const double *a = one, *b = other;
    return (*a > *b) - (*a < *b);
}

static double height_of(const struct found_word *word)
{
    return box_height(word->box);
}

/* Where the word stands, or 0 if a letter of it may hang below that. */
static double foot_of(const struct found_word *word)
{
    return strpbrk(word->text, "gjpqyQ,;()[]/|_@$-'\"") == NULL ? word->box.bottom : 0;
}

/* Of the measures that are above 0. Of two it is the lower, as tesseract's boxes err outwards. */
static double median(const struct found_word *words, size_t count,
                     double (*measure)(const struct found_word *))
{
    double *values = xcalloc(count + 1, sizeof *values);
    size_t known = 0;
    for (size_t i = 0; i < count; i++) {
        values[known] = measure(&words[i]);
        if (values[known] > 0)
            known++;
    }
    qsort(values, known, sizeof *values, by_size);
    double middle = known > 0 ? values[(known - 1) / 2] : 0;
    free(values);
    return middle;
}

static bool is_struck(const struct page *page, struct box box)
{
    for (size_t i = 0; i < page->rule_count; i++) {
        struct box rule = page->rules[i];
        double depth = ((rule.top + rule.bottom) / 2 - box.top) / box_height(box);
        bool midway = depth > STROKE_HIGHEST && depth < STROKE_LOWEST;
        if (midway && box_overlap_across(rule, box) > STROKE_SHARE * box_width(box))
            return true;
    }
    return false;
}

/* What is left of a rule, or a speck of dust. */
static bool is_litter(const struct found_word *word, double usual_height)
{
    if (word->text[strspn(word->text, "|_")] == '\0')
        return true;
    bool only_strokes = word->text[strspn(word->text, "|_~=-—‘'")] == '\0';
    if (only_strokes && word->confidence < SURE_PERCENT && utf8_count(slice_of(word->text)) > 1)
        return true;
    double size = fmax(box_width(word->box), box_height(word->box));
    return word->confidence < SURE_PERCENT && size < SPECK_SIZE * usual_height;
}

/* English has no µ and no ½, so tesseract gives these for them, and may be sure of it. */
static bool is_doubtful(const struct found_word *word)
{
    if (word->confidence < SURE_PERCENT)
        return true;
    const char *unit = word->text + strspn(word->text, "0123456789.,");
    if (word_in((struct slice){ unit, strcspn(unit, "/,.)") }, "yg pg wg yl ymol wmol"))
        return true;
    return word_in(slice_of(word->text), "V2 Y2 Ve Ye Ya Va");
}

/* In many fonts an I, and in some a 1, is a bare stroke, which tesseract takes for a bar. What is
 * left of a rule seldom stands on the line with the height of a capital. NULL if it is neither. */
static const char *bare_letter(const struct found_word *line, size_t count, size_t at, double foot,
                               double usual_height)
{
    struct box box = line[at].box;
    double height = box_height(box);
    if (strcmp(line[at].text, "|") != 0 || count == 1)
        return NULL;
    if (fabs(box.bottom - foot) > FOOT_SLACK * height)
        return NULL;
    if (box_width(box) < STEM_THINNEST * height)
        return NULL; /* the edge of the paper */
    if (height < CAPITAL_LOWEST * usual_height || height > CAPITAL_HIGHEST * usual_height)
        return NULL;
    if (at + 1 < count && line[at + 1].box.left - box.right < height)
        return "I";
    if (at > 0 && box.left - line[at - 1].box.right < height)
        return NULL;
    return "1" OCR_DOUBT;
}

/* The words of a line get one top and one bottom, so that it holds together even if it bends. */
static void put_line(const struct found_word *words, size_t count, double usual_height,
                     struct page *page)
{
    double capital = median(words, count, height_of);
    if (capital < LARGE_PRINT * usual_height)
        capital = usual_height;
    double foot = median(words, count, foot_of);
    if (foot == 0)
        foot = words[0].box.bottom - TAIL_DEPTH * capital;
    for (size_t i = 0; i < count; i++) {
        struct word word = { .box = words[i].box, .scanned = true };
        word.struck = is_struck(page, words[i].box);
        word.text = bare_letter(words, count, i, foot, usual_height);
        if (word.text == NULL && is_litter(&words[i], usual_height))
            continue;
        if (word.text == NULL)
            word.text = arena_printf(&page->arena, "%s%s", words[i].text,
                                     is_doubtful(&words[i]) ? OCR_DOUBT : "");
        word.box.top = foot - BOX_ABOVE * capital;
        word.box.bottom = foot + BOX_BELOW * capital;
        page_add(page, word);
    }
}

void words_put_on(const struct words *words, struct page *page)
{
    double usual_height = median(words->items, words->count, height_of);
    size_t start = 0;
    for (size_t i = 1; i <= words->count; i++) {
        if (i < words->count && words->items[i].line == words->items[start].line)
            continue;
        put_line(words->items + start, i - start, usual_height, page);
        start = i;
    }
}
