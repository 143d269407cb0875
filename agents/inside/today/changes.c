#include "agents/inside/today/changes.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "agents/inside/check/check.h"
#include "agents/inside/compute/days.h"
#include "agents/inside/index/words.h"
#include "base/utf8.h"

enum { SUMMARY_BYTES = 300, FIGURES_NAMED = 4, FIGURE_BYTES = 40 };
/* An answer repeats a sentence if it has half of its words, or this many. */
enum { REPEATED_WORDS = 7 };
/* Another site says the same in other words. So its sentence must bring this many new long ones. */
enum { NOVEL_WORDS = 3, LONG_WORD_BYTES = 5 };

/* Sorted, once it is complete. */
struct set {
    const char **items;
    size_t count;
};

/* One of the two answers. */
struct reading {
    const Pb__Message *message;
    const Pb__Grounds *grounds;
    struct set answer_words, source_words, source_sentences;
};

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void set_sort(struct set set)
{
    if (set.count > 0)
        qsort((void *)set.items, set.count, sizeof *set.items, by_text);
}

static bool set_has(struct set set, const char *item)
{
    if (set.count == 0)
        return false;
    return bsearch((const void *)&item, (const void *)set.items, set.count, sizeof *set.items,
                   by_text) != NULL;
}

static bool has_digit(struct slice text)
{
    for (size_t i = 0; i < text.len; i++)
        if (isdigit((unsigned char)text.ptr[i]))
            return true;
    return false;
}

/* Appends its stems. Figures are judged apart, and a page may give the day on which it was read. */
static void add_words(struct set *words, struct slice text, struct arena *arena)
{
    struct word word = { 0 };
    while (words_next(&text, &word)) {
        const char *folded = buf_text(&word.folded);
        if (has_digit(slice_of(folded)) || month_named(folded) > 0 || weekday_named(folded) >= 0)
            continue;
        const char *stem = arena_text(arena, words_stem(slice_of(folded)));
        ARENA_PUSH(arena, words->items, words->count, stem);
    }
    buf_free(&word.folded);
}

static bool ends_sentence(struct slice start, struct slice rest)
{
    if (slice_ends(start, "\n") || slice_ends(start, "。"))
        return true;
    bool has_mark = slice_ends(start, ".") || slice_ends(start, "!") || slice_ends(start, "?");
    return has_mark && slice_starts(rest, " ");
}

/* Takes one off `rest`, and gives its words in their order. */
static struct set take_sentence(struct slice *rest, struct arena *arena)
{
    struct slice sentence = { rest->ptr, 1 };
    while (sentence.len < rest->len && !ends_sentence(sentence, slice_skip(*rest, sentence.len)))
        sentence.len++;
    *rest = slice_skip(*rest, sentence.len);
    struct set words = { 0 };
    add_words(&words, sentence, arena);
    return words;
}

static const char *joined(struct set words, struct arena *arena)
{
    struct buf text = { 0 };
    for (size_t i = 0; i < words.count; i++)
        buf_printf(&text, "%s ", words.items[i]);
    return arena_take(arena, &text);
}

static struct reading reading_of(const Pb__Message *message, struct arena *arena)
{
    struct reading reading = { .message = message, .grounds = message->grounds };
    if (reading.grounds == NULL)
        reading.grounds = codec_new(&pb__grounds__descriptor, arena);
    add_words(&reading.answer_words, slice_of(message->text), arena);
    for (size_t i = 0; i < reading.grounds->n_sources; i++) {
        struct slice rest = slice_of(reading.grounds->sources[i]->text);
        add_words(&reading.source_words, rest, arena);
        while (rest.len > 0) {
            const char *sentence = joined(take_sentence(&rest, arena), arena);
            ARENA_PUSH(arena, reading.source_sentences.items, reading.source_sentences.count,
                       sentence);
        }
    }
    set_sort(reading.answer_words);
    set_sort(reading.source_words);
    set_sort(reading.source_sentences);
    return reading;
}

static bool has_page(const struct reading *reading, const char *path)
{
    for (size_t i = 0; i < reading->grounds->n_sources; i++)
        if (strcmp(reading->grounds->sources[i]->path, path) == 0)
            return true;
    return false;
}

/* In some scripts each character is a word. */
static bool is_long(const char *word)
{
    return strlen(word) >= LONG_WORD_BYTES || !isascii((unsigned char)word[0]);
}

static bool is_news(struct set sentence, bool on_known_page, const struct reading *one,
                    const struct reading *other)
{
    size_t repeated = 0, unsaid = 0, novel = 0;
    for (size_t i = 0; i < sentence.count; i++) {
        const char *word = sentence.items[i];
        if (!set_has(one->answer_words, word))
            continue;
        repeated++;
        if (set_has(other->answer_words, word))
            continue;
        unsaid++;
        if (is_long(word) && !set_has(other->source_words, word))
            novel++;
    }
    if (2 * repeated < sentence.count && repeated < REPEATED_WORDS)
        return false;
    if (on_known_page)
        return unsaid > 0;
    return novel >= NOVEL_WORDS;
}

/* Whether one answer repeats a sentence of its sources that the other's sources lack. */
static bool repeats_a_new_sentence(const struct reading *one, const struct reading *other,
                                   bool only_shared_pages, struct arena *arena)
{
    for (size_t i = 0; i < one->grounds->n_sources; i++) {
        const Pb__Source *source = one->grounds->sources[i];
        bool on_known_page = has_page(other, source->path);
        if (only_shared_pages && !on_known_page)
            continue;
        struct slice rest = slice_of(source->text);
        while (rest.len > 0) {
            struct set sentence = take_sentence(&rest, arena);
            if (set_has(other->source_sentences, joined(sentence, arena)))
                continue;
            if (is_news(sentence, on_known_page, one, other))
                return true;
        }
    }
    return false;
}

static bool shares_few_words(const struct reading *latest, const struct reading *earlier)
{
    size_t shared = 0;
    for (size_t i = 0; i < latest->answer_words.count; i++)
        if (set_has(earlier->answer_words, latest->answer_words.items[i]))
            shared++;
    return 2 * shared < latest->answer_words.count;
}

static void look_in(struct check *check, const char *text, const char *date, struct findings *found)
{
    check_text(check, (struct text){ slice_of(text), TEXT_ORDINARY, date }, found);
}

/* Whether the figure is worth naming: not a quotation, and not an address. */
static bool is_plain_figure(struct slice figure)
{
    if (figure.len > FIGURE_BYTES || !has_digit(figure))
        return false;
    return memmem(figure.ptr, figure.len, "://", strlen("://")) == NULL;
}

/* The figures that one answer took from its sources, and that the other reading lacks. */
static struct string_list figures_only_in(const struct reading *one, const struct reading *other,
                                          bool only_shared_pages, const char *question,
                                          struct arena *arena)
{
    struct check *check = check_new(slice_of(one->message->text));
    int day = day_at(one->message->time);
    const char *date = day_iso_text(day, arena);
    struct findings sourced = { 0 };
    struct findings elsewhere = { 0 };
    for (size_t i = 0; i < one->grounds->n_sources; i++) {
        const Pb__Source *source = one->grounds->sources[i];
        if (!only_shared_pages || has_page(other, source->path))
            look_in(check, source->text, date, &sourced);
    }
    for (size_t i = 0; i < other->grounds->n_sources; i++)
        look_in(check, other->grounds->sources[i]->text, date, &elsewhere);
    look_in(check, other->message->text, date, &elsewhere);
    look_in(check, question, date, &elsewhere);
    for (int near = day - 1; near <= day + 1; near++) /* "As of today, ..." */
        look_in(check, day_text(near, arena), date, &elsewhere);

    bool needs_source = only_shared_pages || one->grounds->n_sources > 0;
    struct string_list figures = { 0 };
    for (size_t i = 0; i < check_count(check) && figures.count < FIGURES_NAMED; i++) {
        struct slice figure = check_figure(check, i);
        if (elsewhere.found[i] || !is_plain_figure(figure))
            continue;
        if (sourced.found[i] || !needs_source)
            ARENA_PUSH(arena, figures.items, figures.count, utf8_repaired(arena, figure));
    }
    check_destroy(check);
    return figures;
}

static Pb__AnswerChange__Kind compare(const Pb__AnswerPair *pair, Pb__AnswerChange *change,
                                      struct arena *arena)
{
    struct reading latest = reading_of(pair->latest, arena);
    struct reading earlier = reading_of(pair->earlier, arena);
    bool has_sources = latest.grounds->n_sources > 0;
    if (!has_sources && earlier.grounds->n_sources > 0)
        return PB__ANSWER_CHANGE__KIND__NO_SOURCES;

    struct string_list added = figures_only_in(&latest, &earlier, false, pair->question, arena);
    struct string_list gone = figures_only_in(&earlier, &latest, true, pair->question, arena);
    change->new_figures = added.items;
    change->n_new_figures = added.count;
    change->gone_figures = gone.items;
    change->n_gone_figures = gone.count;
    if (added.count > 0 || gone.count > 0)
        return PB__ANSWER_CHANGE__KIND__CHANGED;
    if (repeats_a_new_sentence(&latest, &earlier, false, arena))
        return PB__ANSWER_CHANGE__KIND__CHANGED;
    if (repeats_a_new_sentence(&earlier, &latest, true, arena)) /* which has now gone */
        return PB__ANSWER_CHANGE__KIND__CHANGED;
    if (!has_sources && shares_few_words(&latest, &earlier))
        return PB__ANSWER_CHANGE__KIND__CHANGED;
    return PB__ANSWER_CHANGE__KIND__SAME;
}

/* Without the marks of Markdown's emphasis and headings. */
static const char *summary_of(const char *answer, struct arena *arena)
{
    struct slice start = words_prefix(slice_trim(slice_of(answer)), SUMMARY_BYTES);
    struct buf text = { 0 };
    for (size_t i = 0; i < start.len; i++)
        if (start.ptr[i] != '*' && start.ptr[i] != '#')
            buf_putc(&text, start.ptr[i]);
    if (start.len < slice_trim(slice_of(answer)).len)
        buf_puts(&text, "…");
    return arena_take(arena, &text);
}

Pb__AnswerChange *answer_change(const Pb__AnswerPair *pair, struct arena *arena)
{
    Pb__AnswerChange *change = codec_new(&pb__answer_change__descriptor, arena);
    if (pair->latest == NULL)
        return change;
    change->summary = summary_of(pair->latest->text, arena);
    if (pair->earlier == NULL)
        change->kind = PB__ANSWER_CHANGE__KIND__FIRST;
    else
        change->kind = compare(pair, change, arena);
    return change;
}
