/* Grounds are stored with every answer, so they are bounded here. An honest agent may have found
 * more than fits, so the excess is cut and the turn goes on. */
#include "agents/warden/grounds.h"

#include <string.h>

#include "base/utf8.h"

enum { SOURCES_MAX = 60, FIGURES_MAX = 200, GAPS_MAX = 20, PROPOSALS_MAX = 3 };
enum { SUGGESTION_BYTES = 300 };
#define PAGE_TEXT_BYTES (256 * KIB)
#define TOTAL_BYTES (256 * KIB)
#define PASSAGE_BYTES (64 * KIB)
#define LINE_BYTES (8 * KIB) /* as long as a page's address may be */

struct budget {
    struct arena *arena;
    size_t bytes_left;
    bool clipped;
};

static const char *take_text(struct budget *budget, const char *untrusted_text, size_t most)
{
    if (most > budget->bytes_left)
        most = budget->bytes_left;
    struct slice kept = utf8_prefix(slice_of(untrusted_text), most);
    if (kept.len < strlen(untrusted_text))
        budget->clipped = true;
    budget->bytes_left -= kept.len;
    return arena_text(budget->arena, kept);
}

/* Adds at most `most` of the lines to the list at `kept`, and returns how many it added. */
static size_t take_lines(struct budget *budget, const char *const *untrusted_lines, size_t count,
                         size_t most, const char ***kept)
{
    if (count > most) {
        count = most;
        budget->clipped = true;
    }
    size_t kept_count = 0;
    for (size_t i = 0; i < count; i++) {
        const char *line = take_text(budget, untrusted_lines[i], LINE_BYTES);
        if (line[0] != '\0')
            ARENA_PUSH(budget->arena, *kept, kept_count, line);
    }
    return kept_count;
}

/* Its text comes later, so that one long passage cannot crowd out the names of the others. */
static Pb__Source *take_source_without_text(struct budget *budget, const Pb__Source *untrusted)
{
    Pb__Source *source = codec_new(&pb__source__descriptor, budget->arena);
    source->kind = untrusted->kind;
    source->line = untrusted->line;
    source->superseded = untrusted->superseded;
    source->path = take_text(budget, untrusted->path, LINE_BYTES);
    source->date = take_text(budget, untrusted->date, LINE_BYTES);
    source->title = take_text(budget, untrusted->title, LINE_BYTES);
    source->n_holds =
        take_lines(budget, untrusted->holds, untrusted->n_holds, FIGURES_MAX, &source->holds);
    return source;
}

/* Cut short, a question or a note could mean something else, so a long one is left out. */
static const char *take_suggestion(const char *untrusted_text, struct arena *arena)
{
    struct slice text = slice_trim(slice_of(untrusted_text));
    if (text.len > SUGGESTION_BYTES)
        return "";
    return arena_text(arena, text);
}

static void take_suggestions(Pb__Grounds *grounds, const Pb__Grounds *untrusted,
                             struct arena *arena)
{
    grounds->web_question = take_suggestion(untrusted->web_question, arena);
    for (size_t i = 0; i < untrusted->n_proposed_notes && i < PROPOSALS_MAX; i++) {
        const char *note = take_suggestion(untrusted->proposed_notes[i], arena);
        if (note[0] != '\0')
            ARENA_PUSH(arena, grounds->proposed_notes, grounds->n_proposed_notes, note);
    }
}

Pb__Source *page_rebuild(const Pb__Source *untrusted, struct arena *arena)
{
    struct budget budget = { .arena = arena, .bytes_left = 3 * LINE_BYTES + PAGE_TEXT_BYTES };
    Pb__Source *page = codec_new(&pb__source__descriptor, arena);
    page->kind = PB__SOURCE__KIND__PAGE;
    page->path = take_text(&budget, untrusted->path, LINE_BYTES);
    page->date = take_text(&budget, untrusted->date, LINE_BYTES);
    page->title = take_text(&budget, untrusted->title, LINE_BYTES);
    page->text = take_text(&budget, untrusted->text, PAGE_TEXT_BYTES);
    return page;
}

Pb__Grounds *grounds_rebuild(const Pb__Grounds *untrusted, struct arena *arena)
{
    struct budget budget = { .arena = arena, .bytes_left = TOTAL_BYTES };
    Pb__Grounds *grounds = codec_new(&pb__grounds__descriptor, arena);
    take_suggestions(grounds, untrusted, arena);

    /* The warnings come first, because they matter most. */
    grounds->n_unsupported = take_lines(&budget, untrusted->unsupported, untrusted->n_unsupported,
                                        FIGURES_MAX, &grounds->unsupported);
    grounds->n_gaps =
        take_lines(&budget, untrusted->gaps, untrusted->n_gaps, GAPS_MAX, &grounds->gaps);

    size_t count = untrusted->n_sources;
    if (count > SOURCES_MAX) {
        count = SOURCES_MAX;
        budget.clipped = true;
    }
    for (size_t i = 0; i < count; i++) {
        Pb__Source *source = take_source_without_text(&budget, untrusted->sources[i]);
        ARENA_PUSH(arena, grounds->sources, grounds->n_sources, source);
    }
    for (size_t i = 0; i < count; i++)
        grounds->sources[i]->text = take_text(&budget, untrusted->sources[i]->text, PASSAGE_BYTES);

    if (budget.clipped)
        ARENA_PUSH(arena, grounds->gaps, grounds->n_gaps,
                   "This answer's sources and marks were too long to keep whole. Some are cut or "
                   "left out.");
    return grounds;
}
