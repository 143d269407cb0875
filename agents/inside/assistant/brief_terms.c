#include "agents/inside/assistant/brief_terms.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "agents/inside/assistant/web_query.h"
#include "agents/inside/index/words.h"
#include "agents/inside/recall/matching.h"
#include "base/utf8.h"

enum { CHOICES_MAX = 200, WORD_BYTES_MIN = 3, KEYWORDS_MIN = 3 };

/* Words that go with a figure, and say little without it. They are folded. */
static const char measures[] =
    "^ (years?|months?|weeks?|days?|nights?|miles|two|three|four|five|six|seven|eight|nine|ten|"
    "adults|children|people|number|model|under|near|jahren?|jahr|woche|nacht|pro|zwei|drei|vier|"
    "funf|sechs|sieben|acht|neun|zehn|erwachsene|kinder|personen|modell|unter|unser|january|"
    "february|march|april|june|july|august|september|october|november|december|januar|februar|marz|"
    "mai|juni|juli|oktober|dezember) $";

static const char negations[] = "^ (no|not|without|ohne|keine?n?|nicht|sans|sin) $";

/* What a request's folded words say that it wants done. The first that fits counts. */
static const struct {
    const char *cue, *task;
} tasks[] = {
    { "(cheaper|better|compare|gunstig|vergleich).*(insurance|versicherung)", "compare insurance" },
    { "refinanc|umschuldung", "compare loans" },
    { " (quote|angebot|devis|presupuesto) ", "check a quote" },
    { "(blood|lab) (test|result|value)|blutwert|laborwert", "explain a test result" },
    { "place to stay| hotels? |unterkunft", "find a place to stay" },
    { " flights? | fluge? ", "find flights" },
    { " (trip|holiday|vacation) |urlaub|reise ", "plan a trip" },
    { " (dinners|meals|abendessen) ", "plan meals" },
    { " (fix|repair|reparier[a-z]*) ", "fix a problem" },
};

/* In these patterns the first group leads up to the pick, and the second is the pick. */
#define NAME "[A-Z][^] ,.;:()\n]+( [A-Z][a-z]+)?"
#define AMOUNT                                                                                     \
    "(([$]|£|€)[0-9][0-9.,]*[0-9]|[0-9][0-9.,]* ?€)( (a|per|pro) (night|week|Nacht|Woche))?"
#define DAY "([A-Z][a-z]+ )?[0-9]{1,2}\\.?( [A-Z][a-zä]+)?"
#define FEW "[0-9]{1,2}|[Oo]ne|[Tt]wo|[Tt]hree|[Ff]our|[Ff]ive|[Ss]ix"

static const char *const place_patterns[] = {
    "( in | near | to | bei | nach | à | en )(" NAME ")",
    "(^|, )(" NAME ")[,.]",
};

static const struct figure {
    const char *tasks; /* a pattern for those that need it */
    const char *key, *prefix, *pattern;
    size_t most;
    bool before_keywords;
} figures[] = {
    { "", "code", "", "([Ee]rror:? |[Cc]ode:? |Fehler:? |[Ee]rreur:? )([A-Z]{1,3}-?[0-9]{1,4})\\b",
      1, true },
    { "test", "quantities", "", "()([0-9][0-9.,]* ?[a-zA-Zµ]{1,4}/[dm]?[lL])\\b", 1, true },
    { "trip|stay|flights", "dates", "", "()(" DAY " ?(to|bis|-|–) ?" DAY ",? 20[0-9]{2})", 1,
      false },
    { "trip|stay|flights|meals", "counts", "", "(\\b)((" FEW ") (adults|children|people))", 2,
      false },
    { "trip|stay|meals", "money", "budget ", "()(" AMOUNT ")", 1, false },
    { "quote", "money", "price ", "()(" AMOUNT ")", 1, false },
};

static bool has_digit(struct slice text)
{
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] >= '0' && text.ptr[i] <= '9')
            return true;
    return false;
}

/* An English word with one of these endings seldom names a thing. */
static bool is_telling(const struct word *word)
{
    if (word->source.len < WORD_BYTES_MIN || has_digit(word->source))
        return false;
    if (words_match("^ ([a-z]{2,}[^e]ed|[a-z]{3,}[^i]ly|shows?|error|fehler|zeigt) $",
                    word->source))
        return false;
    return !is_filler(buf_slice(&word->folded)) && !words_match(measures, word->source);
}

static void add_choice(struct string_list *choices, struct slice text, struct arena *arena)
{
    for (size_t i = 0; i < choices->count; i++)
        if (slice_equal(slice_of(choices->items[i]), text))
            return;
    if (choices->count < CHOICES_MAX)
        ARENA_PUSH(arena, choices->items, choices->count, arena_text(arena, text));
}

/* Both words, if only a space or a hyphen parts them. Otherwise it is empty. */
static struct slice together(struct slice first, struct slice second)
{
    if (first.len == 0 || first.ptr + first.len + 1 != second.ptr)
        return (struct slice){ 0 };
    if (strchr(" -", first.ptr[first.len]) == NULL)
        return (struct slice){ 0 };
    return (struct slice){ first.ptr, first.len + 1 + second.len };
}

struct string_list terms_phrases(const char *facts, struct arena *arena)
{
    struct string_list choices = { 0 };
    struct slice rest = slice_of(facts);
    struct slice before = { 0 };
    struct word word = { 0 };
    while (words_next(&rest, &word)) {
        if (words_match(negations, word.source)) {
            before = word.source;
            continue;
        }
        if (!is_telling(&word))
            continue;
        struct slice pair = together(before, word.source);
        if (pair.len > 0)
            add_choice(&choices, pair, arena);
        if (pair.len == 0 || !words_match(negations, before)) /* "peanuts" is not "no peanuts" */
            add_choice(&choices, word.source, arena);
        before = word.source;
    }
    buf_free(&word.folded);
    return choices;
}

static struct string_list matches_of(const char *pattern, const char *text, struct arena *arena)
{
    regex_t rule;
    if (regcomp(&rule, pattern, REG_EXTENDED | REG_NEWLINE) != 0)
        abort();
    struct string_list found = { 0 };
    regmatch_t groups[3];
    int options = 0;
    while (regexec(&rule, text, COUNT(groups), groups, options) == 0) {
        struct slice pick = { text + groups[2].rm_so, (size_t)(groups[2].rm_eo - groups[2].rm_so) };
        add_choice(&found, slice_of(utf8_repaired(arena, pick)), arena);
        text += groups[2].rm_eo;
        options = REG_NOTBOL;
    }
    regfree(&rule);
    return found;
}

struct string_list terms_places(const char *facts, struct arena *arena)
{
    struct string_list places = { 0 };
    for (size_t i = 0; i < COUNT(place_patterns); i++) {
        struct string_list found = matches_of(place_patterns[i], facts, arena);
        for (size_t j = 0; j < found.count; j++)
            if (!words_match(measures, slice_of(found.items[j])))
                add_choice(&places, slice_of(found.items[j]), arena);
    }
    return places;
}

/* NULL if no rule fits: a wrong task would mislead the web side more than none. */
static const char *task_of(const char *request)
{
    for (size_t i = 0; i < COUNT(tasks); i++)
        if (words_match(tasks[i].cue, slice_of(request)))
            return tasks[i].task;
    return NULL;
}

static void add_pick(json_t *picks, const char *key, const char *value)
{
    if (json_object_get(picks, key) == NULL)
        json_object_set_new(picks, key, json_array());
    json_array_append_new(json_object_get(picks, key), json_string(value));
}

static void add_figures(json_t *picks, bool before_keywords, const char *facts, struct arena *arena)
{
    const char *task = json_string_value(json_object_get(picks, "task"));
    if (task == NULL)
        task = "";
    for (size_t i = 0; i < COUNT(figures); i++) {
        const struct figure *figure = &figures[i];
        if (figure->before_keywords != before_keywords ||
            !words_match(figure->tasks, slice_of(task)))
            continue;
        struct string_list found = matches_of(figure->pattern, facts, arena);
        for (size_t j = 0; j < found.count && j < figure->most; j++)
            add_pick(picks, figure->key,
                     arena_printf(arena, "%s%s", figure->prefix, found.items[j]));
    }
}

static bool is_part_of_another(const char *keyword, const json_t *keywords)
{
    for (size_t i = 0; i < json_array_size(keywords); i++) {
        const char *other = json_string_value(json_array_get(keywords, i));
        if (other != NULL && strlen(other) > strlen(keyword) &&
            has_words_of(slice_of(other), slice_of(keyword)))
            return true;
    }
    return false;
}

static const char *longest_new_word(struct string_list phrases, const char *said)
{
    const char *longest = "";
    for (size_t i = 0; i < phrases.count; i++) {
        const char *word = phrases.items[i];
        if (strchr(word, ' ') != NULL || has_words_of(slice_of(said), slice_of(word)))
            continue;
        if (strlen(word) > strlen(longest))
            longest = word;
    }
    return longest;
}

/* Each word costs bits, so one that the brief has already is not given again. */
static void add_keywords(json_t *picks, json_t *keywords, const char *facts, const char *said,
                         struct arena *arena)
{
    for (size_t i = 0; i < json_array_size(keywords); i++) {
        const char *keyword = json_string_value(json_array_get(keywords, i));
        if (keyword == NULL || has_words_of(slice_of(said), slice_of(keyword)))
            continue;
        if (is_part_of_another(keyword, keywords))
            continue;
        add_pick(picks, "keywords", keyword);
        said = arena_printf(arena, "%s %s", said, keyword);
    }

    /* A small model may give one word over and over. A long word is likely to be a telling one. */
    struct string_list phrases = terms_phrases(facts, arena);
    while (json_array_size(json_object_get(picks, "keywords")) < KEYWORDS_MIN) {
        const char *word = longest_new_word(phrases, said);
        if (word[0] == '\0')
            return;
        add_pick(picks, "keywords", word);
        said = arena_printf(arena, "%s %s", said, word);
    }
}

json_t *terms_complete(json_t *chosen, const char *facts, const char *request, struct arena *arena)
{
    json_t *picks = json_object();
    const char *task = task_of(request);
    if (task != NULL)
        json_object_set_new(picks, "task", json_string(task));
    const char *place = json_string_value(json_object_get(chosen, "place"));
    if (place == NULL)
        place = "none";
    add_pick(picks, "places", place);
    add_figures(picks, true, facts, arena);
    const char *said = arena_printf(arena, "%s %s", request, place);
    add_keywords(picks, json_object_get(chosen, "keywords"), facts, said, arena);
    add_figures(picks, false, facts, arena);
    json_object_update_missing(picks, chosen); /* a server may not hold its model to the schema */
    json_object_del(picks, "place");
    return picks;
}
