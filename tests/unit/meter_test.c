/* Kraft's inequality, by real sums. Each sum also has a floor, to show that it is not a sum of next
 * to nothing. */
#include "tests/unit/unit.h"

#include "airlock/languages.c" // NOLINT(bugprone-suspicious-include): the sums need its tables
#include "airlock/meter.c"     // NOLINT(bugprone-suspicious-include): the sums need its tables

static struct meter meter;
static struct slice listed_lines;

static double share(uint64_t cost)
{
    return exp2(-(double)cost / METER_BIT);
}

static void assert_between(double sum, double low, double high)
{
    if (sum < low || sum > high)
        fail_msg("%.9f is not within %g and %g\n", sum, low, high);
}

/* Takes the next English word. */
static bool next_listed(struct slice *rest, struct slice *word, uint64_t *cost)
{
    struct slice line;
    while (slice_split(rest, '\n', &line) && slice_split(&line, ' ', word)) {
        *cost = strtoul(line.ptr, NULL, 10);
        if (*cost > 0)
            return true;
    }
    return false;
}

static uint64_t in_english(const struct meter *with, struct slice word)
{
    return listed_cost(&with->costs, "", word);
}

static double share_of_endings(const struct ending *endings, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += share(meter_choice(endings[i].weight, ENDINGS_WHOLE));
    return sum;
}

static void each_choice_shares_out_one_at_most(void **state)
{
    (void)state;
    double of_ranges = 0, of_joints = 0;
    for (size_t i = 0; i < COUNT(ranges); i++)
        of_ranges += share(weighed(ranges[i].weight));
    for (size_t i = 0; i < COUNT(joints); i++)
        of_joints += share(weighed(joints[i].weight));
    assert_between(of_ranges, 0.99, 1);
    assert_between(of_joints, 0.99, 1);
    assert_between(share(weighed(MORE)) + share(weighed(END)), 0.99, 1);
    assert_between(share(weighed(USUAL_CASE)) + share(weighed(OTHER_CASE)), 0.99, 1);
    for (uint64_t options = 1; options < 5000; options++)
        assert_between((double)options * share(meter_choice(1, options)), 0.99, 1);
}

static void languages_and_their_endings_share_out_one_at_most(void **state)
{
    (void)state;
    double of_languages = share(weighed(SPELLED));
    for (enum language language = 0; language < LANGUAGE_COUNT; language++) {
        of_languages += share(weighed(language_weights[language]));
        const struct grammar *grammar = &grammars[language];
        double of_endings = share_of_endings(grammar->endings, grammar->ending_count);
        if (language == LANGUAGE_GERMAN)
            of_endings += share_of_endings(german_links, COUNT(german_links));
        assert_between(of_endings, 0.98, 1);
    }
    assert_between(of_languages, 0.99, 1);
}

/* Two words fill each language's list, and every word of up to seven of their letters is priced. So
 * forms and compounds hold a real part of the sum, and many can be read in several ways. */
static void forms_and_compounds_are_a_code(void **state)
{
    (void)state;
    static const char letters[] = "ens";
    struct slice list = slice_of("list\nsee 256 d256 s256 f256\nsen 256 d256 s256 f256\n");
    struct buf index = { 0 };
    word_table_index(list, &index);
    const struct meter small = { .costs = { list, buf_slice(&index) } };
    double of_words = 0;
    double of_german = 0;
    for (size_t len = 1, words = 3; len <= 7; len++, words *= 3)
        for (size_t number = 0; number < words; number++) {
            char text[7];
            for (size_t i = 0, rest = number; i < len; i++, rest /= 3)
                text[i] = letters[rest % 3];
            struct slice word = { text, len };
            of_words += share(meter_word(&small, word));
            of_german += share(language_cost(&small.costs, LANGUAGE_GERMAN, word));
        }
    assert_between(of_german, 0.7, 1); /* without compounds it would be 0.61 */
    assert_between(of_words, 0.75, 1);

    /* Each part is paid for, and so is the link. */
    uint64_t parts = 2 * METER_BIT;
    uint64_t link = meter_choice(60, ENDINGS_WHOLE);
    uint64_t ending = meter_choice(480, ENDINGS_WHOLE);
    assert_int_equal(language_cost(&small.costs, LANGUAGE_GERMAN, slice_of("senssen")),
                     parts + link + ending);
    assert_int_equal(language_cost(&small.costs, LANGUAGE_FRENCH, slice_of("senssen")),
                     NO_SUCH_WORD);
    buf_free(&index);
}

static void listed_words_are_found_and_no_others(void **state)
{
    (void)state;
    uint64_t cost;
    for (struct slice rest = listed_lines, word; next_listed(&rest, &word, &cost);) {
        assert_int_equal(in_english(&meter, word), cost);
        assert_int_equal(in_english(&meter, (struct slice){ word.ptr, word.len + 1 }),
                         NO_SUCH_WORD);
    }
    assert_int_equal(in_english(&meter, slice_of("zzzzqx")), NO_SUCH_WORD);
}

static void a_damaged_index_gives_no_word_a_price(void **state)
{
    (void)state;
    static const char text[] = "list\npump 00256\n";
    for (uint32_t slot = 0; slot < sizeof text + 8; slot++) {
        struct meter small = { .costs = { slice_of(text), { (const char *)&slot, sizeof slot } } };
        assert_int_equal(in_english(&small, slice_of("pump")), slot == 5 ? 256 : NO_SUCH_WORD);
        assert_int_equal(in_english(&small, slice_of("ump")), NO_SUCH_WORD);
        assert_int_equal(in_english(&small, slice_of("pum")), NO_SUCH_WORD);
    }
}

/* After any character of a spelled word, the end and all characters share out one at most. */
static void spelling_is_a_code(void **state)
{
    (void)state;
    struct buf word = { 0 };
    for (size_t i = 0; i <= COUNT(ranges); i++) {
        buf_truncate(&word, 0);
        if (i < COUNT(ranges))
            utf8_put(&word, ranges[i].last);
        size_t len = word.len;
        uint64_t before = spelled(buf_slice(&word));
        double sum = len > 0 ? share(weighed(WORD_END)) : 0;
        /* Above 0x3100 a cost changes only at a multiple of 4, and above 0xFFFF not at all. */
        for (int32_t next = 0, step; next <= 0x10000; next += step) {
            step = next < 0x3100 ? 1 : next < 0x10000 ? 4 : 0x100000;
            buf_truncate(&word, len);
            utf8_put(&word, next >= 0xD800 && next <= 0xDFFF ? 0xE000 : next);
            sum += step * share(spelled(buf_slice(&word)) - before);
        }
        assert_between(sum, 0.3, 1);
    }
    buf_free(&word);
}

/* Seeded: after any text, what one joint and one more word can add stays within that joint's share.
 */
static void prose_is_a_code_after_any_start(void **state)
{
    (void)state;
    static const char *const words[] = { "Find", "the", "E24", "año", "Это", "大阪", "2019", "?" };
    uint64_t seed = 7, listed;
    for (int round = 0; round < 4; round++) {
        struct buf text = { 0 };
        for (uint64_t left = random_next(&seed) % 3; left > 0; left--)
            buf_printf(&text, "%s%s", words[random_next(&seed) % COUNT(words)],
                       joints[random_next(&seed) % COUNT(joints)].text);
        buf_puts(&text, "plan");
        uint64_t before =
            meter_prose(&meter, buf_slice(&text)) - weighed(joints[0].weight) - weighed(END);
        const struct joint *joint = &joints[1 + round];
        buf_puts(&text, joint->text);
        size_t len = text.len;
        double sum = 0;
        for (struct slice rest = listed_lines, word; next_listed(&rest, &word, &listed);)
            for (int capital = 0; listed < 14 * METER_BIT && capital < 2; capital++) {
                buf_truncate(&text, len);
                struct slice tail = word;
                int32_t first = utf8_next(&tail);
                utf8_put(&text, capital ? meter_capital(first) : first);
                buf_append(&text, tail);
                sum += share(meter_prose(&meter, buf_slice(&text)) - before -
                             weighed(joints[0].weight) - weighed(END));
            }
        assert_between(sum / share(weighed(joint->weight)), 0.4, 1);
        buf_free(&text);
    }
}

/* With a list of two words, short texts hold a real part of the sum. */
static void few_texts_are_cheap(void **state)
{
    (void)state;
    static const char characters[] = "aAb1 .\n-";
    struct slice list = slice_of("list\na 00256\nb 00256\n");
    struct buf index = { 0 };
    word_table_index(list, &index);
    const struct meter small = { .costs = { list, buf_slice(&index) } };
    size_t at_most[40] = { 0 };
    double sum = 0;
    for (size_t len = 0, texts = 1; len <= 5; len++, texts *= 8)
        for (size_t number = 0; number < texts; number++) {
            char text[5];
            for (size_t i = 0; i < len; i++)
                text[i] = characters[number >> 3 * i & 7];
            uint64_t cost = meter_prose(&small, (struct slice){ text, len });
            sum += share(cost);
            for (size_t bits = meter_bits(cost); bits < COUNT(at_most); bits++)
                at_most[bits]++;
        }
    assert_between(sum, 1e-4, 1);
    for (size_t bits = 0; bits < COUNT(at_most); bits++)
        assert_true(at_most[bits] <= (size_t)1 << bits);
    buf_free(&index);
}

int main(void)
{
    struct error err;
    if (!meter_open(&meter, TABLES, &err))
        return error_report(&err);
    listed_lines = slice_skip(meter.costs.text, meter.word_list.len + 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_choice_shares_out_one_at_most),
        cmocka_unit_test(languages_and_their_endings_share_out_one_at_most),
        cmocka_unit_test(forms_and_compounds_are_a_code),
        cmocka_unit_test(listed_words_are_found_and_no_others),
        cmocka_unit_test(a_damaged_index_gives_no_word_a_price),
        cmocka_unit_test(spelling_is_a_code),
        cmocka_unit_test(prose_is_a_code_after_any_start),
        cmocka_unit_test(few_texts_are_cheap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
