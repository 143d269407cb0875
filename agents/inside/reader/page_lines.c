#include "agents/inside/reader/page_lines.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"

enum {
    WORDY_WORDS = 4,    /* a line of prose has this many words... */
    WORDY_HEIGHTS = 11, /* ...or is this many times as long as it is high */
    UNIT_LETTERS = 3,   /* a figure may have this many more letters than digits, for a unit */
    FOOTNOTE_BYTES = 3, /* the longest mark of a footnote */
    SPACES_MIN = 2,     /* fewer do not show what a line's usual space is */
};

/* In heights of a word's box. */
static const double TAIL_DEPTH = 0.22;      /* below the base, for the tail of a g */
static const double LETTER_NARROWEST = 0.4; /* the width of an average letter, at least... */
static const double LETTER_WIDEST = 0.7;    /* ...and at most */
static const double INDENT_MAX = 3;         /* from a bullet or a number to its text */
static const double OVERPRINT_SLACK = 0.06; /* between a word and its second printing */

/* A gap parts two phrases if it is this many times the line's usual space... */
static const double GAP_SPACES = 1.7;
/* ...but never under the first width, and always over the second, in letters. */
static const double GAP_LETTERS_MIN = 1.45;
static const double GAP_LETTERS_MAX = 3.5;

/* How far apart the bases of two words on one line may be, in heights of each. */
static const double STEP_OF_TALLER = 0.42;
static const double STEP_OF_SHORTER = 0.65;
/* A footnote's mark is smaller than this, and may be raised by this, in heights of its line. */
static const double FOOTNOTE_SIZE = 0.8;
static const double FOOTNOTE_RISE = 0.58;
/* A word is in larger print if it is this many times as high. */
static const double LARGER_PRINT = 1.1;
/* Whole lines are never closer than this pitch. */
static const double WHOLE_LINE_PITCH = 0.8;

static double base_of(const struct word *word)
{
    return word->box.bottom - TAIL_DEPTH * box_height(word->box);
}

static int by_base(const void *one, const void *other)
{
    double difference = base_of(one) - base_of(other);
    return (difference > 0) - (difference < 0);
}

static int by_left(const void *one, const void *other)
{
    const struct word *a = one, *b = other;
    return (a->box.left > b->box.left) - (a->box.left < b->box.left);
}

double letter_width(const struct word *word)
{
    double width = box_width(word->box) / (double)utf8_count(slice_of(word->text));
    double height = box_height(word->box);
    return CLAMP(width, LETTER_NARROWEST * height, LETTER_WIDEST * height);
}

bool text_is_figure(const char *text)
{
    size_t digits = 0;
    size_t letters = 0;
    for (const char *at = text; *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar point = g_utf8_get_char(at);
        if (g_unichar_isdigit(point))
            digits++;
        else if (g_unichar_isalpha(point))
            letters++;
    }
    return digits > 0 && letters <= digits + UNIT_LETTERS;
}

bool line_has_figure(const struct line *line)
{
    for (size_t i = 0; i < line->count; i++)
        if (text_is_figure(line->phrases[i].words[0].text))
            return true;
    return false;
}

bool text_starts_small(const char *text)
{
    return g_unichar_islower(g_utf8_get_char(text));
}

struct phrase phrase_of(struct word *words, size_t count)
{
    struct phrase phrase = { words, count, words[0].box };
    for (size_t i = 1; i < count; i++)
        phrase.box = box_union(phrase.box, words[i].box);
    return phrase;
}

bool phrase_is_wordy(const struct phrase *phrase)
{
    size_t words = 0;
    for (size_t i = 0; i < phrase->count; i++)
        if (!text_is_figure(phrase->words[i].text))
            words++;
    if (words >= WORDY_WORDS)
        return true;
    /* German has long words, and Chinese no spaces. */
    return words > 0 && box_width(phrase->box) >= WORDY_HEIGHTS * box_height(phrase->box);
}

/* A justified line may have wide spaces, but then all of them are wide. */
static double usual_space(const struct word *words, size_t count)
{
    double narrowest = INFINITY;
    size_t spaces = 0;
    for (size_t i = 1; i < count; i++) {
        if (!text_starts_small(words[i].text) || text_is_figure(words[i].text))
            continue;
        narrowest = fmin(narrowest, words[i].box.left - words[i - 1].box.right);
        spaces++;
    }
    return spaces >= SPACES_MIN ? narrowest : 0;
}

static bool is_one_of(const char *text, const char *marks)
{
    return utf8_count(slice_of(text)) == 1 && strstr(marks, text) != NULL;
}

bool text_is_bullet(const char *text)
{
    return is_one_of(text, "•◦▪■●○‣➢·");
}

/* A bullet or a tick box goes with its text, and a currency sign with its amount. */
static bool leads_on(const struct word *word, const struct word *next, bool starts_line)
{
    double gap = (next->box.left - word->box.right) / box_height(next->box);
    if (is_one_of(word->text, "$€£¥₹"))
        return text_is_figure(next->text);
    if (gap > INDENT_MAX || text_is_figure(next->text) || next->text[0] == '[')
        return false;
    if (strcmp(word->text, TICKED) == 0 || strcmp(word->text, NOT_TICKED) == 0)
        return true;
    if (text_is_bullet(word->text))
        return true;
    return starts_line && is_one_of(word->text, "-–*o");
}

/* As "2.", "(a)" or "4.1" before a clause. */
static bool is_numbered_item(const struct line *line)
{
    static GRegex *number;
    if (number == NULL)
        number = g_regex_new("^([([]?([0-9]{1,3}|[a-zA-Z]|[ivx]+)[].)]|[0-9]{1,2}(\\.[0-9])+\\.?)$",
                             0, 0, NULL);
    if (line->count != 2 || line->phrases[0].count != 1)
        return false;
    const struct phrase *mark = &line->phrases[0];
    const struct phrase *text = &line->phrases[1];
    if (text->box.left - mark->box.right > INDENT_MAX * line->height ||
        text_is_figure(text->words[0].text))
        return false;
    return g_regex_match(number, mark->words[0].text, 0, NULL);
}

/* Whether `part` is some of the letters of `whole`, drawn again in the same place. */
static bool is_drawn_over(const struct word *part, const struct word *whole)
{
    double slack = OVERPRINT_SLACK * box_height(whole->box);
    if (part->box.left < whole->box.left - slack || part->box.right > whole->box.right + slack)
        return false;
    if (fabs(part->box.bottom - whole->box.bottom) > slack)
        return false;
    const char *wanted = part->text;
    for (const char *at = whole->text; *at != '\0'; at++)
        if (*at == *wanted)
            wanted++;
    return *wanted == '\0';
}

/* Printer drivers draw a page in bands, and a word on the edge of one is drawn twice: once without
 * the letters that do not reach it, so that 1.9 would also read as 19. Gives how many are left. */
static size_t drop_overprints(struct word *words, size_t count)
{
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        if (is_drawn_over(&words[i], &words[kept - 1]))
            continue;
        if (is_drawn_over(&words[kept - 1], &words[i]))
            kept--;
        words[kept] = words[i];
        kept++;
    }
    return kept;
}

static const struct word *longest_of(const struct word *words, size_t count)
{
    const struct word *longest = words;
    for (size_t i = 1; i < count; i++)
        if (strlen(words[i].text) > strlen(longest->text))
            longest = &words[i];
    return longest;
}

static bool are_far_apart(const struct word *before, const struct word *word, double space)
{
    double letter = fmax(letter_width(before), letter_width(word));
    double wide = CLAMP(GAP_SPACES * space, GAP_LETTERS_MIN * letter, GAP_LETTERS_MAX * letter);
    return word->box.left - before->box.right > wide;
}

static struct line line_of(const struct sheet *sheet, struct word *words, size_t count)
{
    qsort(words, count, sizeof *words, by_left);
    count = drop_overprints(words, count);
    const struct word *longest = longest_of(words, count);
    struct line line = { .box = phrase_of(words, count).box,
                         .base = base_of(longest),
                         .height = box_height(longest->box) };
    double space = usual_space(words, count);
    size_t start = 0;
    for (size_t i = 1; i < count; i++) {
        const struct word *before = &words[i - 1];
        bool apart = are_far_apart(before, &words[i], space);
        bool stands_alone = start == i - 1;
        if (apart && stands_alone && leads_on(before, &words[i], start == 0))
            apart = false;
        if (apart || rule_parts(sheet, &line, before->box.right, words[i].box.left)) {
            ARENA_PUSH(sheet->arena, line.phrases, line.count, phrase_of(words + start, i - start));
            start = i;
        }
    }
    ARENA_PUSH(sheet->arena, line.phrases, line.count, phrase_of(words + start, count - start));
    if (is_numbered_item(&line) && !rule_parts(sheet, &line, line.box.left, line.box.right)) {
        line.phrases[0] = phrase_of(words, count);
        line.count = 1;
    }
    return line;
}

static bool share_a_line(const struct word *upper, const struct word *lower)
{
    double taller = fmax(box_height(upper->box), box_height(lower->box));
    double shorter = fmin(box_height(upper->box), box_height(lower->box));
    double step = base_of(lower) - base_of(upper);
    bool is_small = box_height(upper->box) < FOOTNOTE_SIZE * taller;
    if (is_small && strlen(upper->text) <= FOOTNOTE_BYTES)
        return step <= fmin(FOOTNOTE_RISE * taller, shorter);
    return step <= fmin(STEP_OF_TALLER * taller, STEP_OF_SHORTER * shorter);
}

struct lines lines_of(const struct sheet *sheet, struct word *words, size_t count)
{
    struct lines lines = { 0 };
    if (count > 0)
        qsort(words, count, sizeof *words, by_base);
    for (size_t start = 0; start < count;) {
        const struct word *tallest = &words[start];
        size_t end = start + 1;
        for (; end < count && share_a_line(tallest, &words[end]); end++)
            if (box_height(words[end].box) > LARGER_PRINT * box_height(tallest->box))
                tallest = &words[end];
        struct line line = line_of(sheet, words + start, end - start);
        ARENA_PUSH(sheet->arena, lines.items, lines.count, line);
        start = end;
    }
    return lines;
}

struct lines lines_part(struct lines lines, size_t from, size_t until)
{
    return (struct lines){ lines.items + from, until - from };
}

struct lines lines_between(const struct sheet *sheet, struct lines lines, double left, double right)
{
    struct word *words = NULL;
    size_t count = 0;
    for (size_t i = 0; i < lines.count; i++) {
        for (size_t j = 0; j < lines.items[i].count; j++) {
            const struct phrase *phrase = &lines.items[i].phrases[j];
            if (phrase->box.left < left || phrase->box.left >= right)
                continue;
            for (size_t k = 0; k < phrase->count; k++)
                ARENA_PUSH(sheet->arena, words, count, phrase->words[k]);
        }
    }
    return lines_of(sheet, words, count);
}

double lines_pitch(struct lines lines, size_t at)
{
    const struct line *upper = &lines.items[at - 1];
    const struct line *lower = &lines.items[at];
    double height = (upper->height + lower->height) / 2;
    return (lower->base - upper->base) / height;
}

bool lines_interleave(struct lines lines, size_t at)
{
    return lines_pitch(lines, at) < WHOLE_LINE_PITCH;
}

bool lines_zigzag(struct lines lines, size_t at)
{
    if (at == 0 || !lines_interleave(lines, at))
        return false;
    return -box_overlap_across(lines.items[at - 1].box, lines.items[at].box) >
           lines.items[at].height;
}
