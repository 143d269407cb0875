#include "airlock/inside/worker/picks.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "airlock/brief.h"
#include "airlock/inside/common/pattern.h"
#include "airlock/inside/worker/offers.h"
#include "airlock/inside/worker/spelling.h"
#include "base/utf8.h"

enum { ANSWER_MAX = 64 * 1024, OBJECTS_TRIED = 64, REPORTS_MAX = 32, SAMPLE_BYTES = 200 };

/* The keys that models use when nothing holds them to the schema, and what to tell a person. */
static const struct {
    const char *keys, *hint;
} kinds[BRIEF_KINDS] = {
    [PB__DETAIL__KIND__TASK] = { "^(task|kind)([ _]?(kind|type))?$",
                                 "a task such as: plan a trip" },
    [PB__DETAIL__KIND__PLACE] = { "^(place|location)s?$",
                                  "a place of up to three words: New York" },
    [PB__DETAIL__KIND__COUNT] = { "^counts?$", "a count such as: 2 adults" },
    [PB__DETAIL__KIND__MONEY] = { "^(money|budget|price|amount)s?$",
                                  "an amount with its currency: $180 a night" },
    [PB__DETAIL__KIND__DATES] = { "^date(s|[ _]?range)?$",
                                  "a day, or up to a year of days: 16 May 2027 to 23 May 2027" },
    [PB__DETAIL__KIND__QUANTITY] = { "^quantit(y|ies)$", "a number with a usual unit: 34 kg" },
    [PB__DETAIL__KIND__CODE] = { "^((error|model)[ _]?)?codes?$",
                                 "up to 12 letters and digits: E24" },
    [PB__DETAIL__KIND__KEYWORD] = { "^key[ _]?words?$",
                                    "a keyword of up to three words: heat pump" },
    [PB__DETAIL__KIND__NOTE] = { "^notes?$", "one of your shareable notes" },
};

static void report(const struct picks *picks, const char *key, const char *value)
{
    Pb__Worked *out = picks->out;
    if (out->n_removed == REPORTS_MAX) {
        out->removed[REPORTS_MAX - 1]->count++;
        return;
    }
    const char *text = value;
    if (*key != '\0')
        text = arena_printf(picks->arena, "%s: %s", key, value);
    Pb__Removal *removal = codec_new(&pb__removal__descriptor, picks->arena);
    removal->kind = PB__REMOVAL__KIND__INVALID_PICK;
    removal->text = arena_text(picks->arena, utf8_prefix(slice_of(text), SAMPLE_BYTES));
    removal->count = 1;
    ARENA_PUSH(picks->arena, out->removed, out->n_removed, removal);
}

static bool is_valid(const struct picks *picks, const Pb__Detail *detail)
{
    struct buf line = { 0 };
    bool valid = detail->value != NULL && brief_read(picks->meter, detail, &(uint64_t){ 0 }, &line);
    buf_free(&line);
    return valid;
}

/* Keeps a valid detail, once. */
static bool keep(const struct picks *picks, const Pb__Detail *detail)
{
    Pb__Worked *out = picks->out;
    if (!is_valid(picks, detail))
        return false;
    for (size_t i = 0; i < out->n_details; i++) {
        if (out->details[i]->kind != detail->kind)
            continue;
        if (strcmp(out->details[i]->value, detail->value) == 0)
            return true;
    }
    ARENA_PUSH(picks->arena, out->details, out->n_details, codec_copy(detail, picks->arena));
    return true;
}

static bool is_phrase(Pb__Detail__Kind kind)
{
    return kind == PB__DETAIL__KIND__KEYWORD || kind == PB__DETAIL__KIND__PLACE;
}

/* Keywords may come as one text with commas between them. */
static const char *parts_of(Pb__Detail__Kind kind)
{
    if (kind == PB__DETAIL__KIND__KEYWORD)
        return "[^,;、，\\s][^,;、，]*";
    return "(?s)\\S.*";
}

/* A place, or a keyword with two words in capitals, such as "the Labour Party". */
static bool is_name(Pb__Detail__Kind kind, const char *given)
{
    if (kind == PB__DETAIL__KIND__PLACE)
        return true;
    return pattern_found("(?-i)\\b\\p{Lu}.{0,200}[ -]\\p{Lu}", slice_of(given));
}

/* A keyword is too short to tell its own language, so the request tells it. In an English brief
 * "centre" is a way to write "center". But a name that was respelled would find the wrong thing. */
static const char *spelling_of_pick(const struct picks *picks, Pb__Detail__Kind kind,
                                    const char *given)
{
    if (!is_phrase(kind))
        return spelling_of(kind, given, picks->tables, picks->arena);
    struct surroundings surroundings = { .spelled_rightly = picks->persons_words };
    if (kind == PB__DETAIL__KIND__KEYWORD)
        surroundings.english = picks->english;
    if (is_name(kind, given))
        surroundings.spelled_rightly = slice_of(given);
    return spelling_of_phrase(surroundings, given, picks->tables, picks->arena);
}

/* The detail that a pick stands for. Its value is NULL or invalid if there is none. */
static Pb__Detail detail_from(const struct picks *picks, Pb__Detail__Kind kind, const char *given)
{
    Pb__Detail detail = PB__DETAIL__INIT;
    detail.kind = kind;
    detail.value = NULL;
    if (kind != PB__DETAIL__KIND__NOTE) /* a note is chosen, and never written */
        detail.value = spelling_of_pick(picks, kind, given);
    if (!is_valid(picks, &detail))
        detail.value = NULL;

    Pb__Detail note = PB__DETAIL__INIT;
    note.kind = PB__DETAIL__KIND__NOTE;
    note.value = offer_like(picks, kind, given, detail.value);
    if (is_valid(picks, &note))
        return note;
    return detail;
}

/* Past these, no more time is spent on an answer. */
static bool has_room(const Pb__Worked *out)
{
    return out->n_removed < REPORTS_MAX && out->n_details < BRIEF_DETAILS_MAX;
}

static void pick_text(const struct picks *picks, Pb__Detail__Kind kind, const char *key,
                      const char *text)
{
    for (struct match part = { 0 }; pattern_next(parts_of(kind), slice_of(text), &part);) {
        const char *value = arena_text(picks->arena, part.group[0]);
        if (pattern_found("^(none|null|n/a|unknown|not specified)$", part.group[0]))
            continue;
        bool kept = false;
        if (has_room(picks->out)) {
            Pb__Detail detail = detail_from(picks, kind, value);
            kept = keep(picks, &detail);
        }
        if (!kept)
            report(picks, key, value);
    }
}

static const char *json_text(const json_t *value, struct arena *arena)
{
    if (json_is_string(value))
        return json_string_value(value);
    char *dumped = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(12));
    const char *text = arena_strdup(arena, dumped != NULL ? dumped : "");
    free(dumped);
    return text;
}

/* {"amount": 180, "currency": "USD"} is read as "180 USD", and {"adults": 2} as "adults 2". */
static void pick_value(const struct picks *picks, Pb__Detail__Kind kind, const char *key,
                       json_t *value)
{
    const char *name;
    json_t *field;
    struct buf text = { 0 };
    json_object_foreach(value, name, field)
    {
        const char *part = json_is_null(field) ? "" : json_text(field, picks->arena);
        const char *named = arena_printf(picks->arena, "%s %s", name, part);
        if (kind == PB__DETAIL__KIND__COUNT && spelling_of(kind, named, "", picks->arena) != NULL)
            pick_text(picks, kind, key, named);
        else
            buf_printf(&text, "%s ", part);
    }
    if (json_is_string(value) || (json_is_number(value) && !is_phrase(kind)))
        buf_puts(&text, json_text(value, picks->arena));
    else if (!json_is_object(value) && !json_is_null(value))
        report(picks, key, json_text(value, picks->arena));
    pick_text(picks, kind, key, buf_text(&text));
    buf_free(&text);
}

static size_t kind_of(const char *key)
{
    size_t kind = 0;
    while (kind < BRIEF_KINDS && !pattern_found(kinds[kind].keys, slice_of(key)))
        kind++;
    return kind;
}

static void pick_object(const struct picks *picks, json_t *object)
{
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value)
    {
        size_t kind = kind_of(key);
        if (kind == BRIEF_KINDS)
            report(picks, key, json_text(value, picks->arena));
        else if (!json_is_array(value))
            pick_value(picks, (Pb__Detail__Kind)kind, key, value);
        else
            for (size_t i = 0; i < json_array_size(value); i++)
                pick_value(picks, (Pb__Detail__Kind)kind, key, json_array_get(value, i));
    }
}

static bool has_picks(json_t *object)
{
    for (void *at = json_object_iter(object); at != NULL; at = json_object_iter_next(object, at))
        if (kind_of(json_object_iter_key(at)) < BRIEF_KINDS)
            return true;
    return false;
}

/* The first object with a key of ours, whatever is around it. */
static json_t *find_object(struct slice answer)
{
    struct match brace = { 0 };
    for (int tries = 0; tries < OBJECTS_TRIED && pattern_next("\\{", answer, &brace); tries++) {
        struct slice rest = slice_skip(answer, brace.next - 1);
        json_t *object = json_loadb(rest.ptr, rest.len, JSON_DISABLE_EOF_CHECK, NULL);
        if (has_picks(object))
            return object;
        json_decref(object);
    }
    return NULL;
}

/* From JSON that is broken or cut off: each finished string goes with the key before it. */
static void pick_fragments(const struct picks *picks, struct slice answer)
{
    static const char pattern[] = "[\"']?\\b(\\w{1,20})[\"']?\\s{0,4}:|" /* a key */
                                  "\"([^\"\\\\\\n]{0,200})\"|" /* a string in double quotes */
                                  "'([^'\\\\\\n]{0,200})'";    /* or in single ones */
    const char *key = "";
    for (struct match found = { 0 }; pattern_next(pattern, answer, &found);) {
        struct slice value = found.group[2];
        if (value.len == 0)
            value = found.group[3];
        if (found.group[1].len > 0)
            key = arena_text(picks->arena, found.group[1]);
        else if (kind_of(key) < BRIEF_KINDS)
            pick_text(picks, (Pb__Detail__Kind)kind_of(key), key, arena_text(picks->arena, value));
    }
}

void picks_from_answer(const struct picks *picks, const char *untrusted_answer)
{
    /* A model that thinks aloud may try out other picks before its answer. */
    const char *start = strstr(untrusted_answer, "</think>");
    if (start == NULL)
        start = untrusted_answer;
    struct slice answer = utf8_prefix(slice_of(start), ANSWER_MAX);
    json_t *object = find_object(answer);
    if (object != NULL) {
        pick_object(picks, object);
        json_decref(object);
        return;
    }
    report(picks, "", untrusted_answer);
    pick_fragments(picks, answer);
}

static const char *spelling_of_typed(const struct picks *picks, Pb__Detail__Kind kind,
                                     const char *typed)
{
    if (!is_phrase(kind))
        return spelling_of(kind, typed, picks->tables, picks->arena);
    struct surroundings surroundings = { .spelled_rightly = slice_of(typed) };
    return spelling_of_phrase(surroundings, typed, picks->tables, picks->arena);
}

static bool keep_typed(const struct picks *picks, const Pb__Detail *typed)
{
    /* What is valid stays as it is: respelled, the assistant's pick would pass as the person's. */
    if (keep(picks, typed))
        return true;
    Pb__Detail detail = *typed;
    struct match part = { 0 };
    while (pattern_next(parts_of(detail.kind), slice_of(typed->value), &part)) {
        detail.value =
            spelling_of_typed(picks, detail.kind, arena_text(picks->arena, part.group[0]));
        if (!keep(picks, &detail))
            return false;
    }
    return part.next > 0;
}

bool picks_from_person(const struct picks *picks, Pb__Detail *const *details, size_t count,
                       struct error *err)
{
    for (size_t i = 0; i < count; i++) {
        if (!keep_typed(picks, details[i]))
            return fail_with(err, ERR_USAGE, "That detail could not be read, so nothing changed.",
                             "Write %s", kinds[details[i]->kind].hint);
        if (picks->out->n_details > BRIEF_DETAILS_MAX)
            return fail(err, ERR_LIMIT, "A brief holds 32 details at most. Remove one first.");
    }
    return true;
}
