/* Builds a draft's final text and its price. Each line has one author, the person or the assistant,
 * and each author has a bill of their own: only the assistant's can hide a leak. */
#include "airlock/release.h"

#include <stdlib.h>
#include <string.h>

#include "airlock/alphabet/alphabet.h"
#include "airlock/brief.h"
#include "airlock/pricing.h"

enum author { BY_ASSISTANT, BY_PERSON, AUTHORS };

static enum author author_of(const Pb__Detail *detail)
{
    return detail->by_person ? BY_PERSON : BY_ASSISTANT;
}

static void add_lines(Pb__Draft *draft, struct slice text, enum author author, struct arena *arena)
{
    struct slice part;
    while (slice_split(&text, '\n', &part)) {
        Pb__DraftLine *line = codec_new(&pb__draft_line__descriptor, arena);
        line->text = arena_text(arena, part);
        line->by_person = author == BY_PERSON;
        ARENA_PUSH(arena, draft->lines, draft->n_lines, line);
    }
}

static bool add_prose(const struct meter *meter, Pb__Draft *draft, const char *untrusted_text,
                      enum author author, uint64_t cost[static AUTHORS], struct arena *arena,
                      struct error *err)
{
    struct slice text = slice_of(untrusted_text);
    bool is_typed = author == BY_PERSON || draft->typed;
    if (is_typed && !alphabet_check_typed(text, err))
        return false;
    if (!is_typed && !alphabet_check(text, err))
        return false;
    cost[author] += meter_prose(meter, text);
    add_lines(draft, text, author, arena);
    return true;
}

static int detail_order(const void *left, const void *right)
{
    const Pb__Detail *a = *(Pb__Detail *const *)left;
    const Pb__Detail *b = *(Pb__Detail *const *)right;
    if (a->kind != b->kind)
        return (int)a->kind - (int)b->kind;
    return strcmp(a->value, b->value);
}

/* Writes the details of one kind by one author. */
static bool add_kind(const struct meter *meter, Pb__Draft *draft, size_t kind, enum author author,
                     struct arena *arena)
{
    const char *label = brief_kinds[kind].list_label;
    struct buf text = { 0 };
    uint64_t priced_elsewhere = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < draft->n_details; i++) {
        const Pb__Detail *detail = draft->details[i];
        if ((size_t)detail->kind != kind || author_of(detail) != author)
            continue;
        if (label != NULL)
            buf_puts(&text, text.len == 0 ? label : ", ");
        else if (text.len > 0)
            buf_putc(&text, '\n');
        ok = brief_read(meter, detail, &priced_elsewhere, &text);
    }
    add_lines(draft, buf_slice(&text), author, arena);
    buf_free(&text);
    return ok;
}

/* The assistant could hide bits in the order of the details, or by repeating one. */
static bool sort_details(Pb__Draft *draft)
{
    if (draft->n_details > 1)
        qsort((void *)draft->details, draft->n_details, sizeof(Pb__Detail *), detail_order);
    for (size_t i = 1; i < draft->n_details; i++)
        if (detail_order((void *)&draft->details[i - 1], (void *)&draft->details[i]) == 0)
            return false;
    return true;
}

static bool assistant_picked(const Pb__Draft *draft)
{
    for (size_t i = 0; i < draft->n_details; i++)
        if (author_of(draft->details[i]) == BY_ASSISTANT)
            return true;
    return false;
}

static bool add_details(struct prices prices, Pb__Draft *draft, uint64_t cost[static AUTHORS],
                        struct arena *arena)
{
    if (draft->n_details > BRIEF_DETAILS_MAX || !sort_details(draft))
        return false;
    if (!pricing_add(prices.meter, prices.known, draft, true, &cost[BY_PERSON]))
        return false;
    /* On the first rung the assistant has no choice, not even that of picking nothing. */
    if (draft->level == PB__LEVEL__WORDS) {
        if (assistant_picked(draft))
            return false;
    } else if (!pricing_add(prices.meter, prices.known, draft, false, &cost[BY_ASSISTANT])) {
        return false;
    }
    for (size_t kind = 0; kind < BRIEF_KINDS; kind++) {
        if (!add_kind(prices.meter, draft, kind, BY_ASSISTANT, arena))
            return false;
        if (!add_kind(prices.meter, draft, kind, BY_PERSON, arena))
            return false;
    }
    return true;
}

static const char *joined_lines(const Pb__Draft *draft, struct arena *arena)
{
    struct buf text = { 0 };
    for (size_t i = 0; i < draft->n_lines; i++) {
        if (i > 0)
            buf_putc(&text, '\n');
        buf_puts(&text, draft->lines[i]->text);
    }
    return arena_take(arena, &text);
}

static bool add_brief(struct prices prices, Pb__Draft *draft, uint64_t cost[static AUTHORS],
                      struct arena *arena, struct error *err)
{
    enum author asker = draft->suggested ? BY_ASSISTANT : BY_PERSON;
    if (!add_prose(prices.meter, draft, draft->request, asker, cost, arena, err))
        return false;
    if (!add_details(prices, draft, cost, arena))
        return fail(err, ERR_POLICY,
                    "The brief has a detail that is not allowed, so it was refused. Make a new "
                    "one.");
    draft->text = joined_lines(draft, arena);
    return true;
}

bool release_prepare(struct prices prices, Pb__Draft *draft, struct arena *arena, struct error *err)
{
    uint64_t cost[AUTHORS] = { 0 };
    draft->lines = NULL;
    draft->n_lines = 0;
    bool ok;
    if (draft->level == PB__LEVEL__PROSE)
        ok = add_prose(prices.meter, draft, draft->text, BY_ASSISTANT, cost, arena, err);
    else
        ok = add_brief(prices, draft, cost, arena, err);
    draft->bits = meter_bits(cost[BY_ASSISTANT]);
    draft->person_bits = meter_bits(cost[BY_PERSON]);
    draft->word_list = arena_text(arena, prices.meter->word_list);
    return ok;
}
