#include "agents/inside/assistant/brief.h"

#include <stdlib.h>
#include <string.h>

#include "agents/inside/assistant/brief_terms.h"
#include "agents/inside/assistant/identifiers.h"
#include "agents/inside/assistant/local_earlier.h"
#include "agents/inside/assistant/loop.h"
#include "agents/inside/index/words.h"
#include "agents/inside/recall/notes.h"

enum { PART_BYTES = 700, FACTS_BYTES = 1600, MESSAGES_BACK = 4 };
enum { KEYWORDS = 6, PICKS_TOKENS = 200, NOTES_MAX = 8 };

static const char *request_of(const Pb__Task *task)
{
    return task->transcript[task->n_transcript - 1]->text;
}

static const char *json_text(json_t *value, struct arena *arena)
{
    char *dumped = json_dumps(value, JSON_COMPACT);
    const char *text = arena_strdup(arena, dumped != NULL ? dumped : "");
    free(dumped);
    json_decref(value);
    return text;
}

static json_t *one_of(struct string_list choices)
{
    json_t *values = json_array();
    for (size_t i = 0; i < choices.count; i++)
        json_array_append_new(values, json_string(choices.items[i]));
    return json_pack("{s:s, s:o}", "type", "string", "enum", values);
}

static json_t *some_of(struct string_list choices, size_t least, size_t most)
{
    return json_pack("{s:s, s:i, s:i, s:o}", "type", "array", "minItems", (int)least, "maxItems",
                     (int)most, "items", one_of(choices));
}

const char *brief_schema_with_notes(const Pb__Task *task, struct arena *arena)
{
    struct string_list notes = notes_on_offer(task, request_of(task), arena);
    if (notes.count == 0)
        return task->answer_schema;
    json_t *schema = json_loads(task->answer_schema, 0, NULL);
    json_t *properties = json_object_get(schema, "properties");
    json_object_set_new(properties, "notes", some_of(notes, 0, NOTES_MAX));
    return json_text(schema, arena);
}

static void add_fact(struct buf *facts, const char *text)
{
    struct slice part = words_prefix(slice_of(text), PART_BYTES);
    if (facts->len + part.len > FACTS_BYTES || strstr(buf_text(facts), text) != NULL)
        return;
    buf_append(facts, part);
    buf_putc(facts, '\n');
}

/* What was lately said, the notes that fit, and the one document that fits best. With a second
 * document, a small model would pick from both. */
static const char *facts_of(const Pb__Task *task, struct sources sources, const char *request,
                            struct arena *arena)
{
    struct buf facts = { 0 };
    const char *cited = earlier_cited_file(task);
    const char *best_path = cited;
    for (size_t i = 0; i < sources.count; i++) {
        const Pb__Source *source = sources.items[i];
        if (source->kind == PB__SOURCE__KIND__PASSAGE && best_path == NULL)
            best_path = source->path;
        bool is_of_best = best_path != NULL && strcmp(source->path, best_path) == 0;
        if (is_of_best && cited != NULL && facts.len > 0)
            continue; /* its start is enough, and the small print would distract */
        if (is_of_best || source->kind == PB__SOURCE__KIND__NOTE)
            add_fact(&facts, source->text);
    }
    size_t earlier = task->n_transcript - 1;
    for (size_t back = 1; back <= earlier && back <= MESSAGES_BACK; back++) {
        const Pb__Message *said = task->transcript[earlier - back];
        if (cited != NULL && said->side == PB__SIDE__WEB)
            break; /* the talk has moved on to the household's own facts */
        if (strcmp(said->text, request) != 0)
            add_fact(&facts, said->text);
    }
    return without_identifiers(arena_take(arena, &facts), arena);
}

static void require(json_t *schema, const char *name, json_t *rule)
{
    json_object_set_new(json_object_get(schema, "properties"), name, rule);
    json_array_append_new(json_object_get(schema, "required"), json_string(name));
}

static const char *schema_for(const char *facts, struct arena *arena)
{
    json_t *schema = json_pack("{s:s, s:{}, s:[], s:b}", "type", "object", "properties", "required",
                               "additionalProperties", false);
    struct string_list phrases = terms_phrases(facts, arena);
    size_t wanted = phrases.count < KEYWORDS ? phrases.count : KEYWORDS;
    if (wanted > 0)
        require(schema, "keywords", some_of(phrases, wanted, wanted));

    struct string_list names = terms_places(facts, arena);
    ARENA_PUSH(arena, names.items, names.count, "none");
    require(schema, "place", one_of(names));
    return json_text(schema, arena);
}

static const char *ask_model(const Pb__Task *task, const char *facts, const char *request,
                             struct arena *arena)
{
    Pb__Message question = PB__MESSAGE__INIT;
    question.text = arena_printf(
        arena,
        "Facts:\n%s\nThe request: %s\n\nGive JSON. keywords: the %d most important words in the "
        "facts for a web search about the request, such as the brand, product, condition or "
        "problem. place: the city or state that the facts name, or none.",
        facts, request, KEYWORDS);
    Pb__Task alone = *task;
    alone.transcript = (Pb__Message *[]){ &question };
    alone.n_transcript = 1;
    alone.transcript_cut = false;

    struct loop loop;
    loop_begin(&loop, &alone, NULL, false, arena);
    loop.context.messages[0]->text = "You pick search terms, and never invent one.";
    loop.schema = schema_for(facts, arena);
    loop.found = facts;
    loop.max_tokens = PICKS_TOKENS;
    return loop_run(&loop);
}

const char *brief_by_small_model(const Pb__Task *task, struct sources sources, struct arena *arena)
{
    const char *request = request_of(task);
    const char *facts = facts_of(task, sources, request, arena);
    const char *answer = ask_model(task, facts, request, arena);
    json_t *chosen = json_loads(answer, 0, NULL);
    if (!json_is_object(chosen)) { /* the worker makes of it what it can */
        json_decref(chosen);
        return answer;
    }
    json_t *picks = terms_complete(chosen, facts, request, arena);
    json_decref(chosen);
    return json_text(picks, arena);
}
