#include "airlock/inside/scan/letters.h"

#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"

/* A shorter entry would turn up backwards or in ROT13 by chance. */
enum { DISGUISED_LETTERS_MIN = 6 };

bool letter_is_unspaced(int32_t letter)
{
    return (letter >= 0x0E00 && letter <= 0x0EFF) || (letter >= 0x3040 && letter <= 0xD7A3);
}

struct span letters_origin(const struct letter *first, size_t count)
{
    return span_joined(first->origin, first[count - 1].origin);
}

static void add_view(struct letters *letters, uint8_t number)
{
    const struct view *view = &letters->views[number];
    int32_t before = 0;
    for (struct slice rest = buf_slice(&view->text); rest.len > 0;) {
        struct slice character = rest;
        int32_t folded = letter_folded(utf8_next(&rest));
        character.len -= rest.len;
        bool starts = before == 0 || (before <= '9') != (folded <= '9') ||
                      letter_is_unspaced(before) || letter_is_unspaced(folded);
        if (folded != 0)
            letters->at[letters->count++] =
                (struct letter){ folded, view_origin(view, character), number, starts };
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

/* How many letters from `first` make the longest entry; it must end where a word does. */
static size_t listed_length(const struct letter *first, const struct never_send_list *list,
                            struct buf *folded)
{
    size_t longest = 0;
    buf_truncate(folded, 0);
    for (size_t count = 1; count <= NEVER_SEND_LETTERS && first[count - 1].folded != 0; count++) {
        uint8_t hash[NEVER_SEND_HASH];
        utf8_put(folded, first[count - 1].folded);
        if (!first[count].starts && count < NEVER_SEND_LETTERS)
            continue;
        never_send_hash(list, buf_slice(folded), hash);
        if (bsearch(hash, list->entries, 2 * list->count, sizeof hash, hash_order) != NULL)
            longest = count;
    }
    return longest;
}

void flag_never_send(struct scan *scan, struct letters *letters, struct never_send_list *list)
{
    if (list->count == 0)
        return;
    qsort(list->entries, 2 * list->count, NEVER_SEND_HASH, hash_order); /* as one row of hashes */
    letters_need(letters);
    struct buf folded = { 0 };
    for (const struct letter *at = letters->at; at < letters->at + letters->count; at++) {
        size_t count = at->starts ? listed_length(at, list, &folded) : 0;
        if (count >= (at->view < VIEWS_READABLE ? 1 : DISGUISED_LETTERS_MIN))
            scan_flag(scan, PB__FINDING__KIND__NEVER_SEND, letters_origin(at, count), "",
                      letters->views[at->view].disguise);
    }
    buf_free(&folded);
}
