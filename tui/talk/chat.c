#include "tui/talk/chat.h"

#include <string.h>

#include "base/clock.h"
#include "tui/kit/dialog.h"
#include "tui/talk/stored_watches.h"
#include "tui/talk/unsent.h"

const char *chat_id(const struct chat *chat)
{
    return chat->transcript.conversation != NULL ? chat->transcript.conversation->id : "";
}

bool chat_is_busy(const struct chat *chat)
{
    return chat->turn.tag != 0 || chat->ending != NULL;
}

bool chat_shows_today(const struct chat *chat)
{
    return chat->side == PB__SIDE__LOCAL && chat->transcript.count == 0 && !chat_is_busy(chat);
}

bool conversation_is_linked(const Pb__Conversation *conversation)
{
    return conversation != NULL && strcmp(conversation->topic, conversation->id) != 0;
}

static const char *unsent_name(const struct chat *chat)
{
    return chat_id(chat)[0] != '\0' ? chat_id(chat) : side_name(chat->side);
}

static void keep_prompt(struct chat *chat)
{
    if (chat->prompt.changed && chat->sent.len == 0 &&
        !unsent_store(unsent_name(chat), buf_slice(&chat->prompt.text)))
        app_notice(chat->view.app, WARNING "What you typed could not be saved. Is the disk full?");
    if (chat->prompt.too_long)
        app_notice(chat->view.app,
                   WARNING "That is more than 1 MiB. Put it in a shared folder instead.");
    chat->prompt.changed = false;
    chat->prompt.too_long = false;
}

/* Puts text that did not go back at the prompt, before whatever was typed since. */
static void take_back(struct chat *chat)
{
    if (chat->sent.len > 0)
        chat->prompt.cursor = 0;
    editor_insert(&chat->prompt, buf_text(&chat->sent));
    buf_free(&chat->sent);
}

static void leave(struct chat *chat)
{
    if (chat->sent.len > 0)
        app_cancel(chat->view.app, &chat->turn);
    take_back(chat);
    app_ignore(chat->view.app, &chat->turn);
    keep_prompt(chat);
    transcript_clear(&chat->transcript);
    buf_free(&chat->attached);
    buf_free(&chat->request.text);
    buf_free(&chat->prompt.killed);
    chat->ending = NULL;
    chat->changing = 0;
    chat->recalled = 0;
    chat->forgotten = false;
}

void chat_new(struct chat *chat, Pb__Side side)
{
    leave(chat);
    chat->side = side;
    editor_set(&chat->prompt, unsent_load(unsent_name(chat), &chat->arena));
}

static bool refresh(struct chat *chat, const char *id, struct error *err)
{
    if (!transcript_refresh(&chat->transcript, id, err))
        return false;
    chat->side = chat->transcript.conversation->side;
    return true;
}

/* The person did not ask for this, so it must not undo their `airlock down`. */
static bool refresh_unasked(struct chat *chat, const char *id, struct error *err)
{
    chat->transcript.client->starts_nothing = true;
    bool ok = refresh(chat, id, err);
    chat->transcript.client->starts_nothing = false;
    return ok;
}

static void watch_if_busy(struct chat *chat)
{
    if (chat->transcript.conversation->busy) {
        chat_follow(chat, REQUEST(WATCH, watch, ID(chat_id(chat))));
        chat->accepted = true;
    }
}

static bool try_open(struct chat *chat, const char *id, struct error *err)
{
    id = arena_strdup(&chat->arena, id);
    leave(chat);
    if (!refresh(chat, id, err)) {
        chat_new(chat, PB__SIDE__LOCAL);
        return false;
    }
    editor_set(&chat->prompt, unsent_load(id, &chat->arena));
    chat_read_attached(chat);
    stored_watches_mark_read(chat->transcript.client, id, &chat->arena);
    watch_if_busy(chat);
    return true;
}

void chat_open(struct chat *chat, const char *id)
{
    struct error err;
    if (!try_open(chat, id, &err))
        dialog_error(chat->view.app, &err);
}

static void turn_started(struct chat *chat, const Pb__Conversation *conversation)
{
    struct error err;
    chat->accepted = true;
    if (chat->transcript.replaced_from != 0)
        return; /* nothing is stored until it ends */
    if (chat->sent.len > 0) {
        unsent_store(unsent_name(chat), slice_of(""));
        chat->prompt.changed = true;
    }
    bool is_other = strcmp(conversation->id, chat_id(chat)) != 0;
    if (is_other) {
        transcript_clear(&chat->transcript);
        buf_free(&chat->attached);
    }
    if (is_other && chat->sent.len == 0) { /* an approval led here, from a private chat */
        editor_set(&chat->prompt, "");
        buf_free(&chat->prompt.killed);
    }
    buf_free(&chat->sent);
    if (!refresh_unasked(chat, conversation->id, &err))
        app_notice(chat->view.app, TROUBLE "%s", err.message);
    else if (!chat->transcript.conversation->busy)
        app_ignore(chat->view.app, &chat->turn); /* we have the whole answer already */
    chat->transcript.scrolled = false;
}

static void hear(void *context, const Pb__Reply *reply)
{
    struct chat *chat = context;
    chat->progress = (Pb__Progress)PB__PROGRESS__INIT;
    if (reply->body_case == PB__REPLY__BODY_PROGRESS)
        chat->progress = *reply->progress;
    if (reply->body_case == PB__REPLY__BODY_STARTED) {
        turn_started(chat, reply->started);
    } else if (reply_is_final(reply)) {
        arena_free(&chat->ending_arena);
        chat->ending = codec_copy(reply, &chat->ending_arena);
    } else {
        transcript_hear(&chat->transcript, reply);
    }
}

/* Shows the hidden messages again. If the change failed, it is at the prompt again, as a change. */
static void end_replacing(struct chat *chat, bool failed)
{
    struct transcript *transcript = &chat->transcript;
    if (failed && transcript->new_question != NULL)
        chat->changing = transcript->replaced_from;
    if (!failed) {
        buf_free(&chat->sent);
        chat->prompt.changed = true; /* so that the copy kept against a crash is dropped */
    }
    transcript_replace(transcript, 0, NULL);
}

void chat_follow(struct chat *chat, Pb__Request *request)
{
    struct error err;
    chat->turn_since_ms = clock_ms();
    chat->progress = (Pb__Progress)PB__PROGRESS__INIT;
    chat->accepted = false;
    chat->changing = 0;
    if (!app_listen(chat->view.app, &chat->turn, request, &err)) {
        end_replacing(chat, true);
        take_back(chat);
        dialog_error(chat->view.app, &err);
    }
}

void chat_take_from_prompt(struct chat *chat, const char *text)
{
    chat->recalled = 0;
    keep_prompt(chat);
    buf_puts(&chat->sent, text);
    struct slice typed = buf_slice(&chat->prompt.text);
    if (slice_starts(typed, buf_text(&chat->sent)))
        editor_set(&chat->prompt, arena_text(&chat->arena, slice_skip(typed, chat->sent.len)));
}

void chat_send(struct chat *chat, const char *text, const Pb__Findings *despite)
{
    Pb__Ask ask = PB__ASK__INIT;
    ask.conversation = chat_id(chat);
    ask.side = chat->side; /* the one that the person was shown */
    ask.text = arena_text(&chat->arena, slice_trim(slice_of(text)));
    ask.with_gaps = true;
    ask.attended = true;
    if (despite != NULL) {
        ask.despite_findings = despite->n_items > 0;
        ask.despite_gaps = true;
    }
    chat_take_from_prompt(chat, text);
    chat_follow(chat, REQUEST(ASK, ask, &ask));
}

/* Its failure is not stored, since the conversation stays as it was. So it is told here. */
static void replacement_ended(struct chat *chat, const Pb__Reply *reply)
{
    struct error err;
    bool failed = reply->body_case == PB__REPLY__BODY_FAILURE;
    end_replacing(chat, failed);
    take_back(chat);
    if (refresh_unasked(chat, chat_id(chat), &err))
        watch_if_busy(chat);
    else if (!failed)
        dialog_error(chat->view.app, &err);
    if (failed) {
        reply_to_error(reply, &err);
        dialog_error(chat->view.app, &err);
        app_notice(chat->view.app, "The chat is as it was.");
    }
}

/* A turn that began keeps its failure in the conversation, which shows it. */
static void turn_ended(struct chat *chat, const Pb__Reply *reply)
{
    struct error err;
    const char *text = arena_strdup(&chat->arena, buf_text(&chat->sent));
    take_back(chat);
    if (reply->body_case == PB__REPLY__BODY_STOPPED) {
        chat_offer_airlock(chat, text, reply->stopped);
        return;
    }
    if (reply->body_case == PB__REPLY__BODY_FAILURE && !chat->accepted) {
        reply_to_error(reply, &err);
        dialog_error(chat->view.app, &err);
    }
    if (chat_id(chat)[0] == '\0')
        return;
    if (refresh_unasked(chat, chat_id(chat), &err))
        watch_if_busy(chat);
    else if (chat->accepted && reply->body_case == PB__REPLY__BODY_FAILURE)
        chat->transcript.conversation->failure =
            codec_copy(reply->failure, &chat->transcript.arena);
    else if (chat->accepted)
        dialog_error(chat->view.app, &err);
}

/* What was typed in it goes too, as it does when the chat is forgotten from here. */
static void leave_forgotten(struct chat *chat)
{
    buf_free(&chat->sent);
    editor_set(&chat->prompt, "");
    chat_new(chat, PB__SIDE__LOCAL);
    app_notice(chat->view.app, "That chat was forgotten in another window.");
}

static void update(struct view *view)
{
    struct chat *chat = (struct chat *)view;
    if (chat->forgotten)
        leave_forgotten(chat);
    const Pb__Reply *ending = chat->ending;
    chat->ending = NULL;
    if (ending != NULL && chat->transcript.replaced_from != 0)
        replacement_ended(chat, ending);
    else if (ending != NULL)
        turn_ended(chat, ending);
    if (ending != NULL)
        chat_count_waiting_notes(chat);
    glance_update(&chat->glance, view->app->client, chat_shows_today(chat));
    keep_prompt(chat);
    arena_free(&chat->arena);
}

static void read_web_machine(struct chat *chat)
{
    struct error told_with_the_folders;
    buf_free(&chat->web_machine);
    const Pb__MonitorAnswer *answer =
        monitor_ask(MONITOR(WEB_MACHINE, web_machine, EMPTY), &chat->arena, &told_with_the_folders);
    if (answer != NULL && answer->names->n_items > 0)
        buf_puts(&chat->web_machine, answer->names->items[0]);
}

void chat_read_settings(struct chat *chat)
{
    struct error err;
    read_web_machine(chat);
    buf_free(&chat->folders);
    const Pb__MonitorAnswer *answer =
        monitor_ask(MONITOR(SHARED_FOLDERS, shared_folders, EMPTY), &chat->arena, &err);
    if (answer == NULL) {
        dialog_error(chat->view.app, &err);
        return;
    }
    const Pb__Names *folders = answer->names;
    for (size_t i = 0; i < folders->n_items; i++)
        buf_printf(&chat->folders, "%s%s", i > 0 ? ", " : "", folders->items[i]);
    /* The service reads the files, so it should not wait for the first question. */
    if (folders->n_items > 0 && !monitor_tell(MONITOR(START_SERVICE, start_service, EMPTY), &err))
        app_notice(chat->view.app,
                   "Airlock could not start to read your files. Run: airlock doctor");
}

/* Goes back to where text was left unsent. That of a forgotten conversation is dropped. */
static void resume(struct chat *chat)
{
    const char *name = unsent_latest(&chat->arena);
    struct error err;
    if (name == NULL || strcmp(name, side_name(PB__SIDE__LOCAL)) == 0)
        chat_new(chat, PB__SIDE__LOCAL);
    else if (strcmp(name, side_name(PB__SIDE__WEB)) == 0)
        chat_new(chat, PB__SIDE__WEB);
    else if (!try_open(chat, name, &err) && err.code == ERR_NOT_FOUND)
        unsent_store(name, slice_of(""));
    if (chat->prompt.text.len > 0)
        app_notice(chat->view.app, "Here is what you had typed and not sent. %s",
                   chat_id(chat)[0] != '\0' ? "Ctrl-N starts a new chat." : "Ctrl-C clears it.");
}

static const char about[] = ON_LOCAL
    "LOCAL" PLAIN " sees your files and has no internet. " ON_WEB "WEB" PLAIN
    " has the internet and never sees your files. A chat can move from web to local, never "
    "back. The only way out is the airlock, where you read the message first.\n\n"
    "Enter sends. Alt-Enter, or \\ and Enter, starts a new line. ↑ brings back what you "
    "sent. Ctrl-A, E, K, U, W and Y edit as in a shell.";

void chat_run(struct app *app)
{
    static const struct view_type type = { chat_actions, about, .draw = chat_draw,
                                           .take_key = chat_take_key, .update = update };
    struct chat chat = { .view.app = app, .transcript.client = app->client, .argument = "" };
    chat.turn = (struct listener){ .hear = hear, .context = &chat };
    chat_read_settings(&chat);
    resume(&chat);
    chat_count_waiting_notes(&chat);
    view_run(app, &chat.view, &type);
    leave(&chat);
    glance_leave(&chat.glance, app->client);
    editor_free(&chat.prompt);
    buf_free(&chat.folders);
    buf_free(&chat.web_machine);
    arena_free(&chat.arena);
    arena_free(&chat.ending_arena);
}
