#include "tests/unit/unit.h"

#include "tui/review/cutting.h"

static void a_cut_strands_no_space_and_no_mark(void **state)
{
    static const char *const cases[][2] = {
        { "€734.50 a year for Ann, policy 7", "€734.50 a year for, policy 7" },
        { "Ask Ann today", "Ask today" },
        { "Bob, Ann, Eve", "Bob, Eve" },
        { "Bob, Ann.", "Bob." },
        { "Bob, Ann\nEve", "Bob\nEve" },
        { "Ann, find a vet", "find a vet" },
        { "Go. Ann. Then stop", "Go. Then stop" },
        { "My son (Ann) is 4", "My son is 4" },
        { "My son (Ann, 4) swims", "My son (4) swims" },
        { "Call \"Ann\".", "Call." },
        { "Give Ann .5 ml", "Give .5 ml" },
        { "Ann, Ann and Anna", "and Anna" },
        { "Wait , what ?", "Wait , what ?" },
        { "Ann", "" },
    };
    (void)state;
    struct arena arena = { 0 };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(cutting_without(cases[i][0], "ann", true, &arena), cases[i][1]);
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(a_cut_strands_no_space_and_no_mark) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
