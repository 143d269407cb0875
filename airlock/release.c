/* Builds a draft's final text and its price. Each line has one author, the person or the assistant,
 * and each author has a bill of their own: only the assistant's can hide a leak. */
#include "airlock/release.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "airlock/alphabet/alphabet.h"
#include "airlock/brief.h"
#include "base/paths.h"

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
    if (!alphabet_check(text, err))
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

/* Each detail costs a bit to say that it is there, and a last bit says that no more are. They are
 * distinct and sorted, so one set stands for all the n! orders that could have been paid for, and
 * log2(n!) is given back, rounded down. */
static uint64_t with_cost_of_set(uint64_t cost, size_t count)
{
    double orders = 1;
    for (size_t n = 2; n <= count; n++)
        orders *= (double)n;
    uint64_t given_back = (uint64_t)fmax(0, METER_BIT * log2(orders) - 1e-6);
    return cost + METER_BIT * (count + 1) - given_back;
}

/* Writes the details of one kind by one author. */
static bool add_kind(const struct meter *meter, Pb__Draft *draft, size_t kind, enum author author,
                     uint64_t cost[static AUTHORS], struct arena *arena)
{
    const char *label = brief_kinds[kind].list_label;
    struct buf text = { 0 };
    size_t count = 0;
    bool ok = false;
    for (size_t i = 0; i < draft->n_details; i++) {
        const Pb__Detail *detail = draft->details[i];
        if ((size_t)detail->kind != kind || author_of(detail) != author)
            continue;
        if (label != NULL)
            buf_puts(&text, count == 0 ? label : ", ");
        else if (count > 0)
            buf_putc(&text, '\n');
        count++;
        if (!brief_read(meter, detail, &cost[author], &text))
            goto out;
        if (author == BY_ASSISTANT && count > brief_kinds[kind].most)
            goto out;
    }
    cost[author] = with_cost_of_set(cost[author], count);
    add_lines(draft, buf_slice(&text), author, arena);
    ok = true;
out:
    buf_free(&text);
    return ok;
}

static bool detail_refused(struct error *err)
{
    return fail(err, ERR_POLICY,
                "The brief has a detail that is not allowed, so it was refused. Make a new one.");
}

static bool add_details(const struct meter *meter, Pb__Draft *draft, uint64_t cost[static AUTHORS],
                        struct arena *arena, struct error *err)
{
    if (draft->n_details > BRIEF_DETAILS_MAX)
        return detail_refused(err);

    /* The assistant could hide bits in the order of the details, or by repeating one. */
    if (draft->n_details > 1)
        qsort(draft->details, draft->n_details, sizeof(Pb__Detail *), detail_order);
    for (size_t i = 1; i < draft->n_details; i++)
        if (detail_order(&draft->details[i - 1], &draft->details[i]) == 0)
            return detail_refused(err);

    for (size_t kind = 0; kind < BRIEF_KINDS; kind++) {
        if (!add_kind(meter, draft, kind, BY_ASSISTANT, cost, arena))
            return detail_refused(err);
        if (!add_kind(meter, draft, kind, BY_PERSON, cost, arena))
            return detail_refused(err);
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

bool release_prepare_with(const struct meter *meter, Pb__Draft *draft, struct arena *arena,
                          struct error *err)
{
    uint64_t cost[AUTHORS] = { 0 };
    draft->lines = NULL;
    draft->n_lines = 0;
    if (draft->level == PB__LEVEL__BRIEF) {
        if (!add_prose(meter, draft, draft->request, BY_PERSON, cost, arena, err))
            return false;
        if (!add_details(meter, draft, cost, arena, err))
            return false;
        draft->text = joined_lines(draft, arena);
    } else if (!add_prose(meter, draft, draft->text, BY_ASSISTANT, cost, arena, err)) {
        return false;
    }
    draft->bits = meter_bits(cost[BY_ASSISTANT]);
    draft->person_bits = meter_bits(cost[BY_PERSON]);
    draft->word_list = arena_text(arena, meter->word_list);
    return true;
}

bool release_prepare(Pb__Draft *draft, struct arena *arena, struct error *err)
{
    struct meter meter;
    if (!meter_open(&meter, path_in(PLACE_SHARE, "tables"), err))
        return false;
    bool ok = release_prepare_with(&meter, draft, arena, err);
    meter_close(&meter);
    return ok;
}
