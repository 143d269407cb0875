/* How one message looks. The left margin is the program's alone: an agent's text is always to the
 * right of a bar, and its notes of what it did and found are to the right of a dot. */
#include <string.h>

#include "tui/kit/phrases.h"
#include "tui/talk/grounds.h"
#include "tui/talk/inert_rows.h"
#include "tui/talk/markdown.h"
#include "tui/talk/transcript.h"

enum { MARGIN_COLUMNS = 8, FEWEST_COMPUTED_ROWS = 3 };
#define INDENT "        "
#define DOT DIM "      · "

const char *side_style(Pb__Side side)
{
    return side == PB__SIDE__WEB ? ON_WEB : ON_LOCAL;
}

/* One line of an agent's, behind a dot. The first margin is no wider than the rest. */
static void add_note(struct rows *rows, struct margin margin, const char *style,
                     const char *untrusted_text, Pb__Side side, int width, struct arena *arena)
{
    int room = width - text_width(slice_of(margin.rest));
    struct rows wrapped =
        verbatim_rows(slice_of(untrusted_text), side != PB__SIDE__WEB, room, arena);
    for (size_t i = 0; i < wrapped.count; i++)
        rows_add(rows, arena, "%s%s%s", i == 0 ? margin.first : margin.rest, style,
                 wrapped.items[i]);
}

/* Each note is inert alone, but several could make a picture together. */
static void add_notes(struct rows *rows, struct rows notes, Pb__Side side, int width,
                      struct arena *arena)
{
    if (side != PB__SIDE__WEB)
        notes = rows_without_pictures(notes, (struct margin){ DOT, DOT }, width, arena);
    for (size_t i = 0; i < notes.count; i++)
        ARENA_PUSH(arena, rows->items, rows->count, notes.items[i]);
}

static void add_activity(struct rows *rows, const Pb__Message *message, Pb__Side side, int width,
                         struct arena *arena)
{
    struct rows steps = { 0 };
    size_t times = 0;
    for (size_t i = 0; i < message->n_activity; i++) {
        const Pb__Activity *activity = message->activity[i];
        const char *words = phrase_activity(activity, side, arena);
        times++;
        if (i + 1 < message->n_activity &&
            strcmp(words, phrase_activity(message->activity[i + 1], side, arena)) == 0)
            continue;
        if (times > 1)
            words = arena_printf(arena, "%s, %zu times", words, times);
        times = 0;
        const char *style = activity->kind == PB__ACTIVITY__KIND__COULD_NOT_READ ? WARNING : DIM;
        add_note(&steps, (struct margin){ DOT, DOT }, style, text_exact(words, arena), side, width,
                 arena);
    }
    add_notes(rows, steps, side, width, arena);
}

static struct rows rows_of_notes(struct notes notes, Pb__Side side, int width, struct arena *arena)
{
    static const struct {
        struct margin margin;
        const char *style;
    } looks[] = {
        [NOTE_NOT_FOUND] = { { WARNING "     ?· ", WARNING "      · " }, WARNING },
        [NOTE_RESULT] = { { DOT, DOT }, BOLD },
        [NOTE_ROW] = { { DOT "  ", DOT "    " }, PLAIN },
        [NOTE_SOURCE] = { { DOT, DOT "  " }, DIM },
        [NOTE_GAP] = { { DOT, DOT "  " }, DIM },
        [NOTE_WEB_QUESTION] = { { DOT, DOT "  " }, PLAIN },
    };
    struct rows rows = { 0 };
    for (size_t i = 0; i < notes.count; i++) {
        const struct note *note = notes.items[i];
        add_note(&rows, looks[note->kind].margin, looks[note->kind].style, note->text, side, width,
                 arena);
    }
    return rows;
}

static bool has_computed(const Pb__Grounds *grounds)
{
    for (size_t i = 0; grounds != NULL && i < grounds->n_sources; i++)
        if (grounds->sources[i]->kind == PB__SOURCE__KIND__COMPUTED)
            return true;
    return false;
}

/* The rows of a sum must not push the answer and its warning off the top of a small window. So
 * fewer of them are listed until the notes fit in `room`. */
static void add_grounds(struct rows *rows, const Pb__Message *answer, Pb__Side side, bool advised,
                        int width, int room, struct arena *arena)
{
    struct rows shown = { 0 };
    for (size_t most = COMPUTED_ROWS_SHOWN; most >= FEWEST_COMPUTED_ROWS; most--) {
        struct notes notes = grounds_notes_with_rows(answer, side, most, arena);
        if (advised)
            notes_drop_advice(&notes);
        shown = rows_of_notes(notes, side, width, arena);
        if ((int)shown.count <= room || !has_computed(answer->grounds))
            break;
    }
    add_notes(rows, shown, side, width, arena);
}

static struct rows answer_rows(const struct transcript *transcript, const Pb__Message *answer,
                               int width, struct arena *arena)
{
    if (answer->side != PB__SIDE__WEB)
        return markdown_rows(answer->text, &transcript->known_links, answer->grounds, width, arena);
    if (transcript->conversation->side == PB__SIDE__WEB)
        return markdown_rows(answer->text, NULL, answer->grounds, width, arena);
    return markdown_rows_brought_home(answer->text, answer->grounds, width, arena);
}

/* Gives the rows of its text, if notes follow. */
static struct row_span add_answer(struct rows *rows, const struct transcript *transcript,
                                  const Pb__Message *message, bool advised, int width,
                                  struct arena *arena)
{
    static const char *const names[] = {
        [PB__SIDE__NO_SIDE] = "Other", [PB__SIDE__WEB] = "Web", [PB__SIDE__LOCAL] = "Local"
    };
    const char *style = side_style(message->side);
    struct rows body = answer_rows(transcript, message, width - MARGIN_COLUMNS, arena);
    struct row_span text = { (int)rows->count, (int)(rows->count + body.count) };
    for (size_t i = 0; i < body.count; i++) {
        const char *name = i == 0 ? names[message->side] : "";
        const char *sign = row_is_marked(body.items[i]) ? WARNING "?" : " ";
        rows_add(rows, arena, "%s%-5s%s%s│ " PLAIN "%s", style, name, sign, style, body.items[i]);
    }
    if (message->partial)
        rows_add(rows, arena, DIM INDENT "This answer was cut short.");
    int room = transcript->area.height - (int)body.count - 1; /* a blank row follows */
    add_grounds(rows, message, transcript->conversation->side, advised, width, room, arena);
    if ((int)rows->count == text.end)
        return (struct row_span){ 0 };
    return text;
}

static void add_question(struct rows *rows, const char *text, Pb__Side side, int width,
                         struct arena *arena)
{
    struct layout layout = { arena, .inert = side != PB__SIDE__WEB };
    struct margin margin = { BOLD "You     ", INDENT };
    struct slice rest = slice_of(text);
    struct slice line;
    while (slice_split(&rest, '\n', &line)) {
        layout_wrap(&layout, rows, margin, arena_text(arena, line), width);
        margin.first = INDENT;
    }
}

static void add_pointed_at(struct rows *rows, const Pb__Message *message, int width,
                           struct arena *arena)
{
    const Pb__Grounds *grounds = message->grounds;
    if (message->role != PB__MESSAGE__ROLE__USER || grounds == NULL || grounds->n_sources == 0)
        return;
    struct layout layout = { arena, .inert = true };
    const char *title = phrase_agent_line(grounds->sources[0]->title, PB__SIDE__LOCAL, arena);
    layout_wrap(&layout, rows, (struct margin){ DIM "About │ ", DIM "      │ " }, title, width);
}

/* What did not fit in the model's context will not fit at a second try. */
static const char *what_helps(const struct error *err, Pb__Side side)
{
    if (err->code != ERR_MODEL_CONTEXT)
        return BOLD "Ctrl-R" PLAIN " tries again.";
    if (side == PB__SIDE__WEB)
        return PLAIN "Type a shorter message, or " BOLD "/web" PLAIN " for a new chat.";
    return PLAIN "Save a long text as a file, and " BOLD "/attach" PLAIN " it. " BOLD "Ctrl-N" PLAIN
                 " starts a new chat.";
}

static void add_failure(struct rows *rows, const Pb__Failure *failure, Pb__Side side, int width,
                        struct arena *arena)
{
    struct error err;
    failure_to_error(failure, &err);
    struct margin margin = { TROUBLE "      ! ", INDENT };
    const char *style = TROUBLE;
    if (err.code == ERR_CANCELLED) { /* the person stopped it, so it is no trouble */
        margin.first = INDENT;
        style = DIM;
    }
    const char *words = arena_printf(arena, "%s%s %s", style, err.message, what_helps(&err, side));
    rows_wrap(rows, arena, margin, words, width);
    if (err.detail[0] != '\0')
        rows_wrap(rows, arena, (struct margin){ DIM "      │ ", DIM "      │ " },
                  arena_printf(arena, DIM "%s", text_detail(&err, arena)), width);
}

/* Words set into a double line, which goes on over several rows if they need them. */
static void add_border(struct rows *rows, Pb__Side side, const char *words, int width,
                       struct arena *arena)
{
    const char *style = side_style(side);
    struct rows wrapped = { 0 };
    rows_wrap(&wrapped, arena, NO_MARGIN, words, width - (int)strlen("== "));
    for (size_t i = 0; i < wrapped.count; i++) {
        struct slice part = slice_trim(slice_of(wrapped.items[i] + strlen(PLAIN)));
        const char *start = arena_printf(arena, "%s══ %.*s ", style, (int)part.len, part.ptr);
        rows_add(rows, arena, "%s%s", start,
                 text_repeat("═", width - text_width(slice_of(start)), arena));
    }
    rows_add(rows, arena, "%s", "");
}

static const char *move_words(int64_t time, struct arena *arena)
{
    return arena_printf(arena, "Moved to local, %s. The web sees nothing below here.",
                        slice_trim(slice_of(phrase_time(time, arena))).ptr);
}

static bool is_brought_back(const struct transcript *transcript, size_t index)
{
    if (index == 0 || transcript->entries[index].message->side != PB__SIDE__WEB)
        return false;
    const Pb__Message *before = transcript->entries[index - 1].message;
    return before->side == PB__SIDE__LOCAL || before->moved_at != 0;
}

static bool was_advised_above(const struct transcript *transcript, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (grounds_give_advice(transcript->entries[i].message))
            return true;
    return false;
}

struct rows message_rows(const struct transcript *transcript, size_t index, int width,
                         struct row_span *answer, struct arena *arena)
{
    const Pb__Message *message = transcript->entries[index].message;
    Pb__Side side = transcript->conversation->side;
    struct rows rows = { 0 };
    *answer = (struct row_span){ 0 };
    if (transcript->replaced_from != 0 && message->id >= transcript->replaced_from)
        return rows;
    if (message == &transcript->live && transcript->new_question != NULL) {
        add_question(&rows, transcript->new_question, side, width, arena);
        rows_add(&rows, arena, "%s", "");
    }
    if (is_brought_back(transcript, index))
        add_border(&rows, PB__SIDE__WEB, "Brought back from a web chat, which saw nothing above.",
                   width, arena);
    add_activity(&rows, message, side, width, arena);
    if (message->role == PB__MESSAGE__ROLE__USER)
        add_question(&rows, message->text, side, width, arena);
    else
        *answer = add_answer(&rows, transcript, message, was_advised_above(transcript, index),
                             width, arena);
    add_pointed_at(&rows, message, width, arena);
    if (message != &transcript->live)
        rows_add(&rows, arena, "%s", "");
    else if (transcript->conversation->failure != NULL && transcript->replaced_from == 0)
        add_failure(&rows, transcript->conversation->failure, side, width, arena);
    if (message->moved_at != 0)
        add_border(&rows, PB__SIDE__LOCAL, move_words(message->moved_at, arena), width, arena);
    return rows;
}
