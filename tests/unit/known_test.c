/* Kraft's inequality for known words, by real sums. Each sum also has a floor, to show that it is
 * not a sum of next to nothing. */
#include "tests/unit/unit.h"

#include <math.h>
#include <string.h>

#include "airlock/brief.h"
#include "airlock/pricing.h"

#define KIND(name) PB__DETAIL__KIND__##name

static struct arena arena;

static double share(uint64_t cost)
{
    return exp2(-(double)cost / METER_BIT);
}

static void assert_between(double sum, double low, double high)
{
    if (sum < low || sum > high)
        fail_msg("%.9f is not within %g and %g\n", sum, low, high);
}

static Pb__Detail detail_of(Pb__Detail__Kind kind, const char *value)
{
    Pb__Detail detail = PB__DETAIL__INIT;
    detail.kind = kind;
    detail.value = value;
    return detail;
}

static void add_web(struct known *known, const char *text)
{
    known_add_words(known, KNOWN_WEB_WORDS, slice_of(text), &arena);
    known_add_words(known, KNOWN_WEB_NAMES, slice_of(text), &arena);
}

static void add_sent(struct known *known, Pb__Detail__Kind kind, const char *value)
{
    Pb__Detail detail = detail_of(kind, value);
    known_add_sent(known, &detail, &arena);
}

/* 2^-cost, or 0 for a detail that is not known. */
static double known_share(const struct known *known, Pb__Detail__Kind kind, const char *value)
{
    Pb__Detail detail = detail_of(kind, value);
    uint64_t cost;
    return known_cost(known, &detail, &cost) ? share(cost) : 0;
}

/* Every entry of every list, with and without the kind that it may name, as a value of every kind.
 * Sealing is borrowed to count each value once. */
static double over_all_details(const struct known *known)
{
    struct known all = { 0 };
    struct string_list *values = &all.lists[0];
    for (size_t list = 0; list < KNOWN_LISTS; list++) {
        for (size_t i = 0; i < known->lists[list].count; i++) {
            const char *entry = known->lists[list].items[i];
            ARENA_PUSH(&arena, values->items, values->count, entry);
            if (strchr(entry, ' ') != NULL)
                ARENA_PUSH(&arena, values->items, values->count, strchr(entry, ' ') + 1);
        }
    }
    known_seal(&all);
    double sum = 0;
    for (size_t i = 0; i < values->count; i++)
        for (size_t kind = 0; kind < BRIEF_KINDS; kind++)
            sum += known_share(known, (Pb__Detail__Kind)kind, values->items[i]);
    return sum;
}

/* The lists share no entry, so a sum that is short of 1 would mean that some were not tried. */
static void any_mix_of_lists_shares_out_one(void **state)
{
    (void)state;
    for (unsigned mix = 1; mix < 1U << KNOWN_LISTS; mix++) {
        struct known known = { 0 };
        for (size_t list = 0; list < KNOWN_LISTS; list++) {
            if ((mix >> list & 1) == 0)
                continue;
            struct string_list *entries = &known.lists[list];
            bool names_kind = list == KNOWN_NOTES || list == KNOWN_SENT;
            for (size_t i = 0; i <= 2 * list; i++) {
                const char *entry = arena_printf(&arena, "list%zu word%zu", list, i);
                if (names_kind)
                    entry = arena_printf(&arena, "%zu %s", i % BRIEF_KINDS, entry);
                ARENA_PUSH(&arena, entries->items, entries->count, entry);
            }
        }
        known_seal(&known);
        assert_between(over_all_details(&known), 0.99, 1);
    }
}

static void words_that_are_on_several_lists_gain_nothing(void **state)
{
    (void)state;
    struct known known = { 0 };
    static const char *const notes[] = {
        "Car: 2019 Subaru Outback",     "State: Oregon",    "Oregon", "7 oregon",
        "Diet: vegetarian, no peanuts", "Größe: Übergröße", "A: B: C"
    };
    for (size_t i = 0; i < COUNT(notes); i++)
        known_add_note(&known, notes[i], &arena);
    known_add_words(&known, KNOWN_REQUEST_WORDS, slice_of("Insure a Subaru in Oregon"), &arena);
    add_web(&known, "In Oregon, Acme Mutual insures a Subaru Outback. 7 oregon, 8 Oregon.");
    add_sent(&known, KIND(PLACE), "oregon");
    add_sent(&known, KIND(NOTE), "State: Oregon");
    add_sent(&known, KIND(COUNT), "2 adults");
    known_seal(&known);
    assert_between(over_all_details(&known), 0.7, 1);
    assert_true(known_share(&known, KIND(KEYWORD), "übergröße") > 0);
    assert_true(known_share(&known, KIND(KEYWORD), "acme mutual") >
                known_share(&known, KIND(KEYWORD), "mutual insures"));
    assert_true(known_share(&known, KIND(KEYWORD), "oregon acme") == 0);
    assert_true(known_share(&known, KIND(CODE), "oregon") == 0);
}

static void a_planted_code_book_costs_what_it_can_say(void **state)
{
    (void)state;
    for (size_t size = 1; size <= 4096; size *= 8) {
        struct buf book = { 0 };
        for (size_t i = 0; i < size; i++)
            buf_printf(&book, "w%zu, w0, ", i); /* repeating a word must not make it cheap */
        struct known known = { 0 };
        add_web(&known, arena_take(&arena, &book));
        known_seal(&known);
        assert_between(over_all_details(&known), 0.99, 1);
        assert_between(known_share(&known, KIND(KEYWORD), "w0") * (double)size, 0.7, 0.75);
    }
}

/* Its words take nearly all that spelling has to share out, so the sums come close to their limit.
 */
static struct meter small_meter(const char *words)
{
    struct buf index = { 0 };
    word_table_index(slice_of(words), &index);
    struct slice kept = { arena_copy(&arena, index.ptr, index.len), index.len };
    buf_free(&index);
    return (struct meter){ .costs = { slice_of(words), kept } };
}

static double over_all_sets(const struct meter *meter, const struct known *known,
                            Pb__Detail *details, size_t count)
{
    double sum = 0;
    for (unsigned set = 0; set < 1U << count; set++) {
        Pb__Detail *chosen[BRIEF_DETAILS_MAX];
        Pb__Draft draft = PB__DRAFT__INIT;
        draft.details = chosen;
        for (size_t i = 0; i < count; i++)
            if (set >> i & 1)
                chosen[draft.n_details++] = &details[i];
        uint64_t cost = 0;
        assert_true(pricing_add(meter, known, &draft, false, &cost));
        sum += share(cost);
    }
    return sum;
}

/* What the sets of `count` equal choices add up to, if another follows with the chance `more`. It
 * is 1 - more for the empty set, and comes near to 1 only for a long list. */
static double all_sets_of(size_t count, double each, double more)
{
    double sum = 0;
    double of_size = 1 - more;
    for (size_t size = 0; size <= count; size++) {
        sum += of_size;
        of_size *= more * each * (double)(count - size);
    }
    return sum;
}

enum { PICKS = 10 };

static void all_sets_of_known_picks_get_their_share_and_no_more(void **state)
{
    (void)state;
    struct meter meter = small_meter("list\na 256\n");
    for (size_t count = 1; count <= PICKS; count++) {
        struct known known = { 0 };
        Pb__Detail details[PICKS];
        for (size_t i = 0; i < count; i++) {
            details[i] = detail_of(KIND(KEYWORD), arena_printf(&arena, "w%zu", i));
            known_add_sent(&known, &details[i], &arena);
        }
        known_seal(&known);
        /* One bit says that there is no task, and one that nothing is spelled. */
        double due = all_sets_of(count, 1 / (double)count, 0.75) / 4;
        assert_between(over_all_sets(&meter, &known, details, count), 0.95 * due, due);
    }
}

/* The briefs that spell something have as much to share as those that do not. Of that, the sets of
 * each kind but the task have their own part. */
static void spelled_picks_beside_known_ones_get_their_share_and_no_more(void **state)
{
    (void)state;
    struct meter meter = small_meter("list\na 512\nb 512\nc 512\nd 512\n");
    Pb__Detail details[] = {
        detail_of(KIND(KEYWORD), "known"), detail_of(KIND(PLACE), "known"),
        detail_of(KIND(KEYWORD), "a"),     detail_of(KIND(KEYWORD), "b"),
        detail_of(KIND(KEYWORD), "c"),     detail_of(KIND(KEYWORD), "d"),
        detail_of(KIND(PLACE), "a"),       detail_of(KIND(PLACE), "b"),
    };
    struct known known = { 0 };
    add_web(&known, "known");
    known_seal(&known);
    double known_alone = over_all_sets(&meter, &known, details, 2);
    double with_spelled = over_all_sets(&meter, &known, details, COUNT(details)) - known_alone;

    double each = 0.785 * 0.25 * 0.75; /* a listed word, which of four, and no second word */
    double empty = exp2(-(BRIEF_KINDS - 1));
    double sets = 4 * empty * all_sets_of(4, each, 0.5) * all_sets_of(2, each, 0.5) - empty;
    assert_between(with_spelled, 0.95 * known_alone * sets, known_alone * sets);
}

static void known_and_spelled_picks_together_are_a_code(void **state)
{
    (void)state;
    struct meter meter = small_meter("list\na 512\nb 512\nc 512\nd 512\n");
    Pb__Detail details[] = {
        detail_of(KIND(KEYWORD), "a"),        detail_of(KIND(KEYWORD), "b"),
        detail_of(KIND(KEYWORD), "c"),        detail_of(KIND(KEYWORD), "d"),
        detail_of(KIND(PLACE), "a"),          detail_of(KIND(PLACE), "b"),
        detail_of(KIND(TASK), "plan a trip"), detail_of(KIND(TASK), "find help"),
        detail_of(KIND(NOTE), "Car: Subaru"), detail_of(KIND(COUNT), "2 adults"),
    };
    uint64_t seed = 15;
    for (int round = 0; round < 24; round++) {
        struct known known = { 0 };
        for (size_t i = 0; i < COUNT(details); i++)
            if (random_next(&seed) % 2 == 0)
                known_add_sent(&known, &details[i], &arena);
        if (round % 2 == 0)
            add_web(&known, "A, b");
        if (round % 3 == 0)
            known_add_note(&known, "Car: Subaru", &arena);
        known_seal(&known);
        /* Half is for the briefs that spell something, of which these are few, and the 30 other
         * tasks have nearly half of the rest. */
        assert_between(over_all_sets(&meter, &known, details, COUNT(details)), 1.0 / 16, 0.3);
    }
}

/* A list that the agent could fill for itself is the fault that the sums are there to find: each
 * list is a code, but all of them together are none. */
static void a_list_of_the_agent_s_choosing_breaks_the_bound(void **state)
{
    (void)state;
    struct meter meter = small_meter("list\na 256\n");
    double sum = 0;
    for (int word = 0; word < 64; word++) {
        Pb__Detail detail = detail_of(KIND(KEYWORD), arena_printf(&arena, "w%d", word));
        struct known known = { 0 };
        known_add_sent(&known, &detail, &arena);
        known_seal(&known);
        sum += over_all_sets(&meter, &known, &detail, 1) - over_all_sets(&meter, &known, NULL, 0);
    }
    assert_true(sum > 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_mix_of_lists_shares_out_one),
        cmocka_unit_test(words_that_are_on_several_lists_gain_nothing),
        cmocka_unit_test(a_planted_code_book_costs_what_it_can_say),
        cmocka_unit_test(all_sets_of_known_picks_get_their_share_and_no_more),
        cmocka_unit_test(spelled_picks_beside_known_ones_get_their_share_and_no_more),
        cmocka_unit_test(known_and_spelled_picks_together_are_a_code),
        cmocka_unit_test(a_list_of_the_agent_s_choosing_breaks_the_bound),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failed;
}
