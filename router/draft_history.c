#include "router/draft_history.h"

#include <ctype.h>
#include <string.h>

#include "airlock/known.h"
#include "base/utf8.h"
#include "router/drafts.h"
#include "schemas/finding_notes.h"

/* A shorter number stands in too many texts by chance. */
enum { SHORTEST_FIGURE = 3 };

/* NULL if there was none, or it has been forgotten. */
static const Pb__Draft *draft_before(struct store *store, const Pb__Draft *draft,
                                     struct arena *arena)
{
    struct error none;
    return draft_find(store, draft->replaces, arena, &none);
}

const Pb__Draft *draft_before_prose(struct store *store, const Pb__Draft *draft,
                                    struct arena *arena)
{
    const Pb__Draft *older = draft_before(store, draft, arena);
    while (older != NULL && older->level == PB__LEVEL__PROSE)
        older = draft_before(store, older, arena);
    return older;
}

/* Where `words` stand in `text`, in any case and perhaps with a plural's s. Empty if nowhere. */
static struct slice find_words(const char *text, struct slice words)
{
    const char *at = utf8_find(slice_of(text), words);
    while (at != NULL) {
        struct slice found = utf8_prefix(slice_of(at), words.len);
        if (at[found.len] == 's')
            found.len++;
        bool starts_word = at == text || !isalnum((unsigned char)at[-1]);
        if (starts_word && !isalnum((unsigned char)at[found.len]))
            return found;
        at = utf8_find(slice_of(at + 1), words);
    }
    return slice_of("");
}

static bool is_flagged(const Pb__Draft *draft, struct slice words)
{
    for (size_t i = 0; i < draft->n_findings; i++)
        if (slice_equal(slice_of(draft->findings[i]->text), words))
            return true;
    return false;
}

static bool all_hold(struct string_list texts, struct slice words)
{
    for (size_t i = 0; i < texts.count; i++)
        if (find_words(texts.items[i], words).len == 0)
            return false;
    return true;
}

/* `since` has the drafts' texts since the words were taken out. If they stood elsewhere in each,
 * they never left. */
static void flag_words(Pb__Draft *draft, struct string_list since, struct slice words,
                       struct arena *arena)
{
    if (all_hold(since, words))
        return;
    for (size_t i = 0; i < draft->n_lines; i++) {
        struct slice found = find_words(draft->lines[i]->text, words);
        if (draft->lines[i]->by_person || found.len == 0 || is_flagged(draft, found))
            continue;
        Pb__Finding *finding = codec_new(&pb__finding__descriptor, arena);
        finding->kind = PB__FINDING__KIND__COPIED_FROM_CONVERSATION;
        finding->text = arena_text(arena, found);
        finding->note = NOTE_TAKEN_OUT;
        ARENA_PUSH(arena, draft->findings, draft->n_findings, finding);
    }
}

/* Prose has its own words for "budget 180 USD a night", so of such a detail the figures count. */
static void flag_detail(Pb__Draft *draft, struct string_list since, const Pb__Detail *detail,
                        struct arena *arena)
{
    struct slice rest = slice_of(note_value(detail->value));
    flag_words(draft, since, rest, arena);
    struct slice word;
    while (slice_split(&rest, ' ', &word))
        if (word.len >= SHORTEST_FIGURE && isdigit((unsigned char)word.ptr[0]))
            flag_words(draft, since, word, arena);
}

/* What went with a move on the ladder was only set aside. */
static void flag_taken_out(Pb__Draft *draft, const Pb__Draft *older, const Pb__Draft *edited,
                           struct string_list since, struct arena *arena)
{
    if (edited->level == PB__LEVEL__PROSE && older->level != PB__LEVEL__PROSE)
        return;
    for (size_t i = 0; i < older->n_details; i++)
        if (draft_find_detail(edited, older->details[i]) == NULL)
            flag_detail(draft, since, older->details[i], arena);
    if (edited->level != older->level || edited->known_only != older->known_only)
        return;
    for (size_t i = 0; i < older->n_findings; i++)
        flag_words(draft, since, slice_of(older->findings[i]->text), arena);
}

void draft_flag_returns(struct store *store, Pb__Draft *draft, struct arena *arena)
{
    if (draft->asked[0] == '\0') /* it is on no ladder, so only the person changes it */
        return;
    ARENA_LET_GROW(arena, draft->findings, draft->n_findings);
    const Pb__Draft *edited = draft_before(store, draft, arena);
    struct string_list since = { 0 };
    while (edited != NULL) {
        ARENA_PUSH(arena, since.items, since.count, edited->text);
        const Pb__Draft *older = draft_before(store, edited, arena);
        if (older != NULL)
            flag_taken_out(draft, older, edited, since, arena);
        edited = older;
    }
}
