#include "agents/inside/index/alternatives.h"

#include <string.h>

#include "agents/inside/index/spellings.h"

/* A shorter word is in many others by chance, as "rent" is in "Transparent". */
enum { SURE_PART_LETTERS = 6, STEM_LETTERS_MIN = 7 };

static void add(struct buf *out, struct slice words)
{
    buf_printf(out, "\"%.*s\" OR ", (int)words.len, words.ptr);
}

static bool is_all(struct slice text, const char *bytes)
{
    for (size_t i = 0; i < text.len; i++)
        if (strchr(bytes, text.ptr[i]) == NULL)
            return false;
    return text.len > 0;
}

static bool is_digits(struct slice text)
{
    return is_all(text, "0123456789");
}

void alternatives_as_part(struct buf *out, struct slice folded)
{
    if (folded.len < PART_LETTERS_MIN || !is_all(folded, "abcdefghijklmnopqrstuvwxyz"))
        return;
    if (slice_ends(folded, "en") && folded.len >= STEM_LETTERS_MIN + 2) /* a plural */
        folded.len -= 2;
    buf_printf(out, "\"" SPELLINGS_PART_MARK "%.*s\"* OR ", (int)folded.len, folded.ptr);
}

/* "1,204.50" and "1.204,50" are also 1204.50, which a spreadsheet may show as 1204.5. */
static void add_amount(struct buf *out, struct slice words)
{
    struct buf whole = { 0 };
    struct slice group;
    slice_split(&words, ' ', &group);
    buf_append(&whole, group);
    size_t first_len = group.len;
    while (first_len <= 3 && (memchr(words.ptr, ' ', words.len) != NULL || words.len == 3)) {
        slice_split(&words, ' ', &group);
        buf_append(&whole, group);
    }
    bool has_thousands = whole.len > first_len;
    bool is_amount = words.len <= 2 && (!has_thousands || group.len == 3);
    const char *digits = buf_text(&whole);
    if (is_amount && has_thousands)
        buf_printf(out, "\"%s %.*s\" OR ", digits, (int)words.len, words.ptr);
    if (is_amount && words.len == 1)
        buf_printf(out, "\"%s %c0\" OR ", digits, words.ptr[0]);
    if (is_amount && words.len == 2 && words.ptr[1] == '0')
        buf_printf(out, "\"%s %c\" OR ", digits, words.ptr[0]);
    if (is_amount && whole.len > 3 && slice_equal(words, slice_of("00")))
        add(out, buf_slice(&whole));
    buf_free(&whole);
}

static void add_joined(struct buf *out, struct slice words)
{
    struct buf joined = { 0 };
    for (struct slice word; slice_split(&words, ' ', &word);)
        buf_append(&joined, word);
    add(out, buf_slice(&joined));
    buf_free(&joined);
}

static bool has_capital(struct slice run)
{
    for (size_t i = 0; i < run.len; i++)
        if (run.ptr[i] >= 'A' && run.ptr[i] <= 'Z')
            return true;
    return false;
}

static void add_for_words(struct buf *out, struct slice words, struct slice run)
{
    if (words.len > 2 && slice_ends(words, " s")) /* "Anna's" */
        words.len -= 2;
    bool several = memchr(words.ptr, ' ', words.len) != NULL;
    if (several && is_all(words, "0123456789 "))
        add_amount(out, words);
    else if (several)
        add_joined(out, words);
    else if (words.len >= SURE_PART_LETTERS || has_capital(run))
        alternatives_as_part(out, words);
}

void alternatives_of_run(struct buf *out, struct slice run)
{
    struct buf words = { 0 };
    words_fold(&words, run);
    add_for_words(out, slice_trim(slice_of(buf_text(&words))), run);
    buf_truncate(&words, 0);
    if (spellings_without_umlauts(&words, run)) {
        add(out, buf_slice(&words));
        add_for_words(out, slice_trim(buf_slice(&words)), run);
    }
    buf_free(&words);
}

/* A phone number may be kept with or without its country, and abroad it loses its first 0. */
static void add_number(struct buf *out, struct slice number, size_t country_len, bool in_groups)
{
    if (in_groups)
        add(out, number);
    if (!is_digits(number))
        return;
    if (number.ptr[0] == '0' && spellings_is_number(slice_skip(number, 1)))
        add(out, slice_skip(number, 1));
    struct slice at_home = slice_skip(number, country_len);
    if (country_len > 0 && spellings_is_number(at_home)) {
        add(out, at_home);
        buf_printf(out, "\"0%.*s\" OR ", (int)at_home.len, at_home.ptr);
    }
}

/* In "gb29 nwbk 6016" the bank's letters are typed small. */
static bool continues_iban(struct slice number, const struct word *word)
{
    return number.len == 4 && !is_digits(number) && is_digits(slice_skip(number, 2)) &&
           word->folded.len == 4;
}

void alternatives_of_number(struct buf *out, struct slice query, struct slice run)
{
    struct word word = { 0 };
    struct buf number = { 0 };
    struct buf spaced = { 0 };
    struct slice rest = query;
    size_t groups = 0;
    size_t country_len = 0;
    bool holds_run = false;
    while (words_next(&rest, &word)) {
        bool is_group = spellings_is_group(&word) || continues_iban(buf_slice(&number), &word);
        if (strcmp(word.folded.ptr, "iban") == 0)
            is_group = false;
        if (!is_group && word.source.ptr >= run.ptr)
            break;
        if (!is_group) {
            buf_truncate(&number, 0);
            buf_truncate(&spaced, 0);
            groups = 0;
            country_len = 0;
            continue;
        }
        bool after_plus = word.source.ptr > query.ptr && word.source.ptr[-1] == '+';
        if (groups == 0 && after_plus && word.folded.len <= 3)
            country_len = word.folded.len;
        buf_append(&number, buf_slice(&word.folded));
        buf_printf(&spaced, " %s", word.folded.ptr);
        groups++;
        if (word.source.ptr >= run.ptr)
            holds_run = true;
    }
    if (holds_run && spellings_is_number(buf_slice(&number)))
        add_number(out, buf_slice(&number), country_len, groups > 1);
    if (holds_run && groups > 1 && is_digits(buf_slice(&number))) /* as in "1 204,50" */
        add_amount(out, slice_trim(buf_slice(&spaced)));
    buf_free(&spaced);
    buf_free(&number);
    buf_free(&word.folded);
}
