#include "agents/inside/compute/totals.h"

#include <stdlib.h>
#include <string.h>

static void add_to(struct totals *totals, const struct tallying *tallying,
                   const struct entry *entry)
{
    size_t at = 0;
    while (at < totals->count && strcmp(totals->of[at].currency, entry->currency) != 0)
        at++;
    if (at == CURRENCIES_MAX) {
        totals->too_large = true;
        return;
    }
    struct sums *sums = &totals->of[at];
    if (at == totals->count) {
        totals->count++;
        sums->currency = entry->currency;
    }
    int64_t size = entry_size(tallying, entry);
    bool refund = size < 0 && entry->table->is_money;
    if (refund) {
        if (!amount_add(&sums->back, -size))
            totals->too_large = true;
        sums->back_count++;
        return;
    }
    if (!amount_add(&sums->forth, size))
        totals->too_large = true;
    sums->count++;
    if (sums->smallest == NULL || size < entry_size(tallying, sums->smallest))
        sums->smallest = entry;
    if (sums->largest == NULL || size > entry_size(tallying, sums->largest))
        sums->largest = entry;
}

struct totals totals_of(const struct tallying *tallying, struct entries entries)
{
    struct totals totals = { 0 };
    for (size_t i = 0; i < entries.count; i++)
        add_to(&totals, tallying, entries.items[i]);
    return totals;
}

const char *figure_text(const struct tallying *tallying, int64_t value, const char *currency)
{
    return amount_text(value, tallying->decimals, currency, tallying->arena);
}

int64_t share_of(int64_t total, int64_t parts)
{
    int64_t hundredth = AMOUNT_ONE / 100;
    int64_t share = llabs(total) / parts;
    int64_t hundredths = (share + hundredth / 2) / hundredth;
    int64_t rounded = hundredths * hundredth;
    return total < 0 ? -rounded : rounded;
}

const char *totals_text(const struct tallying *tallying, const struct totals *totals, int64_t parts)
{
    struct buf text = { 0 };
    for (size_t i = 0; i < totals->count; i++) {
        int64_t net = totals->of[i].forth - totals->of[i].back;
        if (parts > 1)
            net = share_of(net, parts);
        if (i > 0)
            buf_puts(&text, " and ");
        buf_puts(&text, figure_text(tallying, net, totals->of[i].currency));
    }
    return arena_take(tallying->arena, &text);
}
