#include "agents/inside/compute/parts.h"

#include <stdlib.h>
#include <string.h>

static struct part *part_named(struct parts *parts, const char *name, struct arena *arena)
{
    for (size_t i = parts->count; i-- > 0;)
        if (strcmp(parts->items[i]->name, name) == 0)
            return parts->items[i];
    struct part *part = arena_alloc(arena, sizeof *part);
    part->name = name;
    ARENA_PUSH(arena, parts->items, parts->count, part);
    return part;
}

struct parts parts_by_file(const struct tallying *tallying)
{
    struct parts parts = { 0 };
    struct part **of_table = arena_alloc(tallying->arena, tallying->ledger->count * sizeof(void *));
    for (size_t i = 0; i < tallying->counted.count; i++) {
        struct entry *entry = tallying->counted.items[i];
        if (of_table[entry->table->number] == NULL)
            of_table[entry->table->number] =
                part_named(&parts, entry->table->name, tallying->arena);
        struct entries *entries = &of_table[entry->table->number]->entries;
        ARENA_PUSH(tallying->arena, entries->items, entries->count, entry);
    }
    return parts;
}

struct parts parts_by_month(const struct tallying *tallying)
{
    struct parts parts = { 0 };
    for (size_t i = 0; i < tallying->counted.count; i++) {
        struct entry *entry = tallying->counted.items[i];
        const char *name =
            entry->day == NO_DAY ? "no date" : month_text(entry->day, tallying->arena);
        struct entries *entries = &part_named(&parts, name, tallying->arena)->entries;
        ARENA_PUSH(tallying->arena, entries->items, entries->count, entry);
    }
    return parts;
}

static int by_size(const void *a, const void *b)
{
    const struct part *one = *(struct part *const *)a;
    const struct part *other = *(struct part *const *)b;
    if (one->size != other->size)
        return one->size > other->size ? -1 : 1;
    return strcmp(one->name, other->name);
}

void sort_largest_first(const struct tallying *tallying, struct parts parts)
{
    for (size_t i = 0; i < parts.count; i++) {
        struct totals totals = totals_of(tallying, parts.items[i]->entries);
        for (size_t j = 0; j < totals.count; j++)
            if (strcmp(totals.of[j].currency, tallying->counted.items[0]->currency) == 0)
                parts.items[i]->size = totals.of[j].forth - totals.of[j].back;
    }
    if (parts.count > 1)
        qsort((void *)parts.items, parts.count, sizeof(struct part *), by_size);
}

struct parts parts_by_payee(const struct tallying *tallying)
{
    struct arena *arena = tallying->arena;
    struct names names = names_of(entry_items(tallying->counted, arena), NAMES_ALL, arena);
    struct parts parts = { 0 };
    for (size_t i = 0; i < names.count; i++) {
        struct part *part = arena_alloc(arena, sizeof *part);
        struct items items = names.items[i]->items;
        part->name = names.items[i]->text;
        /* An item is the first member of its entry. */
        for (size_t j = 0; j < items.count; j++)
            ARENA_PUSH(arena, part->entries.items, part->entries.count,
                       (struct entry *)items.items[j]);
        ARENA_PUSH(arena, parts.items, parts.count, part);
    }
    sort_largest_first(tallying, parts);
    return parts;
}

const char *part_text(const struct tallying *tallying, const struct part *part)
{
    struct totals totals = totals_of(tallying, part->entries);
    return arena_printf(tallying->arena, "%s: %s", part->name, totals_text(tallying, &totals, 1));
}

void put_parts(struct tallying *tallying, const char *title, struct parts parts, size_t most)
{
    struct buf *caveats = &tallying->report.caveats;
    if (parts.count < 2)
        return;
    buf_puts(caveats, title);
    for (size_t i = 0; i < parts.count && i < most; i++)
        buf_printf(caveats, "%s %s", i > 0 ? ";" : "", part_text(tallying, parts.items[i]));
    if (parts.count > most)
        buf_printf(caveats, "; and %zu more", parts.count - most);
    buf_puts(caveats, ".\n");
}
