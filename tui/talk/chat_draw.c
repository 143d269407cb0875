#include <string.h>

#include "tui/kit/help.h"
#include "tui/kit/index_words.h"
#include "tui/kit/phrases.h"
#include "tui/kit/waiting.h"
#include "tui/talk/chat.h"

enum { READING_COLUMNS = 110, PROMPT_ROWS = 8, HEADING_ROWS = 3 };
enum { INDEX_BUSY_MS = 1000, INDEX_IDLE_MS = 5000 };

static const struct side_words {
    const char *heading, *prompt, *name, *welcome;
} side_words[] = {
    [PB__SIDE__LOCAL] = { "LOCAL: sees your files, no internet", "To LOCAL: stays in this house",
                          "Local",
                          ON_LOCAL "Ask about your own files and plans.\n" PLAIN
                                   "Nothing that you type here leaves the house.\n\n" BOLD
                                   "Tab     " PLAIN "Start on the web instead\n" BOLD
                                   "@       " PLAIN "Point to one of your files\n" BOLD
                                   "Ctrl-L  " PLAIN "Go back to an earlier chat\n" BOLD
                                   "Ctrl-P  " PLAIN "See all that Airlock can do" },
    [PB__SIDE__WEB] = { "WEB: sees the internet, none of your files", "To WEB: treat it as public",
                        "Web",
                        ON_WEB "Look something up on the internet.\n" PLAIN
                               "Sites may see what you type here. Later you can move\n"
                               "this chat to local, and compare it with your files.\n\n" BOLD
                               "Tab     " PLAIN "Start on the local side instead" },
};

static void draw_heading(const struct chat *chat, int width, struct arena *frame)
{
    const Pb__Conversation *conversation = chat->transcript.conversation;
    const char *note = DIM "No folders are shared yet: see /settings";
    if (chat->side == PB__SIDE__WEB)
        note = conversation_is_linked(conversation) ? DIM "Started through the airlock" : "";
    else if (chat->folders.len > 0)
        note = arena_printf(frame, DIM "Folders: %s (read only)", buf_text(&chat->folders));
    int note_width = smaller(text_width(slice_of(note)), width / 2 + 2);
    draw_bar(0, side_style(chat->side), side_words[chat->side].heading, "Airlock");
    draw_ends(
        1, 1, width - 2,
        text_fit(arena_printf(frame, BOLD "%s", conversation ? conversation->title : "New chat"),
                 width - note_width - 4, frame),
        text_fit(note, note_width, frame));
    draw_rule(2, DIM, "", "");
}

static const char *busy_line(const struct chat *chat, struct arena *frame)
{
    const char *words = phrase_progress(&chat->progress, frame), *style = CODE;
    if (chat->progress.state == PB__PROGRESS__STATE__MODEL_SLOW)
        style = WARNING;
    if (words == NULL && !chat->accepted)
        words = chat->sent.len > 0 && chat->side == PB__SIDE__WEB ? "Checking what you typed"
                                                                  : "Sending";
    if (words == NULL) {
        style = side_style(chat->side);
        words = arena_printf(frame,
                             chat->transcript.live_text.len > 0 ? "%s is writing" : "%s is working",
                             side_words[chat->side].name);
    }
    return arena_printf(frame, "%s%s." DIM " Ctrl-C stops it.", style,
                        waiting_line(chat->view.app, words, chat->turn_since_ms));
}

/* The last entry is the live one, so this is the one before it. */
static const Pb__Message *last_message(const struct transcript *transcript)
{
    if (transcript->count < 2)
        return NULL;
    return transcript->entries[transcript->count - 2].message;
}

static bool took_step(const Pb__Message *message, Pb__Activity__Kind kind)
{
    for (size_t i = 0; message != NULL && i < message->n_activity; i++)
        if (message->activity[i]->kind == kind)
            return true;
    return false;
}

static const char *sources_hint(const Pb__Message *last)
{
    if (last != NULL && last->grounds != NULL && last->grounds->n_sources > 0)
        return BOLD "Ctrl-G" DIM " opens the sources.";
    if (took_step(last, PB__ACTIVITY__KIND__RAN_COMMAND) ||
        took_step(last, PB__ACTIVITY__KIND__USED_TOOL))
        return BOLD "Ctrl-G" DIM " shows its steps in full.";
    return "";
}

static const char *status_line(const struct chat *chat, struct arena *frame)
{
    const Pb__Conversation *conversation = chat->transcript.conversation;
    if (chat_is_busy(chat))
        return busy_line(chat, frame);
    if (chat->changing != 0)
        return WARNING "Enter replaces it and all below it. " PLAIN "Esc leaves it as it was.";
    if (took_step(last_message(&chat->transcript), PB__ACTIVITY__KIND__WROTE_FILE))
        return BOLD "Ctrl-S" PLAIN " saves the file that it wrote, so that you can open it.";
    if (chat->side != PB__SIDE__WEB || !conversation_is_linked(conversation))
        return sources_hint(last_message(&chat->transcript));
    return conversation->failure != NULL && chat->transcript.count <= 2
               ? WARNING "Approved, but not delivered. " PLAIN "Trying again needs no new approval."
               : BOLD "Ctrl-T" PLAIN " brings this back to the local chat that asked.";
}

/* The commands that what is typed could become. They stand on the bottom rows of `area`. */
static void draw_commands(struct chat *chat, struct area area)
{
    const char *typed = buf_text(&chat->prompt.text);
    struct rows rows = { 0 };
    for (const struct action *action = chat_actions; typed[0] == '/' && action->run; action++)
        if (slice_starts(slice_of(action->command), typed + 1) &&
            action_offered(&chat->view, action))
            rows_add(&rows, &chat->view.app->frame, "%s", help_line(&chat->view, action));
    int height = smaller((int)rows.count + 2, area.height);
    if (rows.count > 0 && height > 2)
        draw_rows(draw_box((struct area){ area.y + area.height - height, 0, height, area.width },
                           DIM, "Tab completes",
                           (int)rows.count + 2 > height ? "type more to see the rest" : ""),
                  rows, 0);
}

static void draw_welcome(const struct chat *chat, struct area area, struct arena *frame)
{
    struct rows rows = { 0 };
    int indent = larger(0, (area.width - 52) / 2);
    rows_wrap(&rows, frame, NO_MARGIN, side_words[chat->side].welcome, area.width - indent);
    int above = larger(0, (area.height - (int)rows.count) / 2);
    draw_rows(
        (struct area){ area.y + above, area.x + indent, area.height - above, area.width - indent },
        rows, 0);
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

static const char *prompt_title(const struct chat *chat)
{
    if (chat->changing != 0)
        return "To LOCAL: changing your message";
    return side_words[chat->side].prompt;
}

void chat_draw(struct view *view, struct area area)
{
    struct chat *chat = (struct chat *)view;
    struct arena *frame = &view->app->frame;
    int typed_rows = smaller(editor_height(&chat->prompt, area.width - 6),
                             smaller(PROMPT_ROWS, area.height / 3));
    int prompt_y = area.height - typed_rows - 2;
    struct area body = { HEADING_ROWS, 1, prompt_y - 1 - HEADING_ROWS, area.width - 2 };
    struct area above_prompt = { body.y, 0, body.height + 1, area.width };
    draw_heading(chat, area.width, frame);
    body.height -= draw_index_lines(chat, body, frame);
    if (chat->transcript.count == 0)
        draw_welcome(chat, body, frame);
    body.width = smaller(body.width, READING_COLUMNS);
    if (chat->transcript.count > 0)
        transcript_draw(&chat->transcript, body);
    draw_ends(prompt_y - 1, 1, area.width - 2, status_line(chat, frame),
              chat->transcript.scrolled ? BOLD "↓ PgDn" : "");
    draw_commands(chat, above_prompt);
    struct area in = draw_box((struct area){ prompt_y, 0, typed_rows + 2, area.width },
                              side_style(chat->side), prompt_title(chat), "");
    draw_text(in.y, in.x, 1, BOLD ">");
    editor_draw(&chat->prompt, (struct area){ in.y, in.x + 2, in.height, in.width - 2 });
}
