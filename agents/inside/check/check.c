#include "agents/inside/check/check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "agents/inside/check/literals.h"
#include "agents/inside/check/units.h"
#include "agents/inside/index/words.h"

enum { LITERAL_WORK = 200000000 }; /* far above what any text but a made-up one takes */

/* One meaning that would bear out one figure. */
struct want {
    struct meaning meaning;
    size_t figure;
};

struct check {
    struct tokens answer;
    struct figure figures[CHECK_FIGURES_MAX];
    size_t count;
    struct want wants[CHECK_FIGURES_MAX * MEANINGS_MAX]; /* sorted */
    size_t want_count;
    size_t bytes_left, work_left;
    bool answer_cut, texts_cut;
};

static int compare_meanings(const struct meaning *one, const struct meaning *other)
{
    const double rounding = 1e-13; /* 1.1 l and 1100 ml differ in their last bits */
    if (one->sense != other->sense)
        return (int)one->sense - (int)other->sense;
    if (one->base != other->base)
        return (int)one->base - (int)other->base;
    if (one->as_written != other->as_written)
        return (int)one->as_written - (int)other->as_written;
    if (fabs(one->value - other->value) <= rounding * fabs(one->value))
        return 0;
    return one->value < other->value ? -1 : 1;
}

static int by_meaning(const void *a, const void *b)
{
    const struct want *one = a;
    const struct want *other = b;
    return compare_meanings(&one->meaning, &other->meaning);
}

static int by_place(const void *a, const void *b)
{
    const struct figure *one = a;
    const struct figure *other = b;
    return (int)one->first - (int)other->first;
}

static struct slice spelling(const struct check *check, const struct figure *figure)
{
    size_t start = token_at(&check->answer, figure->first)->start;
    size_t end = token_at(&check->answer, figure->end - 1)->end;
    return (struct slice){ check->answer.text.ptr + start, end - start };
}

static bool means_the_same(const struct figure *one, const struct figure *other)
{
    if (one->meaning_count != other->meaning_count || one->literal != other->literal)
        return false;
    for (size_t i = 0; i < one->meaning_count; i++)
        if (compare_meanings(&one->meanings[i], &other->meanings[i]) != 0)
            return false;
    return true;
}

static void add_figure(struct check *check, const struct figure *figure)
{
    for (size_t i = 0; i < check->count; i++) {
        const struct figure *known = &check->figures[i];
        if (slice_equal(spelling(check, known), spelling(check, figure)) &&
            (means_the_same(known, figure) || figure->literal == LITERAL_WORDS))
            return;
    }
    if (check->count == CHECK_FIGURES_MAX)
        check->answer_cut = true;
    else
        check->figures[check->count++] = *figure;
}

struct check *check_new(struct slice answer)
{
    struct check *check = xcalloc(1, sizeof *check);
    check->bytes_left = CHECK_TEXTS_MAX;
    check->work_left = LITERAL_WORK;
    check->answer_cut = answer.len > CHECK_ANSWER_MAX;
    check->answer = tokens_of(words_prefix(answer, CHECK_ANSWER_MAX));

    struct figure figure;
    struct scan scan = scan_of(&check->answer, true);
    while (scan_next(&scan, &figure))
        add_figure(check, &figure);
    size_t at = 0;
    size_t until = 0;
    while (quotation_next(&check->answer, &at, &until, &figure))
        add_figure(check, &figure);
    qsort(check->figures, check->count, sizeof figure, by_place);

    for (size_t i = 0; i < check->count; i++)
        for (size_t j = 0; j < check->figures[i].meaning_count; j++)
            check->wants[check->want_count++] = (struct want){ check->figures[i].meanings[j], i };
    qsort(check->wants, check->want_count, sizeof check->wants[0], by_meaning);
    return check;
}

void check_destroy(struct check *check)
{
    tokens_free(&check->answer);
    free(check);
}

size_t check_count(const struct check *check)
{
    return check->count;
}

struct slice check_figure(const struct check *check, size_t index)
{
    return spelling(check, &check->figures[index]);
}

bool check_answer_was_cut(const struct check *check)
{
    return check->answer_cut;
}

bool check_texts_were_cut(const struct check *check)
{
    return check->texts_cut || check->work_left == 0;
}

/* One text, while it is looked through. */
struct search {
    struct text text;
    struct scan scan;
    struct findings *findings;
};

/* A bare 185 bears out £185, unless the text speaks only of dollars, or the number is a house's. */
static bool unit_may_be_meant(const struct search *search, const struct figure *wanted,
                              const struct figure *offered)
{
    if (search->text.role == TEXT_COMMAND)
        return true;
    if (search->text.role == TEXT_NAME || offered->counts_things)
        return false;
    if (offered->in_prose && (wanted->units & units_of_family(FAMILY_MONEY)) != 0)
        return false;
    uint64_t named = search->scan.habits.units;
    if ((named & wanted->units) != 0)
        return true;
    for (enum family family = FAMILY_MONEY; family < FAMILY_OTHER; family++) {
        uint64_t kin = units_of_family(family);
        if ((wanted->units & kin) != 0 && (named & kin) != 0)
            return false;
    }
    return true;
}

/* "18 June" means a year that its text names, or the year when it was written, or the next if that
 * day was past. With nothing to go by, no year is borne out. */
static bool year_may_be_meant(const struct search *search, int year, int day_and_month)
{
    if (year >= YEAR_FIRST && year <= YEAR_LAST && search->scan.habits.years[year - YEAR_FIRST])
        return true;
    const char *date = search->text.date;
    if (strlen(date) < strlen("2026-03-14"))
        return false;
    long written_year = strtol(date, NULL, 10);
    long written_day = strtol(date + 5, NULL, 10) * 100 + strtol(date + 8, NULL, 10);
    return year == written_year || (year == written_year + 1 && day_and_month < written_day);
}

static bool bears_out(const struct search *search, const struct figure *wanted,
                      const struct figure *offered, const struct meaning *meaning)
{
    if (wanted->sign * offered->sign < 0)
        return false;
    /* A debit may be worded with a minus. A lens or a temperature may not gain one. */
    bool is_money = (wanted->units & units_of_family(FAMILY_MONEY)) != 0;
    if (wanted->sign < 0 && offered->sign == 0 && !is_money)
        return false;
    if (meaning->sense == SENSE_UNITLESS)
        return unit_may_be_meant(search, wanted, offered);
    if (meaning->sense == SENSE_YEARLESS)
        return year_may_be_meant(search, wanted->year, (int)meaning->value);
    if (meaning->sense == SENSE_NUMBER && search->text.role == TEXT_NAME)
        return meaning->value >= 1000;
    return true;
}

static void note_found(struct search *search, size_t figure, size_t token)
{
    search->findings->found[figure] = true;
    search->findings->offset[figure] = token_at(search->scan.tokens, token)->start;
}

static size_t first_want(const struct check *check, const struct meaning *meaning)
{
    size_t low = 0;
    size_t high = check->want_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (compare_meanings(&check->wants[middle].meaning, meaning) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void offer(const struct check *check, struct search *search, const struct figure *offered,
                  const struct meaning *meaning)
{
    for (size_t i = first_want(check, meaning); i < check->want_count; i++) {
        const struct want *want = &check->wants[i];
        if (compare_meanings(&want->meaning, meaning) != 0)
            return;
        if (!search->findings->found[want->figure] &&
            bears_out(search, &check->figures[want->figure], offered, meaning))
            note_found(search, want->figure, offered->first);
    }
}

void check_text(struct check *check, struct text text, struct findings *findings)
{
    if (check->count == 0)
        return;
    if (text.bytes.len > check->bytes_left) {
        check->texts_cut = true;
        text.bytes = words_prefix(text.bytes, check->bytes_left);
    }
    check->bytes_left -= text.bytes.len;
    struct tokens tokens = tokens_of(text.bytes);
    struct search search = { text, scan_of(&tokens, false), findings };
    struct figure offered;
    while (scan_next(&search.scan, &offered))
        for (size_t i = 0; i < offered.meaning_count; i++)
            offer(check, &search, &offered, &offered.meanings[i]);
    for (size_t i = 0; i < check->count; i++) {
        const struct figure *wanted = &check->figures[i];
        size_t at;
        if (wanted->literal != LITERAL_NONE && !findings->found[i] &&
            literal_find(&check->answer, wanted, &tokens, &check->work_left, &at))
            note_found(&search, i, at);
    }
    tokens_free(&tokens);
}
