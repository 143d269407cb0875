#include "agents/inside/recall/suggestions.h"

#include <string.h>

#include "agents/inside/index/words.h"
#include "agents/inside/recall/matching.h"

enum { NOTES_MAX = 3, SUGGESTION_BYTES = 300 }; /* the warden's limits */
enum { TYPED_BYTES = 600 }; /* a longer message was pasted, and its "I" may be anyone */

/* These patterns are for folded words, in English, German, French and Spanish. */
#define FEW_WORDS "([^ ]+ ){0,3}"
#define PLEASE "(please |bitte )?"
static const char asks_to_remember[] =
    "^ " PLEASE "(remember|(keep|bear) in mind|(don t|do not) forget|make a note|note that|"
    "merke? dir|retiens|souviens toi|n oublie pas|recuerda|no olvides)( bitte)?( that| dass| que)? "
    "$";
static const char not_a_fact[] = "^ (to|when|what|how|where|who|why|the time|me|this|it|de) ";
static const char states_what_lasts[] =
    "^ (i|we|my|our) " FEW_WORDS "(am|m|is|are|re|s) "
    "(also |all |both |severely |very |a )?"
    "(allergic|[a-z]+ intolerant|vegetarians?|vegans?|diabetic|co?eliac|asthmatic|called|named) |"
    "^ (i|we|my|our) " FEW_WORDS "(has|have) " FEW_WORDS "(allergy|asthma|diabetes|epilepsy) |"
    "^ (i|we|my|our) " FEW_WORDS "(lives? in|(was|were) born|birthday is|drives? an?) |"
    "^ my name is |"
    "^ (my|our) (dentist|doctor|gp|vet|landlord|plumber|pharmacy) is (dr|mr|mrs|ms) |"
    "^ (ich|wir|meine?|unsere?) " FEW_WORDS "(bin|ist|sind) (allergisch|vegetarier|vegan)|"
    "^ (ich|wir) wohnen? in |^ (meine?|unsere?) [^ ]+ heisst |"
    "^ (je|nous|mon|ma|notre) " FEW_WORDS "(suis|est|sommes) (allergique|vegetarien)|"
    "^ (j habite|nous habitons) |^ (vivo|vivimos) en |"
    "^ (soy|somos|(mi|nuestr[oa]) " FEW_WORDS "es) (alergic|vegetarian|vegan)";
static const char doubts[] =
    " (if|whether|maybe|might|may|think|wonder|want|would|could|wish|to (live|drive|have)) ";
static const char about_the_household[] =
    " (i|me|my|mine|we|us|our|ours|ich|wir|meine?[mnrs]?|unsere?[mnrs]?|je|mon|ma|mes|nous|notre|"
    "nos|mi|mis|nuestr[oa]s?) ";
static const char about_the_world[] =
    " (weather|forecast|news|exchange rate|opening hours|in general|generally|typical|typically|"
    "going rate|normal range|side effects|on the (web|internet)|search the web|wetter|nachrichten|"
    "allgemein|allgemeinen|nebenwirkungen|meteo|en general|noticias) ";
static const char sends_to_the_web[] = " ask the web | (no|have|access to the) internet ";

/* What the model gave to its tools. A cell does one turn, so these last as long as the process. */
static struct string_list models_notes;
static const char *models_question;

static const char *last_message(const Pb__Task *task)
{
    if (task->n_transcript == 0)
        return "";
    return task->transcript[task->n_transcript - 1]->text;
}

static bool is_noted(const Pb__Task *task, struct slice text)
{
    for (size_t i = 0; i < task->n_notes; i++)
        if (has_words_of(slice_of(task->notes[i]->text), text))
            return true;
    return false;
}

/* So that a model proposes what the person said, and not what a file or a page told it to. */
static bool person_said(const Pb__Task *task, const char *note, struct arena *arena)
{
    enum { MESSAGES_BACK = 3 }; /* "remember that" may point at the exchange before it */
    struct matcher matcher = { 0 };
    matcher_ask(&matcher, note, "", arena);
    uint64_t said = 0;
    for (size_t back = 1; back <= MESSAGES_BACK && back <= task->n_transcript; back++) {
        const Pb__Message *message = task->transcript[task->n_transcript - back];
        if (message->role == PB__MESSAGE__ROLE__USER)
            said |= matcher_terms(&matcher, slice_of(message->text));
    }
    bool asked_for_it =
        words_match(" (remember|note|merke?|retiens|recuerda) ", slice_of(last_message(task)));
    return asked_for_it || matcher_share(&matcher, said) >= 0.4;
}

/* NULL, with the reason in the result, if it is missing or too long. */
static const char *short_argument(struct tool_call *call, const char *name)
{
    if (!tool_needs(call, name))
        return NULL;
    struct slice text = slice_trim(slice_of(tool_text(call, name)));
    if (text.len > SUGGESTION_BYTES) {
        buf_puts(&call->result, "Error: that is too long. Give one short sentence.");
        return NULL;
    }
    return arena_text(call->arena, text);
}

void suggest_note(struct tool_call *call)
{
    const char *note = short_argument(call, "text");
    if (note == NULL)
        return;
    if (is_noted(call->task, slice_of(note))) {
        buf_puts(&call->result, "The notes say that already.");
    } else if (!person_said(call->task, note, call->arena)) {
        buf_puts(&call->result, "Not proposed: a note is only for what the person has just said.");
    } else if (models_notes.count == NOTES_MAX) {
        buf_puts(&call->result, "Not proposed: that is enough notes for one answer.");
    } else {
        ARENA_PUSH(call->arena, models_notes.items, models_notes.count, note);
        buf_puts(&call->result, "Proposed. It is not a note until the person keeps it.");
    }
}

void suggest_web_question(struct tool_call *call)
{
    const char *question = short_argument(call, "question");
    if (question == NULL)
        return;
    models_question = question;
    buf_puts(&call->result,
             "Suggested. Only the person can send it. Now answer as far as you can.");
}

/* Takes a sentence off `rest`, with its mark. The point of "Dr. Shah" ends none. */
static struct slice take_sentence(struct slice *rest)
{
    struct slice sentence = { rest->ptr, 0 };
    bool ended = false;
    while (!ended && sentence.len < rest->len) {
        char mark = sentence.ptr[sentence.len];
        sentence.len++;
        bool before_space = sentence.len == rest->len || sentence.ptr[sentence.len] == ' ';
        ended = mark == '\n' || (before_space && strchr(".!?", mark) != NULL);
        if (ended && mark == '.')
            ended = !words_match(" (dr|mr|mrs|ms|st|no|prof|[a-z]) $", sentence);
    }
    *rest = slice_skip(*rest, sentence.len);
    return slice_trim(sentence);
}

/* What follows "remember that", or nothing if the sentence does not start so. */
static struct slice what_to_remember(struct slice sentence)
{
    enum { OPENING_WORDS = 5 };
    struct slice fact = { "", 0 };
    struct slice rest = sentence;
    struct word word = { 0 };
    for (int i = 0; i < OPENING_WORDS && words_next(&rest, &word); i++) {
        const char *end = word.source.ptr + word.source.len;
        struct slice opening = { sentence.ptr, (size_t)(end - sentence.ptr) };
        if (words_match(asks_to_remember, opening))
            fact = slice_skip(sentence, opening.len);
    }
    buf_free(&word.folded);
    while (fact.len > 0 && strchr(" ,:", fact.ptr[0]) != NULL)
        fact = slice_skip(fact, 1);
    if (memchr(fact.ptr, ' ', fact.len) == NULL || words_match(not_a_fact, fact))
        fact.len = 0;
    return fact;
}

/* The part of a sentence that is worth a note, which may be none. */
static struct slice lasting_part(struct slice sentence)
{
    struct slice none = { "", 0 };
    if (slice_ends(sentence, "?") || sentence.len > SUGGESTION_BYTES)
        return none;
    struct slice fact = what_to_remember(sentence);
    if (fact.len > 0)
        return fact;
    if (words_match(states_what_lasts, sentence) && !words_match(doubts, sentence))
        return sentence;
    return none;
}

bool only_asks_to_remember(const char *message)
{
    struct slice rest = slice_trim(slice_of(message));
    if (rest.len > SUGGESTION_BYTES || slice_ends(rest, "?"))
        return false;
    struct slice first = take_sentence(&rest);
    return rest.len == 0 && what_to_remember(first).len > 0;
}

static void add_persons_statements(Pb__Grounds *grounds, const Pb__Task *task, struct arena *arena)
{
    struct slice rest = slice_of(last_message(task));
    if (rest.len > TYPED_BYTES)
        return;
    while (rest.len > 0 && grounds->n_proposed_notes < NOTES_MAX) {
        struct slice note = lasting_part(take_sentence(&rest));
        if (note.len > 0 && !is_noted(task, note))
            ARENA_PUSH(arena, grounds->proposed_notes, grounds->n_proposed_notes,
                       arena_text(arena, note));
    }
}

static bool rests_on_a_source(const Pb__Grounds *grounds)
{
    for (size_t i = 0; i < grounds->n_sources; i++)
        if (grounds->sources[i]->n_holds > 0 || grounds->sources[i]->kind == PB__SOURCE__KIND__PAGE)
            return true;
    return false;
}

/* A small model cannot be trusted to leave the household out of a question. So the person's own is
 * suggested, if it is general as it stands. */
static const char *persons_question(const Pb__Grounds *grounds, const Pb__Task *task,
                                    const char *answer, struct arena *arena)
{
    struct slice question = slice_trim(slice_of(last_message(task)));
    if (question.len > SUGGESTION_BYTES || !slice_ends(question, "?") || rests_on_a_source(grounds))
        return "";
    if (words_match(about_the_household, question))
        return "";
    if (words_match(about_the_world, question) || words_match(sends_to_the_web, slice_of(answer)))
        return arena_text(arena, question);
    return "";
}

static bool was_suggested(const Pb__Task *task, const char *question)
{
    for (size_t i = 0; i < task->n_transcript; i++) {
        const Pb__Grounds *grounds = task->transcript[i]->grounds;
        if (grounds != NULL && has_words_of(slice_of(grounds->web_question), slice_of(question)))
            return true;
    }
    return false;
}

void suggestions_add(Pb__Grounds *grounds, const Pb__Task *task, const char *answer,
                     struct arena *arena)
{
    grounds->proposed_notes = models_notes.items;
    grounds->n_proposed_notes = models_notes.count;
    if (models_notes.count == 0)
        add_persons_statements(grounds, task, arena);

    const char *question = models_question;
    if (question == NULL && task->without_tools)
        question = persons_question(grounds, task, answer, arena);
    if (question != NULL && !was_suggested(task, question))
        grounds->web_question = question;
}
