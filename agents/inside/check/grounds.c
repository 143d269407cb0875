#include "agents/inside/check/grounds.h"

#include <string.h>

#include "agents/inside/check/check.h"
#include "agents/inside/check/excerpt.h"
#include "base/utf8.h"

enum { SOURCES_MAX = 60, GAPS_MAX = 16, SPELLING_MAX = 300 };
#define TEXTS_BYTES (160 * KIB) /* of the 256 KiB that the warden takes */
#define PASSAGE_BYTES (8 * KIB)
#define COMPUTED_BYTES (60 * KIB)

/* What our own prompts tell the model to say. */
static const char our_words[] = "Ask the web";

struct listed {
    Pb__Source *source;
    struct findings findings; /* in its text */
};

struct work {
    const struct evidence *evidence;
    struct arena *arena;
    struct check *check;
    const char *today;
    struct findings in_sources;
    struct findings known; /* from the person, or from us */
    struct findings own_words;
    struct listed **listed;
    size_t listed_count;
};

bool evidence_has(const struct evidence *evidence, const Pb__Source *source)
{
    for (size_t i = 0; i < evidence->source_count; i++) {
        const Pb__Source *known = evidence->sources[i];
        if (strcmp(known->path, source->path) == 0 && strcmp(known->text, source->text) == 0)
            return true;
    }
    return false;
}

bool evidence_has_own_date(const struct evidence *evidence, const Pb__Source *source)
{
    for (size_t i = 0; i < evidence->dated_count; i++) {
        const Pb__Source *known = evidence->dated[i];
        if (strcmp(known->path, source->path) == 0 && strcmp(known->date, source->date) == 0)
            return true;
    }
    return false;
}

bool source_is_earlier_answer(const Pb__Source *source)
{
    return source->kind == PB__SOURCE__KIND__CHAT &&
           slice_starts(slice_of(source->title), EARLIER_ANSWER_TITLE);
}

static const char *spelling(const struct work *work, size_t figure)
{
    return arena_text(work->arena, utf8_prefix(check_figure(work->check, figure), SPELLING_MAX));
}

static void look_in(struct work *work, const char *text, enum text_role role,
                    struct findings *findings)
{
    check_text(work->check, (struct text){ slice_of(text), role, work->today }, findings);
}

/* A command can print whatever the model put in it, and that is no finding. */
static void drop_own_words(struct work *work, const Pb__Source *source, struct findings *findings)
{
    struct findings own = work->own_words;
    look_in(work, source->title, TEXT_COMMAND, &own);
    for (size_t i = 0; i < CHECK_FIGURES_MAX; i++)
        if (own.found[i])
            findings->found[i] = false;
}

/* Lists the source. One of an earlier turn is listed only if it holds a figure not found so far. */
static void look_in_source(struct work *work, const Pb__Source *source, bool earlier)
{
    struct text text = { slice_of(source->text), TEXT_ORDINARY, source->date };
    if (text.date[0] == '\0')
        text.date = work->today;
    struct listed listed = { 0 };
    if (!source_is_earlier_answer(source)) /* which may have been made up */
        check_text(work->check, text, &listed.findings);
    bool of_command = source->kind == PB__SOURCE__KIND__COMPUTED &&
                      slice_starts(slice_of(source->title), COMMAND_TITLE);
    if (of_command)
        drop_own_words(work, source, &listed.findings);
    struct findings held = listed.findings;
    if (source->kind == PB__SOURCE__KIND__CHAT) {
        look_in(work, source->date, TEXT_ORDINARY, &held);
    } else if (!of_command) {
        look_in(work, source->title, TEXT_ORDINARY, &held);
        if (evidence_has_own_date(work->evidence, source))
            look_in(work, source->date, TEXT_ORDINARY, &held);
        look_in(work, source->path, TEXT_NAME, &held);
    }

    listed.source = arena_copy(work->arena, source, sizeof *source);
    listed.source->holds = NULL;
    listed.source->n_holds = 0;
    bool holds_news = false;
    for (size_t i = 0; i < check_count(work->check); i++) {
        if (!held.found[i])
            continue;
        ARENA_PUSH(work->arena, listed.source->holds, listed.source->n_holds, spelling(work, i));
        if (!work->in_sources.found[i])
            holds_news = true;
        work->in_sources.found[i] = true;
    }
    if (!earlier || holds_news)
        ARENA_PUSH(work->arena, work->listed, work->listed_count,
                   arena_copy(work->arena, &listed, sizeof listed));
}

static bool all_in_sources(const struct work *work)
{
    for (size_t i = 0; i < check_count(work->check); i++)
        if (!work->in_sources.found[i])
            return false;
    return true;
}

/* Newest first. The text of an earlier answer is never evidence: it may have been made up. */
static void look_in_earlier_turns(struct work *work, const Pb__Task *task)
{
    for (size_t i = task->n_transcript; i > 0 && !all_in_sources(work); i--) {
        const Pb__Message *message = task->transcript[i - 1];
        if (message->role == PB__MESSAGE__ROLE__USER)
            look_in(work, message->text, TEXT_ORDINARY, &work->known);
        const Pb__Grounds *grounds = message->grounds;
        for (size_t j = 0; grounds != NULL && j < grounds->n_sources; j++)
            if (!evidence_has(work->evidence, grounds->sources[j]))
                look_in_source(work, grounds->sources[j], true);
    }
}

/* Drops sources from the end until the rest fit, those that hold nothing first. */
static void keep_the_best(struct work *work)
{
    size_t holders = 0;
    for (size_t i = 0; i < work->listed_count; i++)
        if (work->listed[i]->source->n_holds > 0)
            holders++;
    size_t room_for_others = holders < SOURCES_MAX ? SOURCES_MAX - holders : 0;
    size_t kept = 0;
    for (size_t i = 0; i < work->listed_count && kept < SOURCES_MAX; i++) {
        if (work->listed[i]->source->n_holds == 0) {
            if (room_for_others == 0)
                continue;
            room_for_others--;
        }
        work->listed[kept++] = work->listed[i];
    }
    work->listed_count = kept;
}

static size_t size_within(const Pb__Source *source, size_t share)
{
    size_t most = source->kind == PB__SOURCE__KIND__COMPUTED ? COMPUTED_BYTES : PASSAGE_BYTES;
    size_t size = strlen(source->text);
    if (size > most)
        size = most;
    return size < share ? size : share;
}

/* The most that one text may take, if all are to fit. */
static size_t fair_share(const struct work *work)
{
    for (size_t share = COMPUTED_BYTES;; share -= share / 8) {
        size_t total = 0;
        for (size_t i = 0; i < work->listed_count; i++)
            total += size_within(work->listed[i]->source, share);
        if (total <= TEXTS_BYTES)
            return share;
    }
}

static void list_sources(struct work *work, Pb__Grounds *grounds)
{
    keep_the_best(work);
    size_t share = fair_share(work);
    for (size_t i = 0; i < work->listed_count; i++) {
        Pb__Source *source = work->listed[i]->source;
        excerpt_source(source, &work->listed[i]->findings, size_within(source, share), work->arena);
        ARENA_PUSH(work->arena, grounds->sources, grounds->n_sources, source);
    }
}

static void list_gaps(const struct work *work, Pb__Grounds *grounds)
{
    const struct evidence *evidence = work->evidence;
    if (check_answer_was_cut(work->check))
        ARENA_PUSH(work->arena, grounds->gaps, grounds->n_gaps,
                   "This answer is too long to check whole. Only its first figures were checked.");
    if (check_texts_were_cut(work->check) && grounds->n_unsupported > 0)
        ARENA_PUSH(work->arena, grounds->gaps, grounds->n_gaps,
                   "The sources are too long to look through whole. A figure that is marked may "
                   "stand in the rest.");
    for (size_t i = 0; i < evidence->gap_count && i < GAPS_MAX; i++)
        ARENA_PUSH(work->arena, grounds->gaps, grounds->n_gaps, evidence->gaps[i]);
    if (evidence->gap_count > GAPS_MAX)
        ARENA_PUSH(work->arena, grounds->gaps, grounds->n_gaps,
                   "More searches failed than are listed here.");
}

Pb__Grounds *grounds_of(const struct evidence *evidence, const Pb__Task *task, const char *answer,
                        struct arena *arena)
{
    struct work work = { .evidence = evidence, .arena = arena };
    work.check = check_new(slice_of(answer));
    work.today = task->today + strcspn(task->today, "0123456789"); /* past the day's name */
    look_in(&work, buf_text(&evidence->own_words), TEXT_COMMAND, &work.own_words);
    for (size_t i = 0; i < evidence->source_count; i++)
        look_in_source(&work, evidence->sources[i], false);
    for (size_t i = 0; i < evidence->standing_count; i++)
        look_in_source(&work, evidence->standing[i], true);
    look_in(&work, work.today, TEXT_ORDINARY, &work.known);
    look_in(&work, our_words, TEXT_ORDINARY, &work.known);
    for (size_t i = 0; i < task->n_folders; i++)
        look_in(&work, task->folders[i], TEXT_NAME, &work.known);
    look_in_earlier_turns(&work, task);

    Pb__Grounds *grounds = codec_new(&pb__grounds__descriptor, arena);
    for (size_t i = 0; i < check_count(work.check); i++)
        if (!work.in_sources.found[i] && !work.known.found[i])
            ARENA_PUSH(arena, grounds->unsupported, grounds->n_unsupported, spelling(&work, i));
    list_sources(&work, grounds);
    list_gaps(&work, grounds);
    check_destroy(work.check);
    return grounds;
}
