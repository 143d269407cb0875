#include <limits.h>
#include <string.h>

#include "tui/kit/errand.h"
#include "tui/kit/help.h"
#include "tui/talk/chat.h"

static bool has_begun(const struct view *view)
{
    return chat_id((const struct chat *)view)[0] != '\0';
}

static bool is_busy(const struct view *view)
{
    return chat_is_busy((const struct chat *)view);
}

static bool is_local(const struct view *view)
{
    return ((const struct chat *)view)->side == PB__SIDE__LOCAL;
}

static bool is_blank(const struct view *view)
{
    return !has_begun(view) && !is_busy(view);
}

static bool is_blank_and_local(const struct view *view)
{
    return is_blank(view) && is_local(view);
}

static bool is_idle(const struct view *view)
{
    return !is_busy(view);
}

static bool can_draft(const struct view *view)
{
    return has_begun(view) && is_local(view) && !is_busy(view);
}

static bool can_move(const struct view *view)
{
    return has_begun(view) && !is_local(view);
}

static bool has_failed(const struct view *view)
{
    return has_begun(view) && !is_busy(view) &&
           ((const struct chat *)view)->transcript.conversation->failure != NULL;
}

static bool did_not_fit(const struct view *view)
{
    const Pb__Conversation *conversation = ((const struct chat *)view)->transcript.conversation;
    return has_failed(view) && error_from_name(conversation->failure->code) == ERR_MODEL_CONTEXT;
}

static bool can_retry(const struct view *view)
{
    return has_failed(view) && !did_not_fit(view);
}

static bool can_answer_again(const struct view *view)
{
    return chat_can_replace(view) && !has_failed(view);
}

static void new_local(struct view *view)
{
    chat_new((struct chat *)view, PB__SIDE__LOCAL);
}

/* Words after the command wait at the prompt, under the name of the side that would get them. */
static void new_web(struct view *view)
{
    struct chat *chat = (struct chat *)view;
    chat_new(chat, PB__SIDE__WEB);
    editor_insert(&chat->prompt, chat->argument);
}

static void other_side(struct view *view)
{
    chat_new((struct chat *)view, is_local(view) ? PB__SIDE__WEB : PB__SIDE__LOCAL);
}

static void stop(struct view *view)
{
    app_cancel(view->app, &((struct chat *)view)->turn);
}

static void retry(struct view *view)
{
    struct chat *chat = (struct chat *)view;
    chat_follow(chat, REQUEST(RETRY, retry, ID(chat_id(chat))));
}

static void use_editor(struct view *view)
{
    editor_lend(&((struct chat *)view)->prompt, view->app);
}

static void page_up(struct view *view)
{
    struct transcript *transcript = &((struct chat *)view)->transcript;
    transcript_scroll(transcript, -larger(1, transcript->area.height - 2));
}

static void page_down(struct view *view)
{
    struct transcript *transcript = &((struct chat *)view)->transcript;
    transcript_scroll(transcript, larger(1, transcript->area.height - 2));
}

static void to_start(struct view *view)
{
    transcript_scroll(&((struct chat *)view)->transcript, INT_MIN / 2);
}

static void to_end(struct view *view)
{
    transcript_scroll_to_end(&((struct chat *)view)->transcript);
}

static void show_sent(struct view *view)
{
    struct chat *chat = (struct chat *)view;
    errand_ask(view->app, MONITOR(AUDIT, audit, TEXT(chat->argument)), &chat->arena);
}

static void change_settings(struct view *view)
{
    struct chat *chat = (struct chat *)view;
    errand_ask(view->app, MONITOR(SETTINGS, settings, EMPTY), &chat->arena);
    chat_read_settings(chat);
}

static void check_health(struct view *view)
{
    struct chat *chat = (struct chat *)view;
    errand_ask(view->app, MONITOR(HEALTH, health, EMPTY), &chat->arena);
}

static void show_unread_files(struct view *view)
{
    struct chat *chat = (struct chat *)view;
    errand_ask(view->app, MONITOR(UNREAD_FILES, unread_files, EMPTY), &chat->arena);
}

static void import_chats(struct view *view)
{
    struct chat *chat = (struct chat *)view;
    errand_ask(view->app, MONITOR(IMPORT_CHATS, import_chats, EMPTY), &chat->arena);
}

/* clang-format off */
const struct action chat_actions[] = {
    { CONTROL('C'), "stop", "Stop", "Stop the answer", stop, is_busy },
    { CONTROL('R'), "retry", NULL, "Try again, once the context is larger", retry, did_not_fit },
    { CONTROL('R'), "retry", "Try again", "Try the last answer again", retry, can_retry },
    { CONTROL('O'), "ask", NULL, "Ask the web from a new chat, or start a watch", chat_ask_web_at_once, is_blank_and_local },
    { CONTROL('O'), "ask", "Ask the web", "Ask the web; you check the message first", chat_ask_web, can_draft },
    { CONTROL('T'), "move", "Move to local", "Move this chat to local, for good", chat_move, can_move },
    { K_TAB, "side", "Other side", "Start this new chat on the other side", other_side, is_blank },
    { CONTROL('P'), "menu", "Menu", "Open the menu", help_menu, NULL },
    { CONTROL('N'), "new", "New", "Start a new local chat", new_local, NULL },
    { 0, "web", NULL, "Start a new web chat", new_web, NULL },
    { CONTROL('L'), "chats", "Chats", "Find and open an earlier chat", chat_list, NULL },
    { CONTROL('G'), "sources", NULL, "See the sources and steps of an answer", chat_sources, has_begun },
    { CONTROL('R'), "again", NULL, "Get a new answer in place of the last", chat_answer_again, can_answer_again },
    { K_F2, "change", NULL, "Change a message that you sent", chat_change_message, chat_can_replace },
    { 0, "notes", NULL, "See and change what Local always knows", chat_notes, NULL },
    { 0, "sent", NULL, "See what has left this house", show_sent, NULL },
    { 0, "drafts", NULL, "See airlock drafts, sent and not sent", chat_drafts, NULL },
    { 0, "today", NULL, "See events, new mail and news from watches", chat_today, NULL },
    { 0, "watches", NULL, "See or end what is asked on a clock", chat_watches, NULL },
    { 0, "plan", NULL, "Ask the web with a plan that Local writes", chat_ask_web_in_prose, can_draft },
    { 0, "link", NULL, "Open one of this chat's links, or ask about it", chat_links, can_draft },
    { 0, "document", NULL, "Send a document's text, via the airlock", chat_send_file, is_idle },
    { '@', "file", NULL, "Point to one of your files", chat_pick_file, is_local },
    { 0, "attach", NULL, "Give this chat a file from anywhere", chat_attach, is_local },
    { CONTROL('S'), "save", NULL, "Save a letter, event, reply or table", chat_save, has_begun },
    { 0, "export", NULL, "Save the whole chat", chat_export, has_begun },
    { 0, "rename", NULL, "Give this chat another title", chat_rename, has_begun },
    { 0, "forget", NULL, "Forget this chat", chat_forget, has_begun },
    { 0, "settings", NULL, "Change the model, folders and more", change_settings, NULL },
    { 0, "unread", NULL, "See which files were not read, and why", show_unread_files, NULL },
    { 0, "import", NULL, "Import your chats with another assistant", import_chats, NULL },
    { 0, "health", NULL, "Check that all is in order", check_health, NULL },
    { K_F1, "help", NULL, "Show the help", help_show, NULL },
    { CONTROL('Q'), "quit", NULL, "Leave Airlock", view_close, NULL },
    { CONTROL('X'), "edit", NULL, "Write the message in your own editor", use_editor, NULL },
    { K_PAGE_UP, "up", NULL, "Scroll up", page_up, has_begun },
    { K_PAGE_DOWN, "down", NULL, "Scroll down", page_down, has_begun },
    { K_TOP, "top", NULL, "Go to the first message", to_start, has_begun },
    { K_BOTTOM, "end", NULL, "Go to the last message", to_end, has_begun },
    { 0 },
};
/* clang-format on */

/* "/etc/hosts is what?" is a message, and "/svae" is a mistake. */
static size_t command_length(const char *typed)
{
    if (typed[0] != '/')
        return 0;
    size_t len = strspn(typed + 1, "abcdefghijklmnopqrstuvwxyz");
    char after = typed[len + 1];
    if (after != ' ' && after != '\0')
        return 0;
    return len;
}

/* The command of that name, or else the first on offer that starts so. Of two with one name, it is
 * the one on offer. */
static const struct action *find_command(const struct view *view, const char *name, size_t len)
{
    const struct action *found = NULL;
    for (const struct action *action = chat_actions; action->run != NULL; action++) {
        if (strncmp(action->command, name, len) != 0)
            continue;
        bool is_whole = action->command[len] == '\0';
        bool is_offered = action_offered(view, action);
        if (is_whole && is_offered)
            return action;
        if (is_whole || (found == NULL && is_offered))
            found = action;
    }
    return found;
}

static const char *why_not_offered(const struct view *view, const struct action *action)
{
    bool replaces = action->offered == chat_can_replace || action->offered == can_answer_again;
    if (action->offered == can_answer_again && has_failed(view))
        return "The last answer was not finished. Ctrl-R tries it again.";
    if (replaces && has_begun(view) && !is_busy(view))
        return "What was said on the web side stays as it is. Ask in a new message.";
    if (action->offered == can_retry && can_answer_again(view))
        return "The last answer was finished. Ctrl-R gets a new one in its place.";
    if (action->offered == is_busy || action->offered == can_retry)
        return is_busy(view) ? "The answer is still coming." : "No answer is under way or failed.";
    if (action->offered == can_move && is_local(view))
        return "This chat is on the local side already.";
    if ((action->offered == is_local || action->offered == can_draft) && !is_local(view))
        return "That is for local chats. Ctrl-N starts one.";
    if (action->offered == is_blank && is_local(view))
        return "This chat stays local. Ctrl-O asks the web; /web starts a web chat.";
    if (action->offered == is_blank)
        return "Ctrl-T moves this chat to local; Ctrl-N starts a new local one.";
    if (is_busy(view))
        return "Wait for this answer, or stop it with Ctrl-C.";
    if (action->offered == can_draft)
        return "Ask Local something first, or press Tab for a web chat.";
    return "This chat is still empty. Ask something first.";
}

static void explain_refusal(struct chat *chat, const struct action *action)
{
    app_notice(chat->view.app, WARNING "%s", why_not_offered(&chat->view, action));
}

/* True if the key has actions, and none of them is on offer. */
static bool refuse_key(struct chat *chat, int code)
{
    const struct action *refused = NULL;
    for (const struct action *action = chat_actions; action->run != NULL; action++) {
        if (action->key != code)
            continue;
        if (action_offered(&chat->view, action))
            return false;
        refused = action;
    }
    if (refused != NULL)
        explain_refusal(chat, refused);
    return refused != NULL;
}

static void use_command(struct chat *chat, size_t len, bool run)
{
    const char *name = arena_strdup(&chat->arena, buf_text(&chat->prompt.text) + 1);
    const struct action *action = find_command(&chat->view, name, len);
    if (action == NULL) {
        app_notice(chat->view.app, WARNING "There is no such command. Ctrl-P shows them all.");
    } else if (!run || action->command[len] != '\0') {
        editor_set(&chat->prompt, arena_printf(&chat->arena, "/%s%s", action->command, name + len));
    } else if (!action_offered(&chat->view, action)) {
        editor_set(&chat->prompt, "");
        explain_refusal(chat, action);
    } else {
        editor_set(&chat->prompt, "");
        chat->argument = arena_text(&chat->arena, slice_trim(slice_of(name + len)));
        action->run(&chat->view);
        chat->argument = "";
    }
}

/* The person's last message if `back` is 1, and so on. NULL if there are not so many. */
static const char *sent_earlier(const struct transcript *transcript, size_t back)
{
    for (size_t i = transcript->count; i > 0; i--) {
        const Pb__Message *message = transcript->entries[i - 1].message;
        if (message->role != PB__MESSAGE__ROLE__USER)
            continue;
        back--;
        if (back == 0)
            return message->text;
    }
    return NULL;
}

/* Only this conversation's messages, so that none is carried to the other side by a slip. */
static void recall(struct chat *chat, size_t back)
{
    const char *text = back == 0 ? "" : sent_earlier(&chat->transcript, back);
    if (text != NULL) {
        editor_set(&chat->prompt, text);
        chat->prompt.changed = false;
        chat->recalled = back;
    }
}

static void take_arrow(struct chat *chat, const struct key *key)
{
    int step = key->code == K_UP ? -1 : 1;
    bool empty = chat->prompt.text.len == 0;
    bool scrolls =
        step > 0 ? transcript_has_more_below(&chat->transcript) : chat->transcript.scrolled;
    bool has_page = chat_shows_today(chat) && chat->glance.shown.count > 0;
    if (empty && step > 0 && has_page && !key->in_burst)
        chat_today(&chat->view);
    else if (empty && (key->in_burst || scrolls)) /* a mouse wheel sends bursts */
        transcript_scroll(&chat->transcript, step);
    else if (step < 0 && (empty || chat->recalled > 0))
        recall(chat, empty ? 1 : chat->recalled + 1);
    else if (step > 0 && chat->recalled > 0)
        recall(chat, chat->recalled - 1);
}

static void take_enter(struct chat *chat)
{
    if (chat_is_busy(chat))
        app_notice(chat->view.app,
                   "Wait for this answer, or stop it with Ctrl-C. Your text is kept.");
    else if (slice_trim(buf_slice(&chat->prompt.text)).len == 0 || !chat_attach_mentioned(chat))
        return;
    else if (chat->changing != 0)
        chat_send_change(chat);
    else
        chat_send(chat, buf_text(&chat->prompt.text), NULL);
}

static void clear_prompt(struct chat *chat)
{
    buf_truncate(&chat->prompt.killed, 0);
    buf_append(&chat->prompt.killed, buf_slice(&chat->prompt.text));
    editor_set(&chat->prompt, "");
    chat->changing = 0;
    app_notice(chat->view.app, "Cleared. Ctrl-Y brings it back.");
}

static bool clears_prompt(const struct chat *chat, int code)
{
    if (chat->changing != 0)
        return code == K_ESCAPE || code == CONTROL('C');
    return code == CONTROL('C') && !chat_is_busy(chat) && chat->prompt.text.len > 0;
}

/* Keys that mean something else when the prompt is empty, or is not. */
static bool take_prompt_key(struct chat *chat, const struct key *key)
{
    struct editor *prompt = &chat->prompt;
    const char *typed = buf_text(&prompt->text);
    size_t command = command_length(typed);
    if (command > 0 && (key->code == K_ENTER || key->code == K_TAB))
        use_command(chat, command, key->code == K_ENTER);
    else if (key->code == K_TAB && key->more_follows && chat->side == PB__SIDE__LOCAL)
        editor_insert(prompt, "\t"); /* it may start a paste, which must not land on the web side */
    else if (clears_prompt(chat, key->code))
        clear_prompt(chat);
    else if (key->code == CONTROL('C') && !chat_is_busy(chat))
        app_notice(chat->view.app, "To leave Airlock, press Ctrl-Q.");
    else if (key->code == CONTROL('D') && typed[0] == '\0')
        view_close(&chat->view);
    else
        return false;
    return true;
}

bool chat_take_key(struct view *view, const struct key *key)
{
    struct chat *chat = (struct chat *)view;
    struct editor *prompt = &chat->prompt;
    bool starts_word = prompt->cursor == 0 || strchr(" \n", prompt->text.ptr[prompt->cursor - 1]);
    if (key->code == '@' && starts_word && !key->in_burst && is_local(view))
        return false;
    if (take_prompt_key(chat, key))
        return true;
    if (editor_key(prompt, key)) {
        if (prompt->changed)
            chat->recalled = 0;
        return true;
    }
    if (key->code == K_ENTER)
        take_enter(chat);
    else if (key->code == K_UP || key->code == K_DOWN)
        take_arrow(chat, key);
    else
        return refuse_key(chat, key->code);
    return true;
}
