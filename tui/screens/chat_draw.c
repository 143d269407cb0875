#include <string.h>

#include "tui/screens/chat.h"
#include "tui/screens/help.h"
#include "tui/screens/waiting.h"
#include "tui/words.h"

enum { READING_COLUMNS = 110, PROMPT_ROWS = 8, HEADING_ROWS = 3 };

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
    const char *words = words_progress(&chat->progress, frame), *style = CODE;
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

static bool just_wrote_a_file(const struct transcript *transcript)
{
    const Pb__Message *last =
        transcript->count > 1 ? transcript->entries[transcript->count - 2].message : NULL;
    for (size_t i = 0; last != NULL && i < last->n_activity; i++)
        if (last->activity[i]->kind == PB__ACTIVITY__KIND__WROTE_FILE)
            return true;
    return false;
}

static const char *status_line(const struct chat *chat, struct arena *frame)
{
    const Pb__Conversation *conversation = chat->transcript.conversation;
    if (chat_is_busy(chat))
        return busy_line(chat, frame);
    if (just_wrote_a_file(&chat->transcript))
        return BOLD "Ctrl-S" PLAIN " saves the file that it wrote, so that you can open it.";
    if (chat->side != PB__SIDE__WEB || !conversation_is_linked(conversation))
        return "";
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

void chat_draw(struct view *view, struct area area)
{
    struct chat *chat = (struct chat *)view;
    struct arena *frame = &view->app->frame;
    int typed_rows = smaller(editor_height(&chat->prompt, area.width - 6),
                             smaller(PROMPT_ROWS, area.height / 3));
    int prompt_y = area.height - typed_rows - 2;
    struct area body = { HEADING_ROWS, 1, prompt_y - 1 - HEADING_ROWS, area.width - 2 };
    draw_heading(chat, area.width, frame);
    if (chat->transcript.count == 0)
        draw_welcome(chat, body, frame);
    body.width = smaller(body.width, READING_COLUMNS);
    if (chat->transcript.count > 0)
        transcript_draw(&chat->transcript, body);
    draw_ends(prompt_y - 1, 1, area.width - 2, status_line(chat, frame),
              chat->transcript.scrolled ? BOLD "↓ PgDn" : "");
    draw_commands(chat, (struct area){ body.y, 0, body.height + 1, area.width });
    struct area in = draw_box((struct area){ prompt_y, 0, typed_rows + 2, area.width },
                              side_style(chat->side), side_words[chat->side].prompt, "");
    draw_text(in.y, in.x, 1, BOLD ">");
    editor_draw(&chat->prompt, (struct area){ in.y, in.x + 2, in.height, in.width - 2 });
}
