/* A page's letters made into words, each with the way that it runs and whether it is struck out. */
#include <math.h>
#include <string.h>

#include "agents/inside/reader/drawn.h"
#include "agents/inside/reader/page_lines.h"
#include "agents/inside/reader/pdf_fonts.h"
#include "agents/inside/reader/pdf_letters.h"

enum { UPRIGHT, RUNS_DOWN, UPSIDE_DOWN, RUNS_UP, TURNS_UNKNOWN = -1 }; /* a word's `turns` */

enum {
    STRUCK_PART_MIN = 3, /* letters, where only a part of a word is struck out */
    STRUCK_PART_MAX = 24,
    SCRIPTS_WITHOUT_BARS = 0x590, /* from Hebrew on, a script may have a bar along its words */
};

/* In heights of a letter. */
static const double LETTER_GAP_MAX = 0.15;  /* within a word */
static const double DIGIT_NARROWEST = 0.4;  /* that has room at its sides for a stroke */
static const double RAISED_BY = 0.25;       /* a power is raised by more than this... */
static const double RAISED_SIZE_MAX = 1.05; /* ...and is no larger than this */
/* A smaller digit, beside the size that the page is drawn for, has too few pixels to judge. */
static const double DIGIT_SIZE_MIN = 0.85;
/* How far beside a closed digit a stroke must reach, in pixels. */
static const double STROKE_OVERHANG = 0.5;
/* A line runs up or down if it goes this many times as far that way as across. */
static const double STEEP = 1.5;

struct harvest {
    struct pdf_page *self;
    struct fonts fonts;
    struct font **font_of_word;
    size_t word_count;
};

static struct box box_around(const struct letter *letters, size_t count)
{
    struct box box = letters[0].box;
    for (size_t i = 1; i < count; i++)
        box = box_union(box, letters[i].box);
    return box;
}

static bool is_struck(const struct bitmap *bitmap, const struct letter *letters, size_t count,
                      int turns)
{
    size_t plain = 0;
    for (size_t i = 0; i < count; i++)
        if (g_unichar_isalnum(letters[i].point) && letters[i].point < SCRIPTS_WITHOUT_BARS)
            plain++;
    if (bitmap->grey == NULL || plain == 0)
        return false;
    return drawn_stroke(bitmap, box_around(letters, count), turns % 2 != 0);
}

/* Some digits have nothing like a bar in the middle. The others have none that reaches their
 * edges, but for a 4, which cannot be told from one that is struck out. */
static bool is_struck_digit(const struct bitmap *bitmap, const struct letter *digit)
{
    struct box box = digit->box;
    double height = box_height(box);
    if (!g_unichar_isdigit(digit->point) || digit->point == '4' ||
        height < DIGIT_SIZE_MIN * PDF_LETTER)
        return false;
    if (box_width(box) < DIGIT_NARROWEST * height)
        return false; /* it may have no room at its sides */
    bool is_open = digit->point <= '3' || digit->point == '7';
    if (!is_open) {
        box.left -= STROKE_OVERHANG;
        box.right += STROKE_OVERHANG;
    }
    return drawn_bar(bitmap, box);
}

/* Raised figures are marked, or 10 to the 9th would read as 109. */
static bool starts_raised(const struct letter *before, const struct letter *letter)
{
    bool is_sign = letter->point == '-' || letter->point == U'−' || letter->point == '+';
    if (!g_unichar_isdigit(before->point) || !(is_sign || g_unichar_isdigit(letter->point)))
        return false;
    return letter->box.bottom < before->box.bottom - RAISED_BY * box_height(before->box) &&
           box_height(letter->box) < RAISED_SIZE_MAX * box_height(before->box);
}

static void add_word(struct harvest *harvest, const struct letter *letters, size_t count, int turns,
                     bool struck)
{
    struct page *page = &harvest->self->page;
    struct word word = { .box = box_around(letters, count), .turns = turns, .struck = struck };
    word.typewritten = strstr(letters[0].font->name, "Courier") != NULL;
    struct buf text = { 0 };
    const struct letter *tallest = letters;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && turns == UPRIGHT && starts_raised(&letters[i - 1], &letters[i]))
            buf_putc(&text, '^');
        font_put_letter(&text, &letters[i]);
        if (box_height(letters[i].box) > box_height(tallest->box))
            tallest = &letters[i];
    }
    if (turns == UPRIGHT) {
        word.box.top = tallest->box.top;
        word.box.bottom = tallest->box.bottom;
    }
    word.text = arena_text(&page->arena, slice_trim(buf_slice(&text)));
    buf_free(&text);
    if (letters_are_leader(letters, count))
        word.text = "...";
    if (word.text[0] == '\0' || !isfinite(box_width(word.box) + box_height(word.box)))
        return;
    font_weigh_word(letters, count);
    page_add(page, word);
    ARENA_PUSH(&page->arena, harvest->font_of_word, harvest->word_count, letters[0].font);
}

/* An old price may be struck out with the new one straight after it, so a word may be two. */
static void add_struck_or_not(struct harvest *harvest, const struct letter *letters, size_t count,
                              int turns)
{
    const struct bitmap *bitmap = &harvest->self->bitmap;
    if (count > 1 && is_struck(bitmap, letters, count, turns)) {
        add_word(harvest, letters, count, turns, true);
        return;
    }
    for (size_t part = MIN(count - 1, STRUCK_PART_MAX); part >= STRUCK_PART_MIN; part--) {
        size_t rest = count - part;
        if (is_struck(bitmap, letters, part, turns)) {
            add_word(harvest, letters, part, turns, true);
            add_word(harvest, letters + part, rest, turns, false);
            return;
        }
        if (is_struck(bitmap, letters + rest, part, turns)) {
            add_word(harvest, letters, rest, turns, false);
            add_word(harvest, letters + rest, part, turns, true);
            return;
        }
    }
    /* One letter may have a bar of its own, as an H has. It counts only among struck words. */
    const struct page *page = &harvest->self->page;
    bool struck = false;
    if (count < STRUCK_PART_MIN && page->word_count > 0) {
        const struct word *before = &page->words[page->word_count - 1];
        if (before->struck) {
            struct box both = box_union(before->box, box_around(letters, count));
            struck = drawn_stroke(bitmap, both, turns % 2 != 0);
        }
    }
    if (count == 1 && turns == UPRIGHT && bitmap->grey != NULL)
        struck |= is_struck_digit(bitmap, letters);
    add_word(harvest, letters, count, turns, struck);
}

static bool is_space(gunichar point)
{
    /* In a font with no map, a tab or another control character may stand for a letter. */
    enum { LAST_CONTROL = 0x9F };
    if (point > LAST_CONTROL)
        return g_unichar_isspace(point);
    return point == ' ' || point == '\n';
}

/* Poppler puts no space between two cells of a table. */
static bool are_one_word(const struct letter *before, const struct letter *letter)
{
    if (is_space(before->point) || is_space(letter->point))
        return false;
    struct box one = before->box;
    struct box other = letter->box;
    double across = -box_overlap_across(one, other);
    double down = fmax(one.top, other.top) - fmin(one.bottom, other.bottom);
    double size = fmax(fmax(box_height(one), box_width(one)), box_height(other));
    return fmax(across, down) <= LETTER_GAP_MAX * size;
}

/* The way that the letters follow one another, which one letter alone does not show. */
static int turns_of(const struct letter *letters, size_t count)
{
    double right = 0;
    double down = 0;
    for (size_t i = 1; i < count; i++) {
        if (!are_one_word(&letters[i - 1], &letters[i]))
            continue;
        right += letters[i].box.left - letters[i - 1].box.left;
        down += letters[i].box.bottom - letters[i - 1].box.bottom;
    }
    if (right == 0 && down == 0)
        return TURNS_UNKNOWN;
    if (fabs(down) > STEEP * fabs(right))
        return down > 0 ? RUNS_DOWN : RUNS_UP;
    return right < 0 ? UPSIDE_DOWN : UPRIGHT;
}

static void reverse_letters(struct letter *letters, size_t from, size_t until)
{
    for (; from + 1 < until; from++, until--) {
        struct letter first = letters[from];
        letters[from] = letters[until - 1];
        letters[until - 1] = first;
    }
}

/* Signs belong to the run, as in 12.50, unless they would start it or end the word. */
static size_t end_of_ascii_run(const struct letter *letters, size_t start, size_t count)
{
    size_t end = start;
    for (; end < count && letters[end].point <= ASCII_LAST; end++) {
        bool is_within = end > start && end + 1 < count;
        if (!is_within && !g_unichar_isalnum(letters[end].point))
            break;
    }
    return end;
}

/* A word of Hebrew or Arabic is turned round, but not the digits or Latin letters in it. */
static void put_in_reading_order(struct letter *letters, size_t count)
{
    bool leftward = false;
    for (size_t i = 0; i < count; i++)
        leftward |= letter_runs_leftward(letters[i].point);
    if (!leftward)
        return;
    reverse_letters(letters, 0, count);
    for (size_t start = 0; start < count; start++) {
        size_t end = end_of_ascii_run(letters, start, count);
        reverse_letters(letters, start, end);
        start = end;
    }
}

static void add_line(struct harvest *harvest, struct letter *letters, size_t count, int usual_turns)
{
    int turns = turns_of(letters, count);
    if (turns == TURNS_UNKNOWN)
        turns = usual_turns;
    size_t start = 0;
    for (size_t i = 1; i <= count; i++) {
        if (i < count && are_one_word(&letters[i - 1], &letters[i]))
            continue;
        put_in_reading_order(letters + start, i - start);
        if (!is_space(letters[start].point))
            add_struck_or_not(harvest, letters + start, i - start, turns);
        start = i;
    }
}

void pdf_take_words(struct pdf_page *self)
{
    struct harvest harvest = { .self = self };
    size_t count;
    struct letter *letters = pdf_letters_of(self, &harvest.fonts, &count);
    int usual_turns = turns_of(letters, count);
    if (usual_turns == TURNS_UNKNOWN)
        usual_turns = UPRIGHT;
    size_t start = 0;
    for (size_t i = 0; i <= count; i++) {
        if (i < count && letters[i].point != '\n')
            continue;
        add_line(&harvest, letters + start, i - start, usual_turns);
        start = i + 1;
    }
    free(letters);
    for (size_t i = 0; i < harvest.word_count; i++) {
        if (!font_may_be_garbled(harvest.font_of_word[i]))
            continue;
        self->surely_garbled |= font_is_surely_garbled(harvest.font_of_word[i]);
        page_add(&self->garbled, self->page.words[i]);
        self->page.words[i].text = NULL;
    }
    page_sweep(&self->page);
}
