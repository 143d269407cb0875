/* The input is tried as an assistant's answer, as what a person typed, and as what a worker that
 * was taken over might return. For the last two it is "7heat pump|22 adults". */
#include "tests/fuzz/fuzz.h"

#include "airlock/brief.h"
#include "airlock/inside/worker/picks.h"
#include "airlock/release.h"

#define REQUEST "Find one"

static struct meter meter;

static bool render(Pb__Draft *draft, const Pb__Worked *worked, bool reversed, struct arena *arena)
{
    struct error err;
    size_t count = worked->n_details;
    *draft = (Pb__Draft)PB__DRAFT__INIT;
    draft->request = REQUEST;
    for (size_t i = 0; i < count; i++)
        ARENA_PUSH(arena, draft->details, draft->n_details,
                   worked->details[reversed ? count - 1 - i : i]);
    const struct known none = { 0 };
    return release_prepare((struct prices){ &meter, &none }, draft, arena, &err);
}

/* What is released is plain, has no line that a value smuggled in, and hides nothing in the order
 * of its details. */
static bool releases(const Pb__Worked *worked, struct arena *arena)
{
    Pb__Draft draft, other;
    bool accepted = render(&draft, worked, false, arena);
    assert(accepted == render(&other, worked, true, arena));
    if (accepted) {
        assert_only_text(slice_of(draft.text), "\n");
        assert(slice_starts(slice_of(draft.text), REQUEST) && draft.n_lines <= 1 + draft.n_details);
        assert(strcmp(draft.text, other.text) == 0 && draft.bits == other.bits);
        assert(draft.bits > draft.n_details && draft.bits < 100000);
    }
    return accepted;
}

static Pb__Worked details_from_list(const char *text, struct arena *arena)
{
    Pb__Worked worked = PB__WORKED__INIT;
    for (struct slice rest = slice_of(text), line; slice_split(&rest, '|', &line);) {
        if (line.len == 0 || line.ptr[0] < '0' || line.ptr[0] >= '0' + BRIEF_KINDS)
            continue;
        Pb__Detail *detail = codec_new(&pb__detail__descriptor, arena);
        detail->kind = (Pb__Detail__Kind)(line.ptr[0] - '0');
        detail->value = arena_text(arena, slice_skip(line, 1));
        ARENA_PUSH(arena, worked.details, worked.n_details, detail);
    }
    return worked;
}

static void fuzz_one(struct slice input, struct arena *arena)
{
    struct error err;
    assert(meter.word_list.len > 0 || meter_open(&meter, TABLES, &err));
    const char *text = utf8_repaired(arena, input);
    Pb__Worked picked = PB__WORKED__INIT, typed = PB__WORKED__INIT;
    struct picks picks = { .meter = &meter, .tables = TABLES, .arena = arena, .out = &picked };
    picks.english = input.len % 2 == 0;
    picks_from_answer(&picks, text);
    assert(codec_well_formed(&picked) && releases(&picked, arena));

    Pb__Worked raw = details_from_list(text, arena);
    bool valid = releases(&raw, arena);
    picks.out = &typed;
    bool read = picks_from_person(&picks, raw.details, raw.n_details, &err);
    assert(codec_well_formed(&typed) && (!valid || (read && typed.n_details == raw.n_details)));
}
