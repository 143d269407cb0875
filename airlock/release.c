#include "airlock/release.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "airlock/alphabet/alphabet.h"
#include "airlock/brief.h"
#include "base/paths.h"

static void add_lines(Pb__Draft *draft, struct slice text, bool by_person, struct arena *arena)
{
    for (struct slice part; slice_split(&text, '\n', &part);) {
        Pb__DraftLine *line = codec_new(&pb__draft_line__descriptor, arena);
        line->text = arena_text(arena, part);
        line->by_person = by_person;
        ARENA_PUSH(arena, draft->lines, draft->n_lines, line);
    }
}

/* `cost` is indexed by by_person. */
static bool add_prose(const struct meter *meter, Pb__Draft *draft, const char *untrusted_text,
                      bool by_person, uint64_t cost[static 2], struct arena *arena,
                      struct error *err)
{
    struct slice text = slice_of(untrusted_text);
    if (!alphabet_check(text, err))
        return false;
    cost[by_person] += meter_prose(meter, text);
    add_lines(draft, text, by_person, arena);
    return true;
}

static int detail_order(const void *left, const void *right)
{
    const Pb__Detail *a = *(Pb__Detail *const *)left, *b = *(Pb__Detail *const *)right;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : strcmp(a->value, b->value);
}

/* Writes the details of one kind by one author. Each costs a bit to say that it is there, and a
 * last bit says that no more are. They are distinct and sorted, so one set stands for all the n!
 * orders that could have been paid for, and log2(n!) is given back, rounded down. */
static bool add_kind(const struct meter *meter, Pb__Draft *draft, size_t kind, bool by_person,
                     uint64_t *cost, struct arena *arena)
{
    const char *label = brief_kinds[kind].list_label;
    struct buf text = { 0 };
    size_t count = 0;
    double orders = 1;
    bool ok = true;
    for (size_t i = 0; ok && i < draft->n_details; i++) {
        const Pb__Detail *detail = draft->details[i];
        if ((size_t)detail->kind != kind || (detail->by_person != 0) != by_person)
            continue;
        if (label != NULL)
            buf_puts(&text, count == 0 ? label : ", ");
        else if (count > 0)
            buf_putc(&text, '\n');
        orders *= (double)++count;
        ok = brief_read(meter, detail, cost, &text) &&
             (by_person || count <= brief_kinds[kind].most);
    }
    if (ok) {
        *cost += METER_BIT * (count + 1) - (uint64_t)fmax(0, METER_BIT * log2(orders) - 1e-6);
        add_lines(draft, buf_slice(&text), by_person, arena);
    }
    buf_free(&text);
    return ok;
}

static bool add_details(const struct meter *meter, Pb__Draft *draft, uint64_t cost[static 2],
                        struct arena *arena, struct error *err)
{
    bool ok = draft->n_details <= BRIEF_DETAILS_MAX;
    if (ok && draft->n_details > 1)
        qsort(draft->details, draft->n_details, sizeof(Pb__Detail *), detail_order);
    for (size_t i = 1; ok && i < draft->n_details; i++)
        ok = detail_order(&draft->details[i - 1], &draft->details[i]) != 0;
    for (size_t kind = 0; ok && kind < BRIEF_KINDS; kind++)
        ok = add_kind(meter, draft, kind, false, &cost[false], arena) &&
             add_kind(meter, draft, kind, true, &cost[true], arena);
    return ok ||
           fail(err, ERR_POLICY,
                "The brief has a detail that is not allowed, so it was refused. Make a new one.");
}

static const char *joined_lines(const Pb__Draft *draft, struct arena *arena)
{
    struct buf text = { 0 };
    for (size_t i = 0; i < draft->n_lines; i++)
        buf_printf(&text, "%s%s", i > 0 ? "\n" : "", draft->lines[i]->text);
    const char *joined = arena_text(arena, buf_slice(&text));
    buf_free(&text);
    return joined;
}

bool release_prepare_with(const struct meter *meter, Pb__Draft *draft, struct arena *arena,
                          struct error *err)
{
    bool brief = draft->level == PB__LEVEL__BRIEF;
    uint64_t cost[2] = { 0 };
    draft->lines = NULL;
    draft->n_lines = 0;
    if (!add_prose(meter, draft, brief ? draft->request : draft->text, brief, cost, arena, err) ||
        (brief && !add_details(meter, draft, cost, arena, err)))
        return false;
    if (brief)
        draft->text = joined_lines(draft, arena);
    draft->bits = meter_bits(cost[false]);
    draft->person_bits = meter_bits(cost[true]);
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
