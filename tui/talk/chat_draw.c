#include <string.h>

#include "tui/kit/help.h"
#include "tui/kit/index_words.h"
#include "tui/kit/inert.h"
#include "tui/kit/phrases.h"
#include "tui/kit/waiting.h"
#include "tui/talk/chat.h"
#include "tui/talk/forgotten.h"

enum { READING_COLUMNS = 110, PROMPT_ROWS = 8, HEADING_ROWS = 3, STATUS_ROWS = 2 };
enum { WELCOME_COLUMNS = 52, TITLE_COLUMNS = 20 };
enum { INDEX_BUSY_MS = 1000, INDEX_IDLE_MS = 5000 };

struct hint {
    const char *key, *words;
};

static const struct side_words {
    const char *heading, *short_heading, *prompt, *name, *welcome;
    struct hint hints[5]; /* ends with { 0 } */
} side_words[] = {
    [PB__SIDE__LOCAL] = {
        .heading = "LOCAL: sees your files, no internet",
        .short_heading = "LOCAL: sees your files, no internet",
        .prompt = "To LOCAL: stays in this house",
        .name = "Local",
        .welcome = ON_LOCAL "Ask about your own files and plans.\n" PLAIN
                   "Nothing that you type here leaves the house.",
        .hints = { { "Tab", "Start on the web instead" },
                   { "@", "Point to one of your files" },
                   { "Ctrl-L", "Go back to an earlier chat" },
                   { "Ctrl-P", "See all that Airlock can do" } },
    },
    [PB__SIDE__WEB] = {
        .heading = "WEB: sees the internet, none of your files",
        .short_heading = "WEB: the internet, none of your files",
        .prompt = "To WEB: treat it as public",
        .name = "Web",
        .welcome = ON_WEB "Look something up on the internet.\n" PLAIN
                   "Sites may see what you type here. Later you can move "
                   "this chat to local, and compare it with your files.",
        .hints = { { "Tab", "Start on the local side instead" } },
    },
};

/* What stands to the right of the title. */
static const char *heading_note(const struct chat *chat, bool narrow, struct arena *frame)
{
    if (chat->side == PB__SIDE__WEB) {
        bool is_linked = conversation_is_linked(chat->transcript.conversation);
        if (chat->web_machine.len > 0)
            return arena_printf(frame, DIM "%s on %s",
                                is_linked && !narrow ? "Via the airlock," : "Runs",
                                buf_text(&chat->web_machine));
        if (!is_linked)
            return "";
        return narrow ? DIM "Via the airlock" : DIM "Started through the airlock";
    }
    if (chat->attached.len > 0)
        return arena_printf(frame, DIM "Attached: %s", buf_text(&chat->attached));
    if (chat->folders.len == 0)
        return narrow ? DIM "No folders: see /settings"
                      : DIM "No folders are shared yet: see /settings";
    return arena_printf(frame, DIM "Folders: %s%s", buf_text(&chat->folders),
                        narrow ? "" : " (read only)");
}

static void draw_heading(const struct chat *chat, int width, struct arena *frame)
{
    const struct side_words *words = &side_words[chat->side];
    const Pb__Conversation *conversation = chat->transcript.conversation;
    bool narrow = width < NARROW_COLUMNS;
    const char *title = conversation != NULL ? inert_title(conversation, frame) : "New chat";
    const char *note = heading_note(chat, narrow, frame);
    if (!narrow)
        note = text_cut(note, width / 2 + 2, frame);
    int title_room = width - 4 - text_width(slice_of(note));
    int title_needs = smaller(text_width(slice_of(title)), TITLE_COLUMNS);
    if (title_room < title_needs) { /* the title comes first */
        note = "";
        title_room = width - 2;
    }
    draw_bar(0, side_style(chat->side), narrow ? words->short_heading : words->heading, "Airlock");
    draw_ends(1, 1, width - 2, arena_printf(frame, BOLD "%s", text_cut(title, title_room, frame)),
              note);
    draw_rule(2, DIM, "", "");
}

static const char *busy_line(const struct chat *chat, int width, struct arena *frame)
{
    const char *words = phrase_progress(&chat->progress, frame);
    const char *style = CODE;
    if (chat->progress.state == PB__PROGRESS__STATE__MODEL_SLOW || chat->progress.retry_seconds > 0)
        style = WARNING;
    if (words == NULL && !chat->accepted) {
        bool is_checked = chat->sent.len > 0 && chat->side == PB__SIDE__WEB;
        words = is_checked ? "Checking what you typed" : "Sending";
    }
    if (words == NULL) {
        const char *doing = chat->transcript.live_text.len > 0 ? "writing" : "working";
        style = side_style(chat->side);
        words = arena_printf(frame, "%s is %s", side_words[chat->side].name, doing);
    }
    const char *line = waiting_line(chat->view.app, words, chat->turn_since_ms);
    if (width < NARROW_COLUMNS) /* the key bar says how to stop it */
        return arena_printf(frame, "%s%s", style, line);
    return arena_printf(frame, "%s%s." DIM " Ctrl-C stops it.", style, line);
}

static bool took_step(const Pb__Message *message, Pb__Activity__Kind kind)
{
    for (size_t i = 0; message != NULL && i < message->n_activity; i++)
        if (message->activity[i]->kind == kind)
            return true;
    return false;
}

static const char *answer_hint(const Pb__Message *last)
{
    if (last != NULL && last->grounds != NULL && last->grounds->web_question[0] != '\0')
        return BOLD "Ctrl-O" DIM " starts from that question.";
    if (last != NULL && last->grounds != NULL && last->grounds->n_sources > 0)
        return BOLD "Ctrl-G" DIM " opens the sources.";
    if (took_step(last, PB__ACTIVITY__KIND__RAN_COMMAND) ||
        took_step(last, PB__ACTIVITY__KIND__USED_TOOL))
        return BOLD "Ctrl-G" DIM " shows its steps in full.";
    return "";
}

/* A narrow window has room for one hint. */
static const char *with_saving_hint(const char *hint, int width, struct arena *frame)
{
    if (hint[0] == '\0')
        return BOLD "Ctrl-S" DIM " saves it as a document.";
    if (width < NARROW_COLUMNS)
        return hint;
    return arena_printf(frame, "%s " BOLD "Ctrl-S" DIM " saves it as a document.", hint);
}

static const char *status_line(const struct chat *chat, int width, struct arena *frame)
{
    const Pb__Conversation *conversation = chat->transcript.conversation;
    const Pb__Message *last = transcript_last_message(&chat->transcript);
    if (chat_is_busy(chat))
        return busy_line(chat, width, frame);
    if (chat->changing != 0)
        return WARNING "Enter replaces it and all below it. " PLAIN "Esc leaves it as it was.";
    if (took_step(last, PB__ACTIVITY__KIND__WROTE_FILE))
        return BOLD "Ctrl-S" PLAIN " saves the file that it wrote, so that you can open it.";
    bool is_answered = last != NULL && message_is_local_output(last) && !last->partial;
    if (is_answered)
        return with_saving_hint(answer_hint(last), width, frame);
    if (chat->side != PB__SIDE__WEB || !conversation_is_linked(conversation))
        return answer_hint(last);
    if (conversation->failure != NULL && chat->transcript.count <= 2)
        return WARNING "Approved, but not delivered. " PLAIN "Trying again needs no new approval.";
    return BOLD "Ctrl-T" PLAIN " brings this back to the local chat that asked.";
}

/* The commands that what is typed could become. They stand on the bottom rows of `area`. */
static void draw_commands(struct chat *chat, struct area area)
{
    const char *typed = buf_text(&chat->prompt.text);
    if (typed[0] != '/')
        return;
    struct rows rows = { 0 };
    for (const struct action *action = chat_actions; action->run != NULL; action++) {
        bool fits = slice_starts(slice_of(action->command), typed + 1);
        if (fits && action_offered(&chat->view, action))
            rows_spread(&rows, &chat->view.app->frame, help_line(&chat->view, action),
                        area.width - 4);
    }
    int height = smaller((int)rows.count + 2, area.height);
    if (rows.count == 0 || height <= 2)
        return;
    const char *more = "";
    if ((int)rows.count + 2 > height)
        more = area.width < NARROW_COLUMNS ? "type for more" : "type more to see the rest";
    struct area box = { area.y + area.height - height, 0, height, area.width };
    draw_rows(draw_box(box, DIM, "Tab completes", more), rows, 0);
}

static void draw_welcome(const struct chat *chat, struct area area, struct arena *frame)
{
    const struct side_words *words = &side_words[chat->side];
    int width = smaller(area.width, WELCOME_COLUMNS);
    struct rows rows = { 0 };
    rows_wrap(&rows, frame, NO_MARGIN, words->welcome, width);
    rows_add(&rows, frame, "%s", "");
    for (const struct hint *hint = words->hints; hint->key != NULL; hint++) {
        struct margin margin = { arena_printf(frame, BOLD "%-8s", hint->key), "        " };
        rows_wrap(&rows, frame, margin, hint->words, width);
    }
    int above = larger(0, (area.height - (int)rows.count) / 2);
    int indent = (area.width - width) / 2;
    draw_rows((struct area){ area.y + above, area.x + indent, area.height - above, width }, rows,
              0);
}

static void add_index_line(struct rows *rows, const char *style, const char *words, int width,
                           struct arena *frame)
{
    if (words != NULL)
        rows_wrap(rows, frame, NO_MARGIN, arena_printf(frame, "%s%s", style, words), width);
}

/* Draws at the foot of `area`, and gives the number of rows that it took. The indexer tells nobody
 * of its work, so this asks for another picture now and then. */
static int draw_index_lines(const struct chat *chat, struct area area, struct arena *frame)
{
    if (chat->side != PB__SIDE__LOCAL || chat->folders.len == 0)
        return 0;
    struct error unknown;
    const Pb__MonitorAnswer *answer =
        monitor_ask(MONITOR(INDEX_STATUS, index_status, EMPTY), frame, &unknown);
    if (answer == NULL)
        return 0;
    const Pb__IndexStatus *status = answer->index_status;
    const char *progress = index_words_progress(status, frame);
    app_wake_in(chat->view.app, progress != NULL ? INDEX_BUSY_MS : INDEX_IDLE_MS);
    struct rows rows = { 0 };
    add_index_line(&rows, WARNING, index_words_absent(status, frame), area.width, frame);
    add_index_line(&rows, DIM, progress, area.width, frame);
    add_index_line(&rows, WARNING, index_words_failure(status, frame), area.width, frame);
    if (chat->transcript.count == 0) /* after that, each answer's search says so */
        add_index_line(&rows, DIM, index_words_no_embedder(status), area.width, frame);
    int height = smaller((int)rows.count, area.height / 3);
    draw_rows((struct area){ area.y + area.height - height, area.x, height, area.width }, rows, 0);
    return height;
}

/* Draws at the foot of `area`, and gives the number of rows that it took. */
static int draw_waiting_notes(const struct chat *chat, struct area area, struct arena *frame)
{
    if (chat->side != PB__SIDE__LOCAL || chat->waiting_notes == 0)
        return 0;
    const char *words = arena_printf(frame, DIM "Local suggests %s: see /notes",
                                     counted(chat->waiting_notes, "note", frame));
    draw_text(area.y + area.height - 1, area.x, area.width, words);
    return 1;
}

static const char *prompt_title(const struct chat *chat)
{
    if (chat->changing != 0)
        return "To LOCAL: changing your message";
    return side_words[chat->side].prompt;
}

static void draw_prompt(struct chat *chat, struct area box)
{
    const char *more =
        transcript_has_more_below(&chat->transcript) && box.width < NARROW_COLUMNS ? "↓" : "";
    struct area in = draw_box(box, side_style(chat->side), prompt_title(chat), more);
    draw_text(in.y, in.x, 1, BOLD ">");
    editor_draw(&chat->prompt, (struct area){ in.y, in.x + 2, in.height, in.width - 2 });
}

/* From the top: the heading, the messages, a status line and the prompt. */
void chat_draw(struct view *view, struct area area)
{
    struct chat *chat = (struct chat *)view;
    struct arena *frame = &view->app->frame;
    chat_check_forgotten(chat);

    int most_typed_rows = smaller(PROMPT_ROWS, area.height / 3);
    int prompt_height = editor_height(&chat->prompt, area.width - 6, most_typed_rows) + 2;
    int prompt_y = area.height - prompt_height;
    struct rows status = { 0 };
    rows_wrap(&status, frame, NO_MARGIN, status_line(chat, area.width, frame), area.width - 2);
    int status_y = prompt_y - smaller((int)status.count, STATUS_ROWS);
    struct area body = { HEADING_ROWS, 1, status_y - HEADING_ROWS, area.width - 2 };

    draw_heading(chat, area.width, frame);
    body.height -= draw_waiting_notes(chat, body, frame);
    body.height -= draw_index_lines(chat, body, frame);
    if (chat->transcript.count == 0) {
        if (!chat_shows_today(chat) || !glance_draw(&chat->glance, view->app, body))
            draw_welcome(chat, body, frame);
    } else {
        body.width = smaller(body.width, READING_COLUMNS);
        transcript_draw(&chat->transcript, body);
    }
    draw_rows((struct area){ status_y, 1, prompt_y - status_y, area.width - 2 }, status, 0);
    if (transcript_has_more_below(&chat->transcript))
        draw_ends(prompt_y - 1, 1, area.width - 2, status.items[prompt_y - 1 - status_y],
                  BOLD "↓ PgDn");
    draw_commands(chat, (struct area){ HEADING_ROWS, 0, prompt_y - HEADING_ROWS, area.width });
    draw_prompt(chat, (struct area){ prompt_y, 0, prompt_height, area.width });
}
