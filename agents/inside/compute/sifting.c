#include "agents/inside/compute/sifting.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char refund_words[] = "refund*|return|returned|reversal|erstattung*|ruckerstattung|"
                                   "gutschrift|retoure|storno|remboursement|avoir|devolucion";

int64_t entry_size(const struct tallying *tallying, const struct entry *entry)
{
    return entry->table->directed ? tallying->sign * entry->value : entry->value;
}

/* With a payee, the rows show which way the money went: "What did Wrekin pay Tom?" */
static void settle_direction(struct tallying *tallying, struct entries chosen)
{
    double out = 0;
    double in = 0;
    for (size_t i = 0; i < chosen.count; i++) {
        const struct entry *entry = chosen.items[i];
        if (entry->state != ENTRY_READ || !entry->table->directed)
            continue;
        tallying->directed = true;
        if (entry->value > 0)
            out += (double)entry->value;
        else
            in -= (double)entry->value;
    }
    enum direction direction = tallying->query->direction;
    if (direction == EITHER_WAY)
        direction = tallying->has_subject && in > out ? MONEY_IN : MONEY_OUT;
    tallying->sign = direction == MONEY_IN ? -1 : 1;
    tallying->nets = tallying->has_subject && direction == MONEY_OUT && in <= out;
}

static bool within_limits(const struct query *query, const struct entry *entry)
{
    int64_t size = llabs(entry->value);
    return size >= query->at_least && (query->at_most == 0 || size <= query->at_most);
}

static bool starts_alike(const char *one, const char *other)
{
    size_t len = strlen(one) < strlen(other) ? strlen(one) : strlen(other);
    return len > 0 && strncasecmp(one, other, len) == 0;
}

/* Money from a payee that was paid is a refund. A CASH DEPOSIT is none, to a CASH MACHINE. */
static bool is_refund(struct tallying *tallying, const struct entry *entry)
{
    struct arena *arena = tallying->arena;
    if (!tallying->nets)
        return false;
    if (folded_has(entry->item.words, refund_words))
        return true;
    if (tallying->paid.items == NULL) {
        struct items all = tallying->ledger->items;
        struct items paid = { 0 };
        for (size_t i = 0; i < all.count; i++)
            if (all.items[i]->chosen && ((const struct entry *)all.items[i])->value > 0)
                ARENA_PUSH(arena, paid.items, paid.count, all.items[i]);
        tallying->paid = names_of(paid, NAMES_ALL, arena);
    }
    const char *name = name_tidy(entry->item.name, arena);
    for (size_t i = 0; i < tallying->paid.count; i++)
        if (starts_alike(tallying->paid.items[i]->text, name))
            return true;
    return false;
}

void sift_entries(struct tallying *tallying, struct entries chosen)
{
    struct arena *arena = tallying->arena;
    struct buf *caveats = &tallying->report.caveats;
    settle_direction(tallying, chosen);
    for (size_t i = 0; i < tallying->ledger->count; i++)
        tallying->ledger->tables[i]->gave_rows = false;
    size_t voided = 0;
    size_t with_fees = 0;
    size_t other_way = 0;
    for (size_t i = 0; i < chosen.count; i++) {
        struct entry *entry = chosen.items[i];
        const struct table *table = entry->table;
        bool undated = entry->day == NO_DAY && tallying->query->periods.count > 0;
        bool backwards = table->directed && entry_size(tallying, entry) < 0;
        /* A list with no signs is of spending, unless it was named. */
        if (!table->directed && table->is_money && tallying->sign < 0 && !tallying->has_subject &&
            tallying->ledger->whole == NULL)
            backwards = true;
        bool is_wanted = entry->state == ENTRY_READ && within_limits(tallying->query, entry);
        if (entry->way_unknown && is_wanted && !undated)
            ARENA_PUSH(arena, tallying->unsure.items, tallying->unsure.count, entry);
        if (entry->state == ENTRY_VOID) {
            voided++;
        } else if (entry->state == ENTRY_UNREAD || undated) {
            bool has_figures = table->layout.amount != NO_COLUMN || !table->is_money;
            if (has_figures || tallying->has_subject)
                ARENA_PUSH(arena, tallying->unread.items, tallying->unread.count, entry);
        } else if (backwards && !is_refund(tallying, entry)) {
            other_way++;
        } else if (within_limits(tallying->query, entry)) {
            ARENA_PUSH(arena, tallying->counted.items, tallying->counted.count, entry);
            entry->table->gave_rows = true;
            with_fees += entry->has_fee;
            if (entry_size(tallying, entry) >= 0 || tallying->latest == NULL)
                tallying->latest = entry;
            if (table->decimals > tallying->decimals)
                tallying->decimals = table->decimals;
        }
    }
    if (voided > 0)
        buf_printf(caveats, "Not counted: %s marked as declined or cancelled.\n",
                   counted(voided, "row", arena));
    if (other_way > 0 && tallying->has_subject)
        buf_printf(caveats, "Not counted: %s of money %s.\n", counted(other_way, "row", arena),
                   tallying->sign > 0 ? "coming in" : "going out");
    if (with_fees > 0)
        buf_printf(caveats, "Not counted: the fees in a column of their own, on %s.\n",
                   counted(with_fees, "row", arena));
}

struct items entry_items(struct entries entries, struct arena *arena)
{
    struct items items = { 0 };
    for (size_t i = 0; i < entries.count; i++)
        ARENA_PUSH(arena, items.items, items.count, &entries.items[i]->item);
    return items;
}
