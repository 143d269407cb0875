#include "agents/inside/recall/chats.h"

#include <string.h>
#include <time.h>

#include "agents/inside/check/grounds.h"
#include "agents/inside/index/split.h"
#include "agents/inside/index/words.h"
#include "agents/inside/reader/lines.h"
#include "agents/inside/recall/matching.h"
#include "base/utf8.h"

enum { NEIGHBOURS = 4, HEADING_BYTES = 30, QUESTION_BYTES = 300, LOOKED_AT_MAX = 60 };

/* What the person stated is what was decided. What they asked tells the least. */
#define STATEMENT_WEIGHT 1.4
#define QUESTION_WEIGHT 0.8
#define STATEMENT_SHARE_MIN 0.6

/* These lists and patterns are folded, as index/words.h folds. */
static const char looking_back[] =
    " (did|have|had) (we|you|i) ([a-z]+ )?(decide|agree|discuss|talk|chat|say|said|tell|told|"
    "mention|suggest|recommend|advise|conclude|settle|cho?ose)|"
    " (we|you|i) ([a-z]+ )?(decided|agreed|discussed|talked|chatted|said|told|mentioned|suggested|"
    "recommended|advised|concluded|settled|chose) |"
    " (earlier|previous|last|other|another|our|old) (chat|conversation|decision)|"
    " (do you (remember|recall)|remind me wh|your (advice|suggestion|recommendation))|"
    " (wir|du|ich) (.* )?(entschieden|beschlossen|besprochen|gesagt|empfohlen|vereinbart) |"
    " (nous|tu|vous|on|ai) (.* )?(decide|convenu|discute|conseille|recommande) |"
    " (decidimos|acordamos|hablamos|dijiste|recomendaste|hemos decidido) ";
/* They say that an earlier chat is meant, and not which. */
static const char talk_words[] =
    "decide decided decision agree agreed discuss discussed talk talked chat chats chatted "
    "conversation say said told mention mentioned suggest suggested suggestion recommend "
    "recommended recommendation advise advised advice conclude concluded settle settled choose "
    "chose remember recall remind earlier previous last time other another again before end "
    "yesterday entschieden beschlossen besprochen gesagt empfohlen vereinbart hast habe wegen uber "
    "zum zur uns convenu discute conseille recommande avons qu pour sur decidimos acordamos "
    "hablamos dijiste recomendaste hemos decidido sobre";
static const char asking_words[] =
    "what whats when where which who why how is are was were do does did can could will would "
    "should please tell show list find give write summarise summarize explain look search wann wo "
    "wer wie welche warum bitte quand quel quelle combien comment cuando cuanto donde cual";

struct search {
    const Pb__Task *task;
    struct arena *arena;
    struct matcher matcher;
    uint64_t *terms;       /* that each message has */
    struct scored *ranked; /* one for each message */
};

bool asks_about_chats(const char *question)
{
    return words_match(looking_back, utf8_prefix(slice_of(question), QUESTION_BYTES));
}

static bool is_persons(const Pb__Recollection *message)
{
    return message->role == PB__MESSAGE__ROLE__USER;
}

static bool is_statement(const Pb__Recollection *message)
{
    struct slice text = slice_trim(slice_of(message->text));
    if (!is_persons(message) || slice_ends(text, "?") || slice_ends(text, "？"))
        return false;
    struct word first = { 0 };
    bool states = words_next(&text, &first) && !word_in(buf_slice(&first.folded), asking_words);
    buf_free(&first.folded);
    return states;
}

static bool are_of_one_chat(const Pb__Task *task, size_t one, size_t other)
{
    return strcmp(task->earlier[one]->chat, task->earlier[other]->chat) == 0;
}

static struct search begin(const Pb__Task *task, const char *question, struct arena *arena)
{
    struct search search = { .task = task, .arena = arena };
    matcher_ask(&search.matcher, question, talk_words, arena);
    search.terms = arena_alloc(arena, task->n_earlier * sizeof *search.terms);
    search.ranked = arena_alloc(arena, task->n_earlier * sizeof *search.ranked);
    for (size_t i = 0; i < task->n_earlier; i++) {
        search.terms[i] = matcher_read(&search.matcher, slice_of(task->earlier[i]->text));
        search.ranked[i].place = i;
    }
    return search;
}

/* "Then let us take the second" is about whatever the messages around it are about. */
static double score_with_neighbours(const struct search *search, size_t place)
{
    const Pb__Task *task = search->task;
    const Pb__Recollection *message = task->earlier[place];
    if (search->matcher.term_count == 0) /* "What did we talk about?" means the latest. */
        return are_of_one_chat(task, place, 0) ? 1 : 0;
    uint64_t around = matcher_terms(&search->matcher, slice_of(message->title));
    size_t first = place > NEIGHBOURS ? place - NEIGHBOURS : 0;
    for (size_t i = first; i <= place + NEIGHBOURS && i < task->n_earlier; i++)
        if (are_of_one_chat(task, place, i))
            around |= search->terms[i];
    double score = matcher_share(&search->matcher, around);
    score += matcher_share(&search->matcher, search->terms[place]) / 2;
    if (is_statement(message))
        return score * STATEMENT_WEIGHT;
    return is_persons(message) ? score * QUESTION_WEIGHT : score;
}

/* Asking again what was decided decides nothing, and the answer to that is second hand. */
static bool only_looks_back(const Pb__Task *task, size_t place)
{
    size_t asked = place;
    if (!is_persons(task->earlier[place]))
        asked++; /* the newest come first */
    if (asked == task->n_earlier || !are_of_one_chat(task, place, asked))
        return false;
    const Pb__Recollection *question = task->earlier[asked];
    return is_persons(question) && !is_statement(question) && asks_about_chats(question->text);
}

static struct slice best_part(const struct search *search, const char *text, size_t bytes)
{
    struct slice rest = slice_of(text);
    struct slice best = rest;
    double best_share = -1;
    struct slice part;
    while (best_share < 1 && strlen(text) > bytes &&
           split_next(&rest, PB__READING__SHAPE__PROSE, &part)) {
        double share = matcher_share(&search->matcher, matcher_terms(&search->matcher, part));
        if (share > best_share) {
            best = part;
            best_share = share;
        }
    }
    return slice_trim(words_prefix(best, bytes));
}

static Pb__Source *source_of(const Pb__Recollection *message, struct slice text,
                             struct arena *arena)
{
    char date[32] = "";
    struct tm parts;
    if (message->time > 0 && localtime_r(&(time_t){ (time_t)message->time }, &parts) != NULL)
        strftime(date, sizeof date, "%Y-%m-%d", &parts);
    Pb__Source *source = codec_new(&pb__source__descriptor, arena);
    source->kind = PB__SOURCE__KIND__CHAT;
    source->path = message->chat;
    source->title = message->title;
    if (!is_persons(message))
        source->title = arena_printf(arena, EARLIER_ANSWER_TITLE "%s", message->title);
    source->date = arena_strdup(arena, date);
    source->text = arena_text(arena, text);
    return source;
}

static struct sources take_best(struct search *search, size_t bytes)
{
    const Pb__Task *task = search->task;
    scored_sort(search->ranked, task->n_earlier);
    Pb__Source **taken =
        (Pb__Source **)arena_alloc(search->arena, task->n_earlier * sizeof(void *));
    size_t part_bytes = bytes / 2;
    double highest = 0;
    for (size_t i = 0; i < task->n_earlier && i < LOOKED_AT_MAX; i++) {
        struct scored next = search->ranked[i];
        if (next.score <= highest / 2)
            break;
        const Pb__Recollection *message = task->earlier[next.place];
        struct slice part = best_part(search, message->text, part_bytes);
        if (part.len + HEADING_BYTES > bytes || only_looks_back(task, next.place))
            continue;
        if (highest == 0)
            highest = next.score;
        bytes -= part.len + HEADING_BYTES;
        taken[next.place] = source_of(message, part, search->arena);
    }
    struct sources found = { .note = "" };
    for (size_t i = task->n_earlier; i > 0; i--)
        if (taken[i - 1] != NULL)
            ARENA_PUSH(search->arena, found.items, found.count, taken[i - 1]);
    return found;
}

struct sources chats_find(const Pb__Task *task, const char *question, size_t bytes,
                          struct arena *arena)
{
    struct search search = begin(task, question, arena);
    for (size_t i = 0; i < task->n_earlier; i++)
        search.ranked[i].score = score_with_neighbours(&search, i);
    return take_best(&search, bytes);
}

struct sources chats_find_statements(const Pb__Task *task, const char *question, size_t bytes,
                                     struct arena *arena)
{
    struct search search = begin(task, question, arena);
    for (size_t i = 0; i < task->n_earlier; i++) {
        const Pb__Recollection *message = task->earlier[i];
        double share = matcher_share(&search.matcher, search.terms[i]);
        if (share < STATEMENT_SHARE_MIN || !is_statement(message))
            continue;
        if (!has_words_of(slice_of(question), slice_of(message->text))) /* it says something more */
            search.ranked[i].score = share;
    }
    return take_best(&search, bytes);
}
