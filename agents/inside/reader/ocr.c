#include "agents/inside/reader/ocr.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "agents/inside/reader/child.h"
#include "agents/inside/reader/drawn.h"
#include "agents/inside/reader/flatten.h"
#include "agents/inside/reader/glance.h"
#include "agents/inside/reader/ocr_words.h"
#include "agents/inside/reader/quick.h"
#include "base/process.h"

enum { LANGUAGES_MAX = 3, PROSE_WORDS_PER_LINE = 8, GLANCE_SECONDS = 15, RETRY_WORDS_MAX = 300 };

/* "deu+eng": those installed, since a household installs the ones that it needs. Each costs time,
 * so past a few only English is used. Empty if there is no tesseract. */
static const char *languages(void)
{
    static struct buf joined;
    static bool asked;
    if (asked)
        return buf_text(&joined);
    asked = true;
    struct buf list = { 0 };
    size_t count = 0;
    const char *argv[] = { "tesseract", "--list-langs", NULL };
    int nothing = child_input(slice_of(""));
    int status = child_run(&(struct child){ argv, nothing, MIB, 30 }, &list, NULL);
    close(nothing);
    struct slice rest = buf_slice(&list), name;
    if (status == 0 && slice_split(&rest, '\n', &name)) { /* the first line is a heading */
        while (slice_split(&rest, '\n', &name)) {
            if (name.len == 0 || word_in(name, "osd equ"))
                continue;
            if (count > 0)
                buf_putc(&joined, '+');
            buf_append(&joined, name);
            count++;
        }
    }
    if (count > LANGUAGES_MAX) {
        buf_truncate(&joined, 0);
        buf_puts(&joined, "eng");
    }
    buf_free(&list);
    return buf_text(&joined);
}

static struct {
    bool forbidden, put_off;
} this_file;

void ocr_begin_file(bool allowed)
{
    this_file.forbidden = !allowed;
    this_file.put_off = false;
}

bool ocr_is_allowed(void)
{
    return !this_file.forbidden;
}

bool ocr_was_put_off(void)
{
    return this_file.put_off;
}

bool ocr_ready(struct result *result)
{
    struct arena arena = { 0 };
    bool installed = program_find("tesseract", &arena) != NULL;
    arena_free(&arena);
    if (installed && this_file.forbidden) {
        this_file.put_off = true;
        return give_up(result, NOT_READ_YET, "");
    }
    if (!installed || languages()[0] == '\0')
        return give_up(result, NEEDS_TESSERACT, "");
    return true;
}

static int run_on(struct slice picture, const char *const *argv, size_t output_max, int seconds,
                  struct buf *output)
{
    struct child child = { argv, child_input(picture), output_max, seconds };
    int status = child_run(&child, output, NULL);
    close(child.input);
    return status;
}

bool ocr_may_find_words(struct slice picture)
{
    struct arena arena = { 0 };
    struct buf output = { 0 };
    const char *argv[] = { reader_path("glance", &arena), NULL };
    int status = run_on(picture, argv, KIB, GLANCE_SECONDS, &output);
    buf_free(&output);
    arena_free(&arena);
    return status != GLANCE_NO_WRITING;
}

/* One page that is being read. */
struct sitting {
    struct scan *scan;
    struct bitmap bitmap;
    struct ticks ticks;
    int status; /* of the first program that failed */
};

static void flatten(struct sitting *sitting, struct slice picture)
{
    struct scan *scan = sitting->scan;
    struct arena *arena = &scan->page.arena;
    const char *argv[] = { reader_path("flatten", arena), arena_printf(arena, "%d", scan->number),
                           scan->as_it_lies ? "--as-it-lies" : NULL, NULL };
    struct buf pgm = { 0 };
    sitting->status = run_on(picture, argv, 8 * (size_t)FLATTEN_PIXELS_MAX, seconds_left(), &pgm);
    scan->more_pages = sitting->status == FLATTEN_MORE_PAGES;
    if (scan->more_pages)
        sitting->status = 0;
    if (sitting->status == 0 && !bitmap_parse(&sitting->bitmap, &pgm))
        sitting->status = 1;
    scan->page.width = (double)sitting->bitmap.width;
    scan->page.height = (double)sitting->bitmap.height;
    buf_free(&pgm);
}

/* Rules and tick boxes would be read as letters. */
static void take_drawings(struct sitting *sitting)
{
    struct page *page = &sitting->scan->page;
    bool has_square_letters = strstr(languages(), "chi") != NULL ||
                              strstr(languages(), "jpn") != NULL ||
                              strstr(languages(), "kor") != NULL;
    if (!has_square_letters)
        sitting->ticks = drawn_ticks(&sitting->bitmap, FLATTEN_LETTER, 1, &page->arena);
    for (size_t i = 0; i < sitting->ticks.count; i++)
        bitmap_whiten(&sitting->bitmap, sitting->ticks.items[i].box, FLATTEN_LETTER / 4.0);
    drawn_take_rules(&sitting->bitmap, FLATTEN_LETTER, page);
}

/* Sauvola's threshold, which is method 2, keeps grey print that stands beside black. */
static struct words recognize(struct sitting *sitting, const char *layout)
{
    const char *argv[] = { "tesseract",
                           "stdin",
                           "stdout",
                           "-l",
                           languages(),
                           "--psm",
                           layout,
                           "--dpi",
                           "300",
                           "-c",
                           "thresholding_method=2",
                           "tsv",
                           NULL };
    struct words words = { 0 };
    struct buf pgm = { 0 };
    struct buf table = { 0 };
    if (sitting->status != 0)
        return words;
    bitmap_write(&sitting->bitmap, &pgm);
    sitting->status = run_on(buf_slice(&pgm), argv, READING_TEXT_MAX, seconds_left(), &table);
    for (struct slice rest = buf_slice(&table), line; slice_split(&rest, '\n', &line);)
        words_add(&words, line, &sitting->scan->page.arena);
    buf_free(&pgm);
    buf_free(&table);
    return words;
}

/* Turns the picture, and all that has been found in it. */
static void turn_back(struct sitting *sitting, struct words *words, int turns)
{
    struct page *page = &sitting->scan->page;
    for (size_t i = 0; i < words->count; i++)
        words->items[i].box = box_upright(words->items[i].box, turns, page);
    for (size_t i = 0; i < page->rule_count; i++)
        page->rules[i] = box_upright(page->rules[i], turns, page);
    for (size_t i = 0; i < sitting->ticks.count; i++)
        sitting->ticks.items[i].box = box_upright(sitting->ticks.items[i].box, turns, page);
    bitmap_turn_back(&sitting->bitmap, turns);
    page->width = (double)sitting->bitmap.width;
    page->height = (double)sitting->bitmap.height;
}

/* How many of the words tesseract must be sure of: for a good reading, and for any writing at all.
 * Writing also has a few sure letters. */
static const double MOSTLY_SURE_SHARE = 0.6;
static const double WRITING_SURE_SHARE = 0.25;
enum { WRITING_LETTERS_MIN = 4 };
/* In prose, fewer of the words than this have digits. */
static const double PROSE_DIGITS_SHARE = 0.1;
/* Reading by rows keeps a table together, so it wins if it finds this much of what the other does.
 */
static const double ROWS_SHARE = 0.9;

static bool is_mostly_sure(const struct words *words)
{
    return share(words->sure, words->count) > MOSTLY_SURE_SHARE;
}

/* Tesseract tells which way is up only from many letters. With few, each way is tried. */
static void try_other_ways_up(struct sitting *sitting, struct words *best)
{
    int best_turns = 0;
    int turns = 0;
    while (turns < 3 && !is_mostly_sure(best)) {
        turn_back(sitting, &(struct words){ 0 }, 1);
        turns++;
        struct words words = recognize(sitting, "6");
        if (is_mostly_sure(&words) && words.sure_letters > best->sure_letters) {
            *best = words;
            best_turns = turns;
        }
    }
    turn_back(sitting, &(struct words){ 0 }, (4 + best_turns - turns) % 4);
}

/* Layout analysis turns a page upright and follows columns, but it may miss a lone figure. So what
 * has short lines or many figures is read again row by row, and each try fills the other's gaps. */
static struct words read_words(struct sitting *sitting)
{
    bool may_turn = !sitting->scan->as_it_lies;
    struct arena *arena = &sitting->scan->page.arena;
    struct words analysed = recognize(sitting, may_turn ? "1" : "3");
    if (may_turn)
        turn_back(sitting, &analysed, words_turns(&analysed));
    bool is_prose = analysed.count > analysed.line_count * PROSE_WORDS_PER_LINE &&
                    share(analysed.with_digits, analysed.count) < PROSE_DIGITS_SHARE;
    if (is_prose)
        return analysed;
    struct words by_rows = recognize(sitting, "6");
    bool rows_are_better =
        (double)by_rows.sure_letters >= ROWS_SHARE * (double)analysed.sure_letters;
    struct words best = rows_are_better ? by_rows : analysed;
    words_complete(&best, rows_are_better ? &analysed : &by_rows, arena);
    if (may_turn && best.count > 1 && best.count < RETRY_WORDS_MAX)
        try_other_ways_up(sitting, &best);
    return best;
}

bool ocr_scan(struct slice picture, struct scan *scan, struct result *result)
{
    if (!ocr_ready(result))
        return false;
    struct sitting sitting = { .scan = scan };
    flatten(&sitting, picture);
    if (sitting.status == 0) {
        take_drawings(&sitting);
        struct words words = read_words(&sitting);
        scan->mostly_sure = is_mostly_sure(&words);
        /* Leaves and brickwork give a few doubtful letters. */
        if (words.sure_letters >= WRITING_LETTERS_MIN &&
            share(words.sure, words.count) >= WRITING_SURE_SHARE) {
            words_put_on(&words, &scan->page);
            for (size_t i = 0; i < sitting.ticks.count; i++)
                page_add_tick(&scan->page, sitting.ticks.items[i].box,
                              sitting.ticks.items[i].ticked);
        }
    }
    free(sitting.bitmap.grey);
    if (sitting.status < 0)
        return give_up(result, TOO_LARGE, "reading it took too long");
    if (sitting.status != 0)
        return give_up(result, DAMAGED, "the picture could not be opened");
    return true;
}
