#include "agents/inside/compute/overlap.h"

#include <stdlib.h>
#include <string.h>

/* So many rows in common are no accident, even if the two files word them differently. */
enum { SHARED_ROWS_MIN = 3 };

enum verdict { NOT_COMPARED, SAME_ACCOUNT, OTHER_ACCOUNT };

static int compare_payments(const struct entry *one, const struct entry *other)
{
    if (one->day != other->day)
        return one->day < other->day ? -1 : 1;
    if (llabs(one->value) != llabs(other->value))
        return llabs(one->value) < llabs(other->value) ? -1 : 1;
    if (one->value != other->value)
        return one->value < other->value ? -1 : 1;
    return 0;
}

static int by_payment(const void *a, const void *b)
{
    const struct entry *one = *(struct entry *const *)a;
    const struct entry *other = *(struct entry *const *)b;
    int order = compare_payments(one, other);
    if (order != 0)
        return order;
    if (one->table != other->table)
        return one->table->number < other->table->number ? -1 : 1;
    return one->row.line < other->row.line ? -1 : 1;
}

static void sort_entries(struct entries entries)
{
    if (entries.count > 1)
        qsort((void *)entries.items, entries.count, sizeof(struct entry *), by_payment);
}

/* Rows with no date are compared only if the files have no days to compare. */
static bool falls_within(const struct entry *entry, struct period days)
{
    if (entry->day == NO_DAY)
        return days.first == NO_DAY;
    return period_holds(days, entry->day);
}

/* The caller frees the items. */
static struct entries entries_within(const struct table *table, struct period days)
{
    struct entries entries = { .items = xcalloc(table->count + 1, sizeof(struct entry *)) };
    for (size_t i = 0; i < table->count; i++) {
        struct entry *entry = &table->entries[i];
        if (entry->state != ENTRY_READ || !falls_within(entry, days))
            continue;
        entries.items[entries.count] = entry;
        entries.count++;
    }
    sort_entries(entries);
    return entries;
}

/* Whether, on the days that both cover, most rows of the shorter are in the other too. */
static bool same_account(const struct table *one, const struct table *other)
{
    struct period days = one->covers;
    if (other->covers.first > days.first)
        days.first = other->covers.first;
    if (other->covers.last < days.last)
        days.last = other->covers.last;
    struct entries ours = entries_within(one, days);
    struct entries theirs = entries_within(other, days);
    size_t shared = 0;
    size_t same_words = 0;
    for (size_t i = 0, j = 0; i < ours.count && j < theirs.count;) {
        int order = compare_payments(ours.items[i], theirs.items[j]);
        if (order < 0) {
            i++;
        } else if (order > 0) {
            j++;
        } else {
            shared++;
            if (strcmp(ours.items[i]->item.words, theirs.items[j]->item.words) == 0)
                same_words++;
            i++;
            j++;
        }
    }
    size_t shorter = ours.count < theirs.count ? ours.count : theirs.count;
    free((void *)ours.items);
    free((void *)theirs.items);
    bool over_two_thirds = shared * 3 > shorter * 2;
    return over_two_thirds && (shared >= SHARED_ROWS_MIN || same_words == shared);
}

struct comparing {
    size_t tables;
    uint8_t *verdicts; /* for each pair of them */
    size_t copies, look_alikes;
};

static bool copies_table(struct comparing *comparing, const struct table *one,
                         const struct table *other)
{
    uint8_t *verdict = &comparing->verdicts[one->number * comparing->tables + other->number];
    if (*verdict == NOT_COMPARED)
        *verdict = same_account(one, other) ? SAME_ACCOUNT : OTHER_ACCOUNT;
    return *verdict == SAME_ACCOUNT;
}

/* `kept` have the same date and amount as a run of entries from `table`. Gives how many of that
 * run are copies: two equal coffees in one export are both real, and both are in the other. */
static size_t copies_among(struct comparing *comparing, struct entries kept,
                           const struct table *table)
{
    size_t copies = 0;
    for (size_t i = 0; i < kept.count; i++) {
        const struct table *earlier = kept.items[i]->table;
        if (earlier != table && copies_table(comparing, earlier, table))
            copies++;
    }
    return copies;
}

void overlap_remove(const struct ledger *ledger, struct entries *entries, struct buf *caveats)
{
    struct comparing comparing = { .tables = ledger->count };
    comparing.verdicts = xcalloc(ledger->count * ledger->count + 1, 1);
    sort_entries(*entries);
    size_t kept = 0;
    size_t first_equal = 0; /* among those kept, of the same date and amount as this entry */
    size_t to_drop = 0;
    const struct entry *previous = NULL;
    for (size_t i = 0; i < entries->count; i++) {
        struct entry *entry = entries->items[i];
        if (previous == NULL || compare_payments(previous, entry) != 0) {
            first_equal = kept;
            to_drop = 0;
        } else if (previous->table != entry->table && entry->state == ENTRY_READ) {
            struct entries equal = { entries->items + first_equal, kept - first_equal };
            to_drop = copies_among(&comparing, equal, entry->table);
            if (to_drop == 0)
                comparing.look_alikes++;
        }
        previous = entry;
        if (to_drop > 0) {
            to_drop--;
            comparing.copies++;
        } else {
            entries->items[kept] = entry;
            kept++;
        }
    }
    entries->count = kept;
    free(comparing.verdicts);
    if (comparing.copies > 0)
        buf_printf(caveats,
                   "Rows that are in more than one file were counted once (%zu left out).\n",
                   comparing.copies);
    if (comparing.look_alikes > 0)
        buf_printf(caveats,
                   "Rows with the same date and amount as one in another file were counted too, as "
                   "the files seem to be of different accounts (%zu of them).\n",
                   comparing.look_alikes);
}
