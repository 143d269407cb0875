/* How one message looks. The left margin is the program's alone: an agent's text is always to the
 * right of a bar, and its notes of what it did are to the right of a dot. */
#include <string.h>

#include "tui/screens/markdown.h"
#include "tui/screens/transcript.h"
#include "tui/words.h"

enum { MARGIN_COLUMNS = 8 };
#define INDENT "        "

const char *side_style(Pb__Side side)
{
    return side == PB__SIDE__WEB ? ON_WEB : ON_LOCAL;
}

static bool names_a_file(const Pb__Activity *activity)
{
    return activity->kind == PB__ACTIVITY__KIND__OPENED_FILE ||
           activity->kind == PB__ACTIVITY__KIND__WROTE_FILE ||
           (activity->kind == PB__ACTIVITY__KIND__COULD_NOT_READ && activity->subject[0] == '/');
}

static void add_activity(struct rows *rows, const Pb__Message *message, int width,
                         struct arena *arena)
{
    for (size_t i = 0; i < message->n_activity; i++) {
        Pb__Activity *activity = codec_copy(message->activity[i], arena);
        if (names_a_file(activity))
            activity->subject = basename(activity->subject);
        const char *words = words_activity(activity, message->side, arena);
        words = message->side == PB__SIDE__WEB ? text_exact(words, arena)
                                               : text_inert_line(words, arena);
        rows_wrap(rows, arena, (struct margin){ DIM "      · ", DIM "      · " },
                  arena_printf(arena, "%s%s",
                               activity->kind == PB__ACTIVITY__KIND__COULD_NOT_READ ? WARNING : DIM,
                               words),
                  width);
    }
}

static void add_answer(struct rows *rows, const struct transcript *transcript,
                       const Pb__Message *message, int width, struct arena *arena)
{
    static const char *const names[] = {
        [PB__SIDE__NO_SIDE] = "Other", [PB__SIDE__WEB] = "Web", [PB__SIDE__LOCAL] = "Local"
    };
    struct rows body = markdown_rows(
        message->text, message->side == PB__SIDE__WEB ? NULL : &transcript->known_links,
        width - MARGIN_COLUMNS, arena);
    for (size_t i = 0; i < body.count; i++)
        rows_add(rows, arena, "%s%-5s │ " PLAIN "%s", side_style(message->side),
                 i == 0 ? names[message->side] : "", body.items[i]);
    if (message->partial)
        rows_add(rows, arena, DIM INDENT "This answer was cut short.");
}

static void add_failure(struct rows *rows, const Pb__Failure *failure, int width,
                        struct arena *arena)
{
    struct error err;
    failure_to_error(failure, &err);
    bool stopped = err.code == ERR_CANCELLED;
    rows_wrap(rows, arena, (struct margin){ stopped ? INDENT : TROUBLE "      ! ", INDENT },
              arena_printf(arena, "%s%s " BOLD "Ctrl-R" PLAIN " tries again.",
                           stopped ? DIM : TROUBLE, err.message),
              width);
    if (err.detail[0] != '\0')
        rows_wrap(rows, arena, (struct margin){ DIM "      │ ", DIM "      │ " },
                  arena_printf(arena, DIM "%s", text_detail(&err, arena)), width);
}

static void add_border(struct rows *rows, const char *words, int width, struct arena *arena)
{
    rows_wrap(rows, arena, NO_MARGIN,
              arena_printf(arena, "%s%s", words,
                           text_repeat("═", width - text_width(slice_of(words)), arena)),
              width);
    rows_add(rows, arena, "%s", "");
}

static const char *move_words(int64_t time, struct arena *arena)
{
    return arena_printf(arena, ON_LOCAL "══ Moved to local, %s. The web sees nothing below here. ",
                        slice_trim(slice_of(words_time(time, arena))).ptr);
}

struct rows message_rows(const struct transcript *transcript, size_t index, int width,
                         struct arena *arena)
{
    const Pb__Message *message = transcript->entries[index].message;
    const Pb__Message *before = index > 0 ? transcript->entries[index - 1].message : NULL;
    struct rows rows = { 0 };
    if (message->side == PB__SIDE__WEB && before != NULL &&
        (before->side == PB__SIDE__LOCAL || before->moved_at != 0))
        add_border(&rows, ON_WEB "══ Brought back from a web chat, which saw nothing above. ",
                   width, arena);
    add_activity(&rows, message, width, arena);
    if (message->role == PB__MESSAGE__ROLE__USER)
        rows_wrap(&rows, arena, (struct margin){ BOLD "You     ", INDENT }, message->text, width);
    else
        add_answer(&rows, transcript, message, width, arena);
    if (message != &transcript->live)
        rows_add(&rows, arena, "%s", "");
    else if (transcript->conversation->failure != NULL)
        add_failure(&rows, transcript->conversation->failure, width, arena);
    if (message->moved_at != 0)
        add_border(&rows, move_words(message->moved_at, arena), width, arena);
    return rows;
}
