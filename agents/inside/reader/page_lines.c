#include "agents/inside/reader/page_lines.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"

enum { WORDY_WORDS = 4, WORDY_HEIGHTS = 11 };

static double base_of(const struct word *word)
{
    return word->box.bottom - 0.22 * box_height(word->box); /* the rest is for tails, as of a g */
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
    return CLAMP(width, 0.4 * height, 0.7 * height);
}

bool text_is_figure(const char *text)
{
    size_t digits = 0;
    size_t letters = 0;
    for (const char *at = text; *at != '\0'; at = g_utf8_next_char(at)) {
        digits += g_unichar_isdigit(g_utf8_get_char(at)) != 0;
        letters += g_unichar_isalpha(g_utf8_get_char(at)) != 0;
    }
    return digits > 0 && letters <= digits + 3;
}

bool text_starts_small(const char *text)
{
    return g_unichar_islower(g_utf8_get_char(text));
}

bool rule_parts(const struct sheet *sheet, const struct line *line, double left, double right)
{
    double middle = line->base - 0.3 * line->height;
    for (size_t i = 0; i < sheet->down_count; i++) {
        struct box rule = sheet->down[i];
        if (rule.top < middle && rule.bottom > middle && rule.right >= left && rule.left <= right)
            return true;
    }
    return false;
}

double rule_between(const struct sheet *sheet, const struct line *upper, const struct line *lower,
                    struct box span)
{
    double covered = 0;
    for (size_t i = 0; i < sheet->across_count; i++) {
        struct box rule = sheet->across[i];
        if (rule.bottom > upper->base + 0.08 * upper->height &&
            rule.top < lower->base - 0.55 * lower->height)
            covered += fmax(box_overlap_across(rule, span), 0);
    }
    return fmin(covered / fmax(box_width(span), 1), 1);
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
        words += !text_is_figure(phrase->words[i].text);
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
    return spaces >= 2 ? narrowest : 0;
}

static bool is_one_of(const char *text, const char *marks)
{
    return utf8_count(slice_of(text)) == 1 && strstr(marks, text) != NULL;
}

/* A bullet or a tick box goes with its text, and a currency sign with its amount. */
static bool leads_on(const struct word *word, const struct word *next, bool starts_line)
{
    double gap = (next->box.left - word->box.right) / box_height(next->box);
    if (is_one_of(word->text, "$€£¥₹"))
        return text_is_figure(next->text);
    if (gap > 3 || text_is_figure(next->text) || next->text[0] == '[')
        return false;
    if (strcmp(word->text, TICKED) == 0 || strcmp(word->text, NOT_TICKED) == 0)
        return true;
    return is_one_of(word->text, "•◦▪■●○‣➢·") || (starts_line && is_one_of(word->text, "-–*o"));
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
    if (text->box.left - mark->box.right > 3 * line->height || text_is_figure(text->words[0].text))
        return false;
    return g_regex_match(number, mark->words[0].text, 0, NULL);
}

/* Whether `part` is some of the letters of `whole`, drawn again in the same place. */
static bool is_drawn_over(const struct word *part, const struct word *whole)
{
    double slack = 0.06 * box_height(whole->box);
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

static struct line line_of(const struct sheet *sheet, struct word *words, size_t count)
{
    qsort(words, count, sizeof *words, by_left);
    count = drop_overprints(words, count);
    const struct word *longest = words;
    for (size_t i = 1; i < count; i++)
        if (strlen(words[i].text) > strlen(longest->text))
            longest = &words[i];
    struct line line = { .box = phrase_of(words, count).box,
                         .base = base_of(longest),
                         .height = box_height(longest->box) };
    double space = usual_space(words, count);
    size_t start = 0;
    for (size_t i = 1; i < count; i++) {
        const struct word *before = &words[i - 1];
        double letter = fmax(letter_width(before), letter_width(&words[i]));
        double wide = CLAMP(1.7 * space, 1.45 * letter, 3.5 * letter);
        bool apart = words[i].box.left - before->box.right > wide;
        if (apart && start == i - 1 && leads_on(before, &words[i], start == 0))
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
    bool is_raised = strlen(upper->text) <= 3 && box_height(upper->box) < 0.8 * taller;
    if (is_raised)
        return step <= fmin(0.58 * taller, shorter); /* the mark of a footnote */
    return step <= fmin(0.42 * taller, 0.65 * shorter);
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
            if (box_height(words[end].box) > 1.1 * box_height(tallest->box))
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
    return 2 * (lower->base - upper->base) / (upper->height + lower->height);
}

bool letter_runs_leftward(uint32_t point)
{
    bool hebrew_to_arabic = point >= 0x590 && point < 0x900;
    bool their_shapes = point >= 0xFB1D && point < 0xFF00;
    return hebrew_to_arabic || their_shapes;
}

/* 1 for a word in a script that runs from right to left, -1 in another, and 0 with no letters. */
static int leftward(const struct word *word)
{
    for (const char *at = word->text; *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        if (!g_unichar_isalpha(letter))
            continue;
        return letter_runs_leftward(letter) ? 1 : -1;
    }
    return 0;
}

static void reverse(const struct word **words, size_t from, size_t until)
{
    for (; from + 1 < until; from++, until--) {
        const struct word *first = words[from];
        words[from] = words[until - 1];
        words[until - 1] = first;
    }
}

/* A run of words in the other direction, such as a name in Latin letters, keeps its own order. */
static void put_in_reading_order(const struct word **words, size_t count)
{
    int lean = 0;
    for (size_t i = 0; i < count; i++)
        lean += leftward(words[i]);
    if (lean > 0)
        reverse(words, 0, count);
    int other_way = lean > 0 ? -1 : 1;
    for (size_t start = 0; start < count; start++) {
        size_t end = start;
        while (end < count && leftward(words[end]) == other_way)
            end++;
        reverse(words, start, end);
        start = end;
    }
}

void phrase_write(const struct phrase *phrase, struct buf *out)
{
    const struct word **words = (const struct word **)xcalloc(phrase->count, sizeof(void *));
    for (size_t i = 0; i < phrase->count; i++)
        words[i] = &phrase->words[i];
    put_in_reading_order(words, phrase->count);
    for (size_t i = 0; i < phrase->count; i++) {
        if (out->len > 0 && out->ptr[out->len - 1] != '\n')
            buf_putc(out, ' ');
        if (words[i]->struck && (i == 0 || !words[i - 1]->struck))
            buf_puts(out, "[struck out: ");
        buf_puts(out, words[i]->text);
        if (words[i]->struck && (i + 1 == phrase->count || !words[i + 1]->struck))
            buf_putc(out, ']');
    }
    free((void *)words);
}
