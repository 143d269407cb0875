/* Which of a watch's answers count as changed. */
#include "tests/unit/unit.h"

#include "agents/inside/today/changes.h"

#define SAME PB__ANSWER_CHANGE__KIND__SAME
#define CHANGED PB__ANSWER_CHANGE__KIND__CHANGED

enum { MARCH_14_2027 = 1805025600, WEEK = 7 * 86400 };

struct answer {
    const char *text, *page, *address; /* no `page` for an answer with no sources */
};

static const struct {
    const char *why;
    struct answer earlier, latest;
    Pb__AnswerChange__Kind kind;
} cases[] = {
    { "reworded",
      { "There is no recall on the Acme Cub.", "No recalls are open for the Acme Cub.", "a" },
      { "I found nothing: that seat has not been recalled.",
        "No recalls are open for the Acme Cub.", "a" },
      SAME },
    { "another figure of the same page",
      { "It costs $129.", "The Cub costs $129. It weighs 4.5 kg.", "a" },
      { "The price is 129 dollars, and it weighs 4.5 kg.", "The Cub costs $129. It weighs 4.5 kg.",
        "a" },
      SAME },
    { "the day of reading",
      { "As of 14 March 2027 there is no recall.", "Checked 14 March 2027. No recall.", "a" },
      { "As of 21 March 2027 there is none.", "Checked 21 March 2027. No recall.", "a" },
      SAME },
    { "a figure that the model made up",
      { "No recall.", "There is no recall.", "a" },
      { "No recall since 2019, after 300 tests.", "There is no recall.", "a" },
      SAME },
    { "news beside the answer",
      { "No recall.", "There is no recall. Our summer sale starts with prams.", "a" },
      { "There is currently no recall for it.",
        "There is no recall. Winter boots are currently 20% off in all shops.", "a" },
      SAME },
    { "another site that agrees",
      { "There is no recall.", "There is no recall for the Acme Cub.", "a" },
      { "No recalls have been issued.", "No recalls have been issued for this seat.", "b" },
      SAME },
    { "a price",
      { "It costs $129.", "The Cub costs $129.", "a" },
      { "It costs $99.", "The Cub costs $99.", "a" },
      CHANGED },
    { "a price that the page had for something else",
      { "It costs $129.", "Cub: $129. Pup: $99.", "a" },
      { "It costs $99.", "Cub: $99. Pup: $99.", "a" },
      CHANGED },
    { "a recall, with no figure",
      { "There is no recall.", "There is no recall for the Acme Cub.", "a" },
      { "Yes, it is recalled.", "The Acme Cub is recalled.", "a" },
      CHANGED },
    { "a recall on another site",
      { "There is no recall.", "There is no recall for the Acme Cub.", "a" },
      { "Yes. Its harness buckle may open in a crash.",
        "Acme recalls the Cub because the harness buckle may open in a crash.", "b" },
      CHANGED },
    { "one short word",
      { "It is out of stock.", "Acme Cub\nOut of stock\n", "a" },
      { "It is in stock.", "Acme Cub\nIn stock\n", "a" },
      CHANGED },
    { "only a word that has gone",
      { "It is not in stock.", "Acme Cub\nNot in stock\n", "a" },
      { "It is in stock.", "Acme Cub\nIn stock\n", "a" },
      CHANGED },
    { "German, reworded",
      { "Er kostet 1.299,00 €.", "Preis: 1.299,00 €. Lieferbar.", "a" },
      { "Der Preis liegt bei 1299 Euro.", "Preis: 1.299,00 €. Lieferbar.", "a" },
      SAME },
    { "Japanese, changed",
      { "リコールはありません。", "この製品のリコールはありません。", "a" },
      { "リコールが発表されました。", "この製品のリコールが発表されました。", "a" },
      CHANGED },
    { "no sources, and another figure",
      { "It is $129.", NULL, "" },
      { "It is $99.", NULL, "" },
      CHANGED },
    { "no sources, and much the same words",
      { "There is no recall on it.", NULL, "" },
      { "No, there is no recall.", NULL, "" },
      SAME },
    { "the search failed",
      { "No recall.", "There is no recall.", "a" },
      { "I could not search.", NULL, "" },
      PB__ANSWER_CHANGE__KIND__NO_SOURCES },
};

static Pb__Message *message_of(struct answer answer, int64_t time, struct arena *arena)
{
    Pb__Message *message = codec_new(&pb__message__descriptor, arena);
    message->text = answer.text;
    message->time = time;
    message->grounds = codec_new(&pb__grounds__descriptor, arena);
    if (answer.page == NULL)
        return message;
    Pb__Source *source = codec_new(&pb__source__descriptor, arena);
    source->path = answer.address;
    source->text = answer.page;
    ARENA_PUSH(arena, message->grounds->sources, message->grounds->n_sources, source);
    return message;
}

static void an_answer_changes_with_what_it_rests_on(void **state)
{
    (void)state;
    struct arena arena = { 0 };
    int wrong = 0;
    for (size_t i = 0; i < COUNT(cases); i++) {
        Pb__AnswerPair pair = PB__ANSWER_PAIR__INIT;
        pair.question = "Is there a recall on the Acme Cub car seat, and what does it cost?";
        pair.earlier = message_of(cases[i].earlier, MARCH_14_2027, &arena);
        pair.latest = message_of(cases[i].latest, MARCH_14_2027 + WEEK, &arena);
        if (answer_change(&pair, &arena)->kind != cases[i].kind) {
            print_error("judged wrongly: %s\n", cases[i].why);
            wrong++;
        }
    }
    arena_free(&arena);
    assert_int_equal(wrong, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(an_answer_changes_with_what_it_rests_on) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
