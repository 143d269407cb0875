#include "tui/review/draft_check.h"

#include <string.h>

#include "airlock/alphabet/alphabet.h"

const char *draft_shown_text(const Pb__Draft *draft, struct arena *arena)
{
    struct buf text = { 0 };
    for (size_t i = 0; i < draft->n_lines; i++) {
        if (i > 0)
            buf_putc(&text, '\n');
        buf_puts(&text, draft->lines[i]->text);
    }
    return arena_take(arena, &text);
}

static bool refuse(struct error *err)
{
    return fail(err, ERR_POLICY,
                "This draft holds something that the screen might not show, so it cannot be sent. "
                "Make a new one, and run: airlock audit verify");
}

static bool line_is_allowed(const Pb__Draft *draft, const Pb__DraftLine *line, struct error *err)
{
    if (strchr(line->text, '\n') != NULL)
        return false;
    if (line->by_person || draft->typed)
        return true;
    return alphabet_check(slice_trim(slice_of(line->text)), err);
}

/* The whole text must be one that can be seen. Others' lines are held to the narrow alphabet. */
bool draft_check(const Pb__Draft *draft, struct arena *arena, struct error *err)
{
    if (draft->state != PB__DRAFT__STATE__PENDING)
        return true;
    for (size_t i = 0; i < draft->n_lines; i++)
        if (!line_is_allowed(draft, draft->lines[i], err))
            return refuse(err);
    if (!alphabet_check_typed(slice_of(draft_shown_text(draft, arena)), err))
        return refuse(err);
    return true;
}
