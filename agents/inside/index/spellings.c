#include "agents/inside/index/spellings.h"

#include <string.h>

enum { JOINED_BYTES_MAX = 40, GAP_BYTES_MAX = 4, TAIL_LETTERS = 12, FIRST_PART_LETTERS = 3 };
/* From these lengths a word may be a compound. A German noun has a capital, and few others do. */
enum { NOUN_LETTERS_MIN = 8, COMPOUND_LETTERS_MIN = 11 };

/* clang-format off */
static const struct {
    const char *letter, *spelled;
} umlauts[] = {
    { "ä", "ae" }, { "Ä", "ae" }, { "ö", "oe" }, { "Ö", "oe" }, { "ü", "ue" }, { "Ü", "ue" },
    { "å", "aa" }, { "Å", "aa" }, { "ø", "oe" }, { "Ø", "oe" },
    { "\xCC\x88", "e" }, { "\xCC\x8A", "a" }, /* the dots and the ring, as a Mac stores them */
};
/* clang-format on */

static const char *const joiners[] = { "-", "'", ".", "&", "’", "´", "`", "‐", "‑" };
static const char *const thousands_marks[] = {
    ",", ".", "'", "’", " ", "\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x89"
};
static const char *const group_marks[] = {
    " ", "-", ".", "/", "(", ")", "\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x89", "‐", "‑", "–"
};

static size_t count_between(struct slice text, char first, char last)
{
    size_t count = 0;
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] >= first && text.ptr[i] <= last)
            count++;
    return count;
}

static bool is_digits(struct slice text)
{
    return count_between(text, '0', '9') == text.len;
}

/* The length of the mark that `gap` starts with, or 0. */
static size_t mark_length(struct slice gap, const char *const *marks, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (slice_starts(gap, marks[i]))
            return strlen(marks[i]);
    return 0;
}

static bool is_one_of(struct slice gap, const char *const *marks, size_t count)
{
    return gap.len > 0 && mark_length(gap, marks, count) == gap.len;
}

static void add(struct spellings *spellings, struct slice spelling)
{
    buf_append(&spellings->found, spelling);
    buf_putc(&spellings->found, ' ');
}

static void add_joined(struct spellings *spellings, struct slice gap, struct slice word)
{
    struct buf *joined = &spellings->joined;
    bool goes_on = joined->len > 0 && !slice_equal(gap, slice_of(" ")) &&
                   is_one_of(gap, joiners, COUNT(joiners));
    /* 4.20 is not 420. */
    if (goes_on && is_digits(word) && is_digits(slice_skip(buf_slice(joined), joined->len - 1)))
        goes_on = slice_equal(gap, slice_of("-")) && !is_digits(buf_slice(joined));
    if (!goes_on || joined->len + word.len > JOINED_BYTES_MAX)
        buf_truncate(joined, 0);
    buf_append(joined, word);
    bool is_possessive = slice_equal(word, slice_of("s")) && !slice_equal(gap, slice_of("."));
    if (joined->len > word.len && !is_possessive)
        add(spellings, buf_slice(joined));
}

/* It stands where the last group does, so the cents follow it as they would in "1204.50". */
static void add_thousands(struct spellings *spellings, struct slice gap, struct slice word)
{
    struct buf *digits = &spellings->thousands;
    bool is_group = word.len <= 3 && is_digits(word);
    bool is_lakh = word.len == 2 && slice_equal(gap, slice_of(",")); /* as in India's 1,20,450 */
    bool goes_on = digits->len > 0 && digits->len < NUMBER_BYTES_MAX &&
                   (word.len == 3 || is_lakh) &&
                   is_one_of(gap, thousands_marks, COUNT(thousands_marks));
    if (!is_group || !goes_on)
        buf_truncate(digits, 0);
    if (!is_group)
        return;
    if (slice_equal(gap, slice_of(" ")))
        spellings->after_space = digits->len;
    else if (digits->len == 0)
        spellings->after_space = 0;
    buf_append(digits, word);
    if (digits->len == word.len || word.len != 3)
        return;
    add(spellings, buf_slice(digits));
    /* In "March 3 1,204" or "2 150,000" the space may part two numbers. */
    if (spellings->after_space > 0 && digits->len - spellings->after_space > word.len)
        add(spellings, slice_skip(buf_slice(digits), spellings->after_space));
}

bool spellings_is_group(const struct word *word)
{
    if (count_between(buf_slice(&word->folded), '0', '9') > 0)
        return true;
    /* The bank's letters in an IBAN. */
    return word->source.len <= 4 && count_between(word->source, 'A', 'Z') == word->source.len;
}

bool spellings_is_number(struct slice joined)
{
    size_t digits = count_between(joined, '0', '9');
    if (digits == joined.len)
        return digits >= 7 && digits <= NUMBER_BYTES_MAX;
    return digits >= 2 && joined.len >= 5 && joined.len <= NUMBER_BYTES_MAX;
}

static bool parts_groups(struct slice gap)
{
    if (gap.len == 0 || gap.len > GAP_BYTES_MAX)
        return false;
    while (gap.len > 0) {
        size_t len = mark_length(gap, group_marks, COUNT(group_marks));
        if (len == 0)
            return false;
        gap = slice_skip(gap, len);
    }
    return true;
}

/* Other figures may stand before and after a number, so several stretches of groups are kept. */
static void add_number(struct spellings *spellings, struct slice gap, const struct word *word)
{
    struct buf *number = &spellings->number;
    bool is_group = spellings_is_group(word);
    bool opens_iban = word->source.len == 4 && count_between(word->source, 'A', 'Z') == 2 &&
                      is_digits(slice_skip(word->source, 2));
    if (!is_group || !parts_groups(gap) || number->len > 2 * NUMBER_BYTES_MAX)
        spellings->groups = 0;
    if (!is_group)
        return;
    if (spellings->groups == 0)
        buf_truncate(number, 0);
    /* Where a number plainly begins, it takes the place of the last start that was noted. */
    bool begins = opens_iban || slice_ends(gap, "(");
    if (spellings->groups < NUMBER_STARTS)
        spellings->starts[spellings->groups] = number->len;
    else if (begins)
        spellings->starts[NUMBER_STARTS - 1] = number->len;
    size_t own_start = number->len;
    buf_append(number, buf_slice(&word->folded));
    spellings->groups++;
    for (size_t i = 0; i < spellings->groups && i < NUMBER_STARTS; i++) {
        struct slice stretch = slice_skip(buf_slice(number), spellings->starts[i]);
        if (spellings->starts[i] < own_start && spellings_is_number(stretch))
            add(spellings, stretch);
    }
}

bool spellings_without_umlauts(struct buf *out, struct slice text)
{
    struct buf spelled = { 0 };
    bool changed = false;
    while (text.len > 0) {
        size_t i = (uint8_t)text.ptr[0] < 0x80 ? COUNT(umlauts) : 0;
        while (i < COUNT(umlauts) && !slice_starts(text, umlauts[i].letter))
            i++;
        if (i < COUNT(umlauts)) {
            buf_puts(&spelled, umlauts[i].spelled);
            text = slice_skip(text, strlen(umlauts[i].letter));
            changed = true;
        } else {
            buf_putc(&spelled, text.ptr[0]);
            text = slice_skip(text, 1);
        }
    }
    if (changed)
        words_fold(out, buf_slice(&spelled));
    buf_free(&spelled);
    return changed;
}

void spellings_put_tail(struct buf *out, struct slice folded)
{
    char *room = buf_reserve(out, TAIL_LETTERS);
    size_t len = 0;
    for (; len < folded.len && len < TAIL_LETTERS; len++)
        room[len] = (char)(folded.ptr[len] - 'a' + 'A');
    buf_commit(out, len);
}

static void add_tails(struct spellings *spellings, struct slice folded, bool has_capital)
{
    size_t shortest = has_capital ? NOUN_LETTERS_MIN : COMPOUND_LETTERS_MIN;
    if (folded.len < shortest || count_between(folded, 'a', 'z') < folded.len)
        return;
    for (size_t at = 0; at + PART_LETTERS_MIN <= folded.len; at++) {
        if (at > 0 && at < FIRST_PART_LETTERS)
            continue;
        spellings_put_tail(&spellings->found, slice_skip(folded, at));
        buf_putc(&spellings->found, ' ');
    }
}

void spellings_next(struct spellings *spellings, const struct word *word)
{
    struct slice folded = buf_slice(&word->folded);
    struct slice gap = slice_of("");
    if (spellings->end_of_last != NULL)
        gap = (struct slice){ spellings->end_of_last,
                              (size_t)(word->source.ptr - spellings->end_of_last) };
    spellings->end_of_last = word->source.ptr + word->source.len;
    buf_truncate(&spellings->found, 0);
    add_joined(spellings, gap, folded);
    add_thousands(spellings, gap, folded);
    add_number(spellings, gap, word);
    bool has_capital = word->source.ptr[0] < 'a' || word->source.ptr[0] > 'z';
    add_tails(spellings, folded, has_capital);
    if (count_between(word->source, '0', 'z') == word->source.len) /* ASCII */
        return;
    struct buf spelled = { 0 };
    if (spellings_without_umlauts(&spelled, word->source)) {
        add(spellings, slice_trim(buf_slice(&spelled)));
        add_tails(spellings, slice_trim(buf_slice(&spelled)), has_capital);
    }
    buf_free(&spelled);
}

void spellings_free(struct spellings *spellings)
{
    buf_free(&spellings->found);
    buf_free(&spellings->joined);
    buf_free(&spellings->thousands);
    buf_free(&spellings->number);
}
