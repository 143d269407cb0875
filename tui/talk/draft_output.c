#include "tui/talk/draft_output.h"

#include <string.h>

#include "tui/kit/inert.h"
#include "tui/kit/phrases.h"
#include "tui/kit/quoted.h"

/* Of all that the person did not write. */
static const char *author_of(const Pb__Draft *draft)
{
    if (draft->source[0] != '\0')
        return "assistant";
    return "file";
}

static void print_lines(const struct invocation *call, const Pb__Draft *draft)
{
    bool has_link = false;
    for (size_t i = 0; i < draft->n_lines; i++) {
        const Pb__DraftLine *line = draft->lines[i];
        const char *author = line->by_person ? "you" : author_of(draft);
        const char *margin = arena_printf(call->arena, "%-9s | ", author);
        const char *text = inert_dead_links(line->text, call->arena);
        if (strcmp(text, line->text) != 0)
            has_link = true;
        say_quoted(call, (struct margin){ margin, margin }, text);
    }
    say(call, "\n");
    if (has_link)
        say(call, "The brackets in an address keep it from being clicked. They are not sent.\n");
}

static void print_checks(const struct invocation *call, const Pb__Draft *draft)
{
    for (size_t i = 0; i < draft->n_findings; i++)
        say_quoted(call, (struct margin){ "! ", "! " },
                   phrase_finding(draft->findings[i], call->arena));
    for (size_t i = 0; i < draft->n_gaps; i++)
        say(call, "%s\n", phrase_gap(draft->gaps[i]));
    for (size_t i = 0; i < draft->n_removed; i++) {
        const Pb__Removal *removal = draft->removed[i];
        if (removal->kind == PB__REMOVAL__KIND__INVALID_PICK)
            say_quoted(call, (struct margin){ "Not a valid pick: ", "       | " },
                       inert_line(removal->text, call->arena));
        else
            say_quoted(call, (struct margin){ "Removed: ", "       | " },
                       phrase_removal(removal, call->arena));
    }
    for (size_t i = 0; i < draft->n_held_back; i++)
        say_quoted(call, (struct margin){ "Held back: ", "       | " },
                   inert_line(phrase_held_back(draft->held_back[i], call->arena), call->arena));
}

static void print_price(const struct invocation *call, const Pb__Draft *draft)
{
    say(call, "Hidden room: the %s's part could hide up to %s.\n", author_of(draft),
        phrase_room(draft->bits, call->arena));
    for (size_t i = 0; i < draft->n_bound_void; i++)
        say(call, "%s\n", phrase_bound_void(draft->bound_void[i], call->arena));
    if (draft->timing_bits > 0)
        say(call, "%s\n", phrase_timing(draft->timing_bits, call->arena));
    if (draft->person_bits > 0)
        say(call, "Your own part costs %u bits, which counts only if it was dictated to you.\n",
            draft->person_bits);
    if (draft->allowed_more)
        say(call, "You allowed more than usual for this one. That is recorded.\n");
}

/* Prose and links have no budget, and nor has a draft from before budgets were stored. */
static bool is_over_budget(const Pb__Draft *draft)
{
    if (draft->level == PB__LEVEL__PROSE || draft->level == PB__LEVEL__LINK)
        return false;
    return draft->budget > 0 && draft->bits > draft->budget;
}

static void print_next_steps(const struct invocation *call, const Pb__Draft *draft)
{
    const char *id = draft->id;
    if (draft->n_held_back > 0)
        say(call, "To take a pick in: airlock draft --edit %s --take VALUE\n", id);
    if (is_over_budget(draft)) {
        say(call, "That is over the budget of %u bits, so it cannot be sent as it is.\n",
            draft->budget);
        say(call, "To drop a detail: airlock draft --edit %s --remove VALUE\n", id);
        say(call, "To allow it once: airlock draft --edit %s --allow-more\n", id);
    } else {
        say(call, "To send it: airlock approve %s --digest %s\n", id, draft->digest);
    }
    say(call, "Or not:     airlock deny %s\n", id);
}

void print_draft(const struct invocation *call, const Pb__Draft *draft)
{
    say(call, "Draft %s, %s. All that is right of the line would be public.\n", draft->id,
        phrase_draft_state(draft->state));
    if (draft->follows > 0)
        say(call, "%s\n", phrase_follow_up(draft->follows, call->arena));
    say(call, "\n");
    print_lines(call, draft);
    print_checks(call, draft);
    print_price(call, draft);
    if (draft->state == PB__DRAFT__STATE__PENDING)
        print_next_steps(call, draft);
}
