#include "agents/inside/assistant/brief_terms.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <unicode/uchar.h>

#include "agents/inside/assistant/web_query.h"
#include "agents/inside/index/words.h"
#include "agents/inside/recall/matching.h"
#include "base/utf8.h"

enum { CHOICES_MAX = 200, WORD_BYTES_MIN = 3, FIGURES_MAX = 2 };

/* Words that go with a figure, and say little without it. They are folded. */
static const char measures[] =
    "^ (years?|months?|weeks?|days?|nights?|miles|two|three|four|five|six|seven|eight|nine|ten|"
    "adults|children|people|number|model|under|near|jahren?|jahr|woche|nacht|pro|zwei|drei|vier|"
    "funf|sechs|sieben|acht|neun|zehn|erwachsene|kinder|personen|modell|unter|unser|january|"
    "february|march|april|june|july|august|september|october|november|december|januar|februar|marz|"
    "mai|juni|juli|oktober|dezember) $";

#define AMOUNT "([$£€][0-9][0-9.,]*[0-9]|[0-9][0-9.,]* ?€)( (a|per|pro) (night|week|Nacht|Woche))?"
#define FAULT "[Ee]rror:? |[Cc]ode:? |Fehler:? |[Ee]rreur:? "
#define DAY "([A-Z][a-z]+ )?[0-9]{1,2}\\.?( [A-Z][a-zä]+)?"

/* The first group of `pattern` is a lead-in, and the rest of the match is the pick. */
static const struct figure {
    const char *tasks; /* a pattern for those that need it */
    const char *key, *prefix, *pattern;
    bool before_keywords;
} figures[] = {
    { "", "code", "", "(" FAULT ")([A-Z]{1,3}-?[0-9]{1,4})\\b", true },
    { "", "quantities", "", "()([0-9][0-9.,]* ?[a-zA-Zµ]{1,4}/[dm]?[lL])\\b", true },
    { "trip|stay|flights", "dates", "", "()(" DAY " ?(to|bis|-|–) ?" DAY ",? 20[0-9]{2})", false },
    { "trip|stay|flights|meals|event", "counts", "",
      "()(\\b([0-9]{1,2}|[Oo]ne|[Tt]wo|[Tt]hree|[Ff]our|[Ff]ive|[Ss]ix) (adults|children|people))",
      false },
    { "trip|stay|meals", "money", "budget ", "()" AMOUNT, false },
    { "quote|bill", "money", "price ", "()" AMOUNT, false },
};

static bool has_digit(struct slice text)
{
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] >= '0' && text.ptr[i] <= '9')
            return true;
    return false;
}

static bool is_telling(const struct word *word)
{
    if (word->source.len < WORD_BYTES_MIN || has_digit(word->source))
        return false;
    return !is_filler(buf_slice(&word->folded)) && !words_match(measures, word->source);
}

static bool has_capital(struct slice text)
{
    return u_isupper(utf8_next(&text));
}

static void add_choice(struct string_list *choices, struct slice text, struct arena *arena)
{
    for (size_t i = 0; i < choices->count; i++)
        if (slice_equal(slice_of(choices->items[i]), text))
            return;
    if (choices->count < CHOICES_MAX)
        ARENA_PUSH(arena, choices->items, choices->count, arena_text(arena, text));
}

static struct string_list choices_in(const char *facts, bool names_only, struct arena *arena)
{
    struct string_list choices = { 0 };
    struct slice rest = slice_of(facts);
    struct slice before = { 0 }; /* the last word that was taken */
    struct word word = { 0 };
    while (words_next(&rest, &word)) {
        if (!is_telling(&word) || (names_only && !has_capital(word.source)))
            continue;
        add_choice(&choices, word.source, arena);
        bool follows = before.len > 0 && before.ptr + before.len + 1 == word.source.ptr;
        if (follows && strchr(" -", before.ptr[before.len]) != NULL)
            add_choice(&choices, (struct slice){ before.ptr, before.len + 1 + word.source.len },
                       arena);
        before = word.source;
    }
    buf_free(&word.folded);
    return choices;
}

struct string_list terms_phrases(const char *facts, struct arena *arena)
{
    return choices_in(facts, false, arena);
}

struct string_list terms_names(const char *facts, struct arena *arena)
{
    return choices_in(facts, true, arena);
}

static void add_pick(json_t *picks, const char *key, const char *value)
{
    if (json_object_get(picks, key) == NULL)
        json_object_set_new(picks, key, json_array());
    json_array_append_new(json_object_get(picks, key), json_string(value));
}

static void add_figure(json_t *picks, const struct figure *figure, const char *facts,
                       struct arena *arena)
{
    regex_t rule;
    if (regcomp(&rule, figure->pattern, REG_EXTENDED) != 0)
        abort();
    regmatch_t groups[2];
    bool takes_several = strcmp(figure->key, "counts") == 0;
    for (int found = 0; found < FIGURES_MAX; found++) {
        if (regexec(&rule, facts, COUNT(groups), groups, 0) != 0)
            break;
        int len = groups[0].rm_eo - groups[1].rm_eo;
        const char *text = facts + groups[1].rm_eo;
        add_pick(picks, figure->key, arena_printf(arena, "%s%.*s", figure->prefix, len, text));
        facts += groups[0].rm_eo;
        if (!takes_several)
            break;
    }
    regfree(&rule);
}

static void add_figures(json_t *picks, bool before_keywords, const char *facts, struct arena *arena)
{
    const char *task = json_string_value(json_object_get(picks, "task"));
    for (size_t i = 0; i < COUNT(figures); i++) {
        if (figures[i].before_keywords != before_keywords)
            continue;
        if (task != NULL && words_match(figures[i].tasks, slice_of(task)))
            add_figure(picks, &figures[i], facts, arena);
    }
}

/* Each word costs bits, so one that the brief has already is not given again. */
static void add_keywords(json_t *picks, json_t *keywords, const char *said, struct arena *arena)
{
    for (size_t i = 0; i < json_array_size(keywords); i++) {
        const char *keyword = json_string_value(json_array_get(keywords, i));
        if (keyword == NULL || has_words_of(slice_of(said), slice_of(keyword)))
            continue;
        add_pick(picks, "keywords", keyword);
        said = arena_printf(arena, "%s %s", said, keyword);
    }
}

json_t *terms_complete(json_t *chosen, const char *facts, const char *request, struct arena *arena)
{
    json_t *picks = json_object();
    json_object_set(picks, "task", json_object_get(chosen, "task"));
    const char *place = json_string_value(json_object_get(chosen, "place"));
    if (place == NULL)
        place = "none";
    add_pick(picks, "places", place);
    add_figures(picks, true, facts, arena);
    const char *said = arena_printf(arena, "%s %s", request, place);
    add_keywords(picks, json_object_get(chosen, "keywords"), said, arena);
    add_figures(picks, false, facts, arena);
    json_object_update_missing(picks, chosen); /* a server may not hold its model to the schema */
    json_object_del(picks, "place");
    return picks;
}
