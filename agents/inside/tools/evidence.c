#include "agents/inside/tools/evidence.h"

#include <string.h>

#include "agents/inside/check/check.h"
#include "agents/inside/check/grounds.h"
#include "agents/inside/recall/notes.h"
#include "agents/inside/recall/suggestions.h"
#include "agents/inside/tools/door.h"
#include "base/utf8.h"

enum { SOURCES_KEPT = 2000, GAPS_KEPT = 100, LINE_BYTES = 1000 };

/* A cell does one turn, so these last as long as the process. */
static struct arena arena;
static struct evidence evidence;

static const char *mended(const char *text)
{
    return utf8_repaired(&arena, slice_of(text));
}

static const char *mended_line(const char *text)
{
    return utf8_repaired(&arena, utf8_prefix(slice_of(text), LINE_BYTES));
}

void evidence_add(const Pb__Source *source)
{
    if (evidence_has(&evidence, source))
        return;
    if (evidence.source_count == SOURCES_KEPT || arena.used > 2 * CHECK_TEXTS_MAX) {
        evidence_gap("More was read than could be kept for the check of figures.");
        return;
    }
    Pb__Source *copy = codec_new(&pb__source__descriptor, &arena);
    copy->kind = source->kind;
    copy->line = source->line;
    copy->superseded = source->superseded;
    copy->path = mended(source->path);
    copy->text = mended(source->text);
    copy->date = mended_line(source->date);
    copy->title = mended_line(source->title);
    ARENA_PUSH(&arena, evidence.sources, evidence.source_count, copy);
}

void evidence_own_date(const Pb__Source *source)
{
    if (evidence_has_own_date(&evidence, source))
        return;
    Pb__Source *copy = codec_new(&pb__source__descriptor, &arena);
    copy->path = mended(source->path);
    copy->date = mended_line(source->date);
    ARENA_PUSH(&arena, evidence.dated, evidence.dated_count, copy);
}

void evidence_gap(const char *sentence)
{
    for (size_t i = 0; i < evidence.gap_count; i++)
        if (strcmp(evidence.gaps[i], sentence) == 0)
            return;
    if (evidence.gap_count < GAPS_KEPT)
        ARENA_PUSH(&arena, evidence.gaps, evidence.gap_count, mended_line(sentence));
}

void evidence_own_words(const char *text)
{
    if (evidence.own_words.len <= CHECK_TEXTS_MAX)
        buf_printf(&evidence.own_words, "%s\n", text);
}

void evidence_command(const char *command, const char *output)
{
    evidence_own_words(command);
    if (slice_trim(slice_of(output)).len == 0)
        return;
    Pb__Source source = PB__SOURCE__INIT;
    source.kind = PB__SOURCE__KIND__COMPUTED;
    source.title = arena_printf(&arena, COMMAND_TITLE "%s", command);
    source.text = output;
    evidence_add(&source);
}

void evidence_report(const Pb__Task *task, const char *answer)
{
    struct sources notes = notes_standing(task, &arena);
    evidence.standing = notes.items;
    evidence.standing_count = notes.count;
    answer = mended(answer);
    Pb__Grounds *grounds = grounds_of(&evidence, task, answer, &arena);
    if (task->side == PB__SIDE__LOCAL)
        suggestions_add(grounds, task, answer, &arena);
    door_grounds(grounds);
}
