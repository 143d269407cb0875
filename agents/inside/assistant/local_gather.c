#include "agents/inside/assistant/local_gather.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>

#include "agents/inside/assistant/local_attached.h"
#include "agents/inside/assistant/local_choice.h"
#include "agents/inside/assistant/local_earlier.h"
#include "agents/inside/assistant/wanted.h"
#include "agents/inside/assistant/web_query.h"
#include "agents/inside/compute/compute.h"
#include "agents/inside/index/attachments.h"
#include "agents/inside/index/dating.h"
#include "agents/inside/index/split.h"
#include "agents/inside/index/words.h"
#include "agents/inside/recall/recall.h"
#include "agents/inside/recall/suggestions.h"
#include "agents/inside/tools/door.h"
#include "agents/inside/tools/evidence.h"
#include "base/utf8.h"

/* On a processor, each 400 bytes cost a small model a second, and a larger one three. */
enum { WITHOUT_TOOLS_BYTES = 3400, USUAL_BYTES = 4200, LARGE_CONTEXT_BYTES = 5200 };
enum { LARGE_CONTEXT_TOKENS = 16000, QUESTION_BYTES = 1000, RECALLED_TURNS = 3 };
enum { RECALLED_BYTES_MIN = 100 }; /* less of a source would say nothing */
enum { ONE_IN_TWENTY = 20 };       /* so few passages without a meaning are not worth a word */

struct gathering {
    const Pb__Task *task;
    struct arena *arena;
    const char *question;
    struct sources sources;
    size_t room; /* bytes that are left */
};

/* At three bytes a token, the passages take at most a third of the context. */
static size_t room_for(const Pb__Task *task)
{
    if (task->without_tools)
        return MIN(WITHOUT_TOOLS_BYTES, task->context_tokens);
    if (task->context_tokens >= LARGE_CONTEXT_TOKENS)
        return LARGE_CONTEXT_BYTES;
    return MIN(USUAL_BYTES, task->context_tokens * 3 / 4);
}

/* Gives NULL, or why the texts have no meanings. */
static const char *embed(struct gathering *gathering, struct question *questions, size_t count)
{
    if (gathering->task->embedder[0] == '\0')
        return "Searched by words only. To search by meaning: airlock model get --embedder";
    Pb__Embed request = PB__EMBED__INIT;
    for (size_t i = 0; i < count; i++)
        ARENA_PUSH(gathering->arena, request.texts, request.n_texts, questions[i].text);
    const Pb__ModelEvent *event = door_embed(&request, gathering->arena);
    if (event->body_case != PB__MODEL_EVENT__BODY_EMBEDDINGS)
        return arena_printf(gathering->arena, "Searched by words only. %s",
                            event->failure->message);
    size_t dimensions = event->embeddings->dimensions;
    for (size_t i = 0; i < count; i++) {
        questions[i].embedder = gathering->task->embedder;
        questions[i].meaning =
            (struct vector){ event->embeddings->values + i * dimensions, dimensions };
    }
    return NULL;
}

/* What both searches found does best. */
static void merge(struct ranking *into, const struct ranking *other, struct arena *arena)
{
    struct passages *all = &into->passages;
    size_t own_count = all->count;
    for (size_t i = 0; i < other->passages.count; i++) {
        struct passage *passage = other->passages.items[i];
        size_t known = 0;
        while (known < own_count && all->items[known]->id != passage->id)
            known++;
        if (known == own_count) {
            passage->words = UINT32_MAX; /* they were another question's, so nothing replaces it */
            ARENA_PUSH(arena, all->items, all->count, passage);
            continue;
        }
        double better = fmax(all->items[known]->score, passage->score);
        double worse = fmin(all->items[known]->score, passage->score);
        all->items[known]->score = better + fmax(worse, 0) / 2;
    }
    passages_sort(*all);
}

static const char *start_of(const char *text, struct arena *arena)
{
    return arena_text(arena, utf8_prefix(slice_of(text), QUESTION_BYTES));
}

/* "And the excess?" is searched for with the question that it follows. It may be a new subject
 * after all, so it is searched for alone too. */
static bool search(struct gathering *gathering, const struct web_query *query,
                   struct ranking *ranking)
{
    struct arena *arena = gathering->arena;
    struct question questions[2] = { { .text = start_of(gathering->question, arena) } };
    size_t count = 1;
    if (query->follow_up) {
        questions[count++] = questions[0];
        questions[0].text =
            arena_printf(arena, "%s %s", questions[1].text, start_of(query->topic, arena));
    }
    const char *by_words_only = embed(gathering, questions, count);
    if (!ranking_find(&questions[0], ranking, arena))
        return false;
    struct ranking alone;
    if (count > 1 && query->own_count > 0 && ranking_find(&questions[1], &alone, arena))
        merge(ranking, &alone, arena);
    if (by_words_only != NULL)
        evidence_gap(by_words_only);
    else if (ranking->passages_without_meaning * ONE_IN_TWENTY > ranking->all_passages)
        evidence_gap("Some of your files were searched by words only. Airlock is still learning "
                     "what they mean.");
    return true;
}

static void tell_what_was_left_out(struct gathering *gathering, struct index_counts counts,
                                   const struct ranking *ranking)
{
    struct arena *arena = gathering->arena;
    struct buf note = { 0 };
    if (counts.waiting > 0)
        evidence_gap(arena_printf(arena, "Files that have not been read yet were left out: %jd.",
                                  (intmax_t)counts.waiting));
    if (counts.away > 0) {
        evidence_gap(arena_printf(arena,
                                  "Files on a drive that is not connected were left out: %jd.",
                                  (intmax_t)counts.away));
        buf_puts(&note, "Some files could not be searched: their drive is not connected.\n");
    }
    for (size_t i = 0; i < ranking->unreadable_count; i++) {
        const struct unreadable *file = &ranking->unreadable[i];
        door_activity(PB__ACTIVITY__KIND__COULD_NOT_READ, file->path, file->problem);
        buf_printf(&note, "The file %s could not be read. %s\n", basename(file->path),
                   file->problem);
    }
    gathering->sources.note = arena_take(arena, &note);
}

static bool has_source(const struct sources *sources, const Pb__Source *source)
{
    for (size_t i = 0; i < sources->count; i++) {
        const Pb__Source *known = sources->items[i];
        if (strcmp(known->path, source->path) == 0 && strstr(known->text, source->text) != NULL)
            return true;
    }
    return false;
}

static void add_source(struct gathering *gathering, Pb__Source *source)
{
    struct sources *sources = &gathering->sources;
    if (has_source(sources, source))
        return;
    ARENA_PUSH(gathering->arena, sources->items, sources->count, source);
    gathering->room -= MIN(gathering->room, strlen(source->text));
}

static bool states_its_date(const struct document *document, struct arena *arena)
{
    return dating_is_stated(slice_of(lookup_head(document->id, arena)), document->date) ||
           dating_is_stated(slice_of(document->name), document->date);
}

static Pb__Source *source_of(const struct document *document, struct slice text, uint32_t line,
                             struct arena *arena)
{
    char date[32] = "";
    struct tm parts;
    if (localtime_r(&(time_t){ (time_t)document->date }, &parts) != NULL)
        strftime(date, sizeof date, "%Y-%m-%d", &parts);
    Pb__Source *source = codec_new(&pb__source__descriptor, arena);
    source->path = document->path;
    source->title = document->title;
    if (document->sender[0] != '\0')
        source->title =
            arena_printf(arena, "%s" SENDER_START "%s)", document->title, document->sender);
    source->date = arena_strdup(arena, date);
    source->text = arena_text(arena, slice_trim(text));
    source->line = line;
    if (states_its_date(document, arena))
        evidence_own_date(source);
    return source;
}

/* "Summarise lease.pdf" wants the file from its start, and no passage fits such a question. */
static void add_named_file(struct gathering *gathering, struct passages ranked)
{
    for (size_t i = 0; i < ranked.count; i++) {
        const struct document *document = ranked.items[i]->document;
        const char *name = basename(document->path);
        if (strchr(name, '.') == NULL || strcasestr(gathering->question, name) == NULL)
            continue;
        const char *text = lookup_text(document->id, gathering->arena);
        if (text == NULL)
            return;
        size_t room = gathering->room;
        if (strlen(text) > room)
            room /= 2; /* the other half is for passages from further on */
        struct slice start = words_prefix(slice_of(text), room);
        add_source(gathering, source_of(document, start, 1, gathering->arena));
        if (start.len < strlen(text) && gathering->task->without_tools)
            evidence_gap(arena_printf(gathering->arena, "Only parts of %s were read.", name));
        return;
    }
}

/* A document says at its start what it is about, and that is what a brief needs of it. */
static void add_start_of_cited_file(struct gathering *gathering, struct passages ranked)
{
    enum { START_BYTES = 700 };
    const char *path = earlier_cited_file(gathering->task);
    for (size_t i = 0; path != NULL && i < ranked.count; i++) {
        const struct document *document = ranked.items[i]->document;
        if (strcmp(document->path, path) != 0)
            continue;
        const char *text = lookup_text(document->id, gathering->arena);
        if (text == NULL)
            return;
        struct slice start = words_prefix(slice_of(text), START_BYTES);
        add_source(gathering, source_of(document, start, 1, gathering->arena));
        return;
    }
}

static void add_passages(struct gathering *gathering, const struct ranking *ranking)
{
    struct wishes wishes = { .question = gathering->question,
                             .bytes = gathering->room,
                             .asked_once = gathering->task->without_tools,
                             .small_model = gathering->task->small_model };
    struct choices choices = choose_passages(ranking, wishes, gathering->arena);
    for (size_t i = 0; i < choices.count; i++) {
        const struct passage *passage = choices.items[i]->passage;
        Pb__Source *source =
            source_of(passage->document, slice_of(passage->text), passage->line, gathering->arena);
        source->superseded = choices.items[i]->superseded;
        add_source(gathering, source);
    }
}

/* False if the question asks for nothing that can be worked out. */
static bool add_computed(struct gathering *gathering, struct passages ranked)
{
    struct computed computed =
        compute_for(gathering->task, gathering->question, ranked, gathering->arena);
    for (size_t i = 0; i < computed.count; i++)
        ARENA_PUSH(gathering->arena, gathering->sources.items, gathering->sources.count,
                   computed.items[i]);
    return computed.count > 0;
}

/* What an earlier answer drew on, and what the model went to find with its tools. A sum is worked
 * out afresh instead, since its files may have changed or been withheld. Pages that
 * came home whole are searched afresh too. */
static bool is_worth_recalling(const Pb__Task *task, const Pb__Source *source)
{
    bool was_drawn_on = source->n_holds > 0;
    if (source->kind == PB__SOURCE__KIND__PAGE && task->n_pages > 0)
        return was_drawn_on && strlen(source->text) <= PASSAGE_BYTES_MAX;
    if (source_is_result(source))
        return false;
    bool came_by_a_tool = source->line == 0;
    return was_drawn_on || came_by_a_tool;
}

static void add_earlier_sources(struct gathering *gathering, size_t room)
{
    const Pb__Task *task = gathering->task;
    int turns = 0;
    for (size_t i = task->n_transcript; i > 0 && turns < RECALLED_TURNS; i--) {
        const Pb__Grounds *grounds = task->transcript[i - 1]->grounds;
        if (grounds == NULL)
            continue;
        turns++;
        for (size_t j = 0; j < grounds->n_sources && room >= RECALLED_BYTES_MIN; j++) {
            const Pb__Source *source = grounds->sources[j];
            if (!is_worth_recalling(task, source) || has_source(&gathering->sources, source))
                continue;
            Pb__Source *copy = codec_copy(source, gathering->arena);
            struct slice kept = words_prefix(slice_of(source->text), room);
            copy->text = arena_text(gathering->arena, kept);
            room -= kept.len;
            add_source(gathering, copy);
        }
    }
}

/* False if there are no shared files, or they could not be searched. */
static bool rank_shared(struct gathering *gathering, const struct web_query *query,
                        struct ranking *ranking)
{
    if (gathering->task->n_folders == 0)
        return false;
    struct index_counts counts;
    bool readable = lookup_counts(&counts);
    if (readable && counts.files == 0)
        return false;
    if (!readable || !search(gathering, query, ranking)) {
        evidence_gap(
            "The index of your files could not be read, so they were not searched. Try again.");
        return false;
    }
    tell_what_was_left_out(gathering, counts, ranking);
    return true;
}

static void add_attached(struct gathering *gathering, const char *question, size_t room)
{
    struct passages parts = attached_choose(gathering->task, question, room, gathering->arena);
    for (size_t i = 0; i < parts.count; i++) {
        const struct passage *part = parts.items[i];
        Pb__Source *source =
            source_of(part->document, slice_of(part->text), part->line, gathering->arena);
        if (part->document->shape != PB__READING__SHAPE__MAIL)
            source->date = ""; /* it is only the day when it was attached */
        add_source(gathering, source);
    }
}

/* `question` includes the one that it follows. */
static void search_files(struct gathering *gathering, const struct web_query *query,
                         const char *question)
{
    struct attachments attached = attachments_all();
    if (attached.some_unread)
        evidence_gap("An attached file could not be read, and was left out. Attach it again.");
    struct ranking ranking;
    bool has_shared = rank_shared(gathering, query, &ranking);
    if (!has_shared && attached.count == 0)
        return;
    if (!has_shared)
        ranking = (struct ranking){ 0 };
    bool has_result = false;
    bool wants_event = wanted_by(gathering->question) == WANTS_AN_EVENT; /* and no list of them */
    if (gathering->task->kind == PB__TASK__KIND__ANSWER && !wants_event)
        has_result = add_computed(gathering, ranking.passages);
    /* Beside a result, a small model would add up the rows of a passage for itself. */
    if (has_result && gathering->task->without_tools)
        return;
    if (!has_shared) {
        add_attached(gathering, question, gathering->room);
        return;
    }
    add_attached(gathering, question, gathering->room * 3 / 4);
    if (gathering->task->kind == PB__TASK__KIND__DRAFT)
        add_start_of_cited_file(gathering, ranking.passages);
    add_named_file(gathering, ranking.passages);
    add_passages(gathering, &ranking);
}

struct sources local_search(const Pb__Task *task, const char *question, struct arena *arena)
{
    struct gathering gathering = {
        .task = task, .arena = arena, .question = question, .room = room_for(task)
    };
    gathering.sources.note = "";
    if (task->n_folders > 0)
        search_files(&gathering, &(struct web_query){ 0 }, question);
    return gathering.sources;
}

/* The question says only "this mail". So other files are searched for with its title, in what room
 * it leaves. */
static void gather_about(struct gathering *gathering, const Pb__Source *about)
{
    Pb__Source *copy = codec_copy(about, gathering->arena);
    struct slice start = words_prefix(slice_of(about->text), gathering->room);
    copy->text = arena_text(gathering->arena, start);
    add_source(gathering, copy);
    if (start.len < strlen(about->text))
        evidence_gap("Only the start of it was read.");
    if (gathering->task->without_tools || about->kind != PB__SOURCE__KIND__PASSAGE)
        return; /* a small model would take the other files for the subject */
    struct ranking ranking;
    gathering->question = about->title;
    gathering->room /= 2;
    if (search(gathering, &(struct web_query){ 0 }, &ranking))
        add_passages(gathering, &ranking);
}

struct sources local_gather(Pb__Task *task, struct arena *arena)
{
    struct gathering gathering = { .task = task, .arena = arena, .room = room_for(task) };
    gathering.sources.note = "";
    if (task->n_transcript == 0)
        return gathering.sources;
    gathering.question = task->transcript[task->n_transcript - 1]->text;
    const Pb__Source *about = source_pointed_at(task);
    if (about != NULL) {
        gather_about(&gathering, about);
        return gathering.sources;
    }
    struct web_query query = web_query_of(task, arena);
    if (query.courtesy || only_asks_to_remember(gathering.question))
        return gathering.sources;
    const char *question = start_of(gathering.question, arena);
    if (query.follow_up)
        question = arena_printf(arena, "%s %s", question, start_of(query.topic, arena));
    search_files(&gathering, &query, question);
    if (wanted_by(gathering.question) == WANTS_AN_EVENT) /* whatever the model may claim */
        evidence_gap("Your calendar was not changed. Save this as a calendar entry first.");
    bool has_result = gathering.sources.count > 0 && source_is_result(gathering.sources.items[0]);
    earlier_sources_prune(task, has_result);

    if (!has_result || !task->without_tools) /* a small model would mix them into the result */
        recall_gather(task, question, &gathering.sources, arena);
    if (task->n_folders > 0 || attachments_all().count > 0) {
        size_t room = task->without_tools ? room_for(task) / 4 : room_for(task) / 2;
        add_earlier_sources(&gathering, room);
    }
    return gathering.sources;
}
