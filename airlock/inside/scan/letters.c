#include "airlock/inside/scan/letters.h"

#include <stdlib.h>
#include <string.h>

#include "airlock/inside/scan/rules.h"
#include "base/utf8.h"

/* A shorter entry would turn up backwards or in ROT13 by chance. */
enum { DISGUISED_LETTERS_MIN = 6 };

struct span letters_origin(const struct letter *first, size_t count)
{
    return span_joined(first->origin, first[count - 1].origin);
}

/* Between the A and the 4 of "A4", too. Where a script has no spaces, any letter may start one. */
static bool starts_word(int32_t before, int32_t letter)
{
    if (before == 0)
        return true;
    if (letter_is_digit(before) != letter_is_digit(letter))
        return true;
    return letter_is_unspaced(before) || letter_is_unspaced(letter);
}

static void add_view(struct letters *letters, uint8_t number)
{
    const struct view *view = &letters->views[number];
    int32_t before = 0;
    for (struct slice rest = buf_slice(&view->text); rest.len > 0;) {
        struct slice character = rest;
        int32_t folded = letter_folded(utf8_next(&rest));
        character.len -= rest.len;
        if (folded != 0)
            letters->at[letters->count++] =
                (struct letter){ .folded = folded,
                                 .origin = view_origin(view, character),
                                 .view = number,
                                 .starts = starts_word(before, folded) };
        before = folded;
    }
    letters->at[letters->count++] = (struct letter){ .starts = true };
}

void letters_need(struct letters *letters)
{
    if (letters->at != NULL)
        return;
    views_add_unreadable(letters->views);
    size_t most = VIEW_COUNT;
    for (size_t i = 0; i < VIEW_COUNT; i++)
        most += letters->views[i].text.len;
    letters->at = xcalloc(most, sizeof(struct letter));
    for (size_t i = 0; i < VIEW_COUNT; i++)
        add_view(letters, (uint8_t)i);
}

static int hash_order(const void *a, const void *b)
{
    return memcmp(a, b, NEVER_SEND_HASH);
}

static bool is_listed(const struct never_send_list *list, const struct buf *folded)
{
    uint8_t hash[NEVER_SEND_HASH];
    never_send_hash(list, buf_slice(folded), hash);
    return bsearch(hash, list->entries, 2 * list->count, sizeof hash, hash_order) != NULL;
}

/* How many letters from `first` make the longest entry; it must end where a word does. */
static size_t listed_length(const struct letter *first, const struct never_send_list *list,
                            struct buf *folded)
{
    size_t longest = 0;
    buf_truncate(folded, 0);
    for (size_t count = 1; count <= NEVER_SEND_LETTERS && first[count - 1].folded != 0; count++) {
        utf8_put(folded, first[count - 1].folded);
        bool can_end = first[count].starts || count == NEVER_SEND_LETTERS;
        if (can_end && is_listed(list, folded))
            longest = count;
    }
    return longest;
}

/* The same for a first name or a surname. It is one word, or else "Ina" would be found in "in a".
 */
static size_t name_length(const struct letter *first, const struct never_send_list *list,
                          struct buf *folded)
{
    buf_truncate(folded, 0);
    buf_puts(folded, NEVER_SEND_NAME_MARK);
    for (size_t count = 1; count <= NEVER_SEND_LETTERS && first[count - 1].folded != 0; count++) {
        utf8_put(folded, first[count - 1].folded);
        if (!first[count].starts)
            continue;
        if (is_listed(list, folded))
            return count;
        if (!letter_is_unspaced(first[count].folded))
            break;
    }
    return 0;
}

static bool is_long_enough(const struct letter *first, size_t count)
{
    if (first->view < VIEWS_READABLE)
        return count > 0;
    return count >= DISGUISED_LETTERS_MIN;
}

static void flag_entry_at(struct scan *scan, const struct letter *first, const char *disguise,
                          const struct never_send_list *list, struct buf *folded)
{
    size_t count = listed_length(first, list, folded);
    if (is_long_enough(first, count))
        scan_flag(scan, PB__FINDING__KIND__NEVER_SEND, letters_origin(first, count), "", disguise);

    count = name_length(first, list, folded);
    if (!is_long_enough(first, count))
        return;
    struct span span = letters_origin(first, count);
    struct slice word = { scan->text.ptr + span.start, span.end - span.start };
    if (is_used_as_name(scan, word))
        scan_flag(scan, PB__FINDING__KIND__NEVER_SEND, span, "", disguise);
}

static void flag_entries(struct scan *scan, struct letters *letters,
                         const struct never_send_list *list)
{
    letters_need(letters);
    struct buf folded = { 0 };
    for (const struct letter *at = letters->at; at < letters->at + letters->count; at++)
        if (at->starts)
            flag_entry_at(scan, at, letters->views[at->view].disguise, list, &folded);
    buf_free(&folded);
}

/* The list has each entry as it was typed and as it is normalized, so in its US spelling too. */
static void flag_respelled_entries(struct scan *scan, struct view *respelled,
                                   const struct never_send_list *list)
{
    struct letters letters = { .views = respelled };
    letters.at = xcalloc(respelled->text.len + 1, sizeof(struct letter));
    add_view(&letters, 0);
    flag_entries(scan, &letters, list);
    free(letters.at);
}

void flag_never_send(struct scan *scan, struct letters *letters, struct view *respelled,
                     struct never_send_list *list)
{
    if (list->count == 0)
        return;
    qsort(list->entries, 2 * list->count, NEVER_SEND_HASH, hash_order); /* as one row of hashes */
    flag_entries(scan, letters, list);
    flag_respelled_entries(scan, respelled, list);
}
