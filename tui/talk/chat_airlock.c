/* The chat's two crossings: moving to local, and the ways into the airlock. */
#include <string.h>
#include <unistd.h>

#include "tui/kit/dialog.h"
#include "tui/kit/errand.h"
#include "tui/kit/index_words.h"
#include "tui/kit/phrases.h"
#include "tui/kit/waiting.h"
#include "tui/talk/chat.h"
#include "tui/talk/forget.h"
#include "tui/talk/unsent.h"

enum { FINDINGS_SHOWN = 4 };

/* The first time, the person is told. After that one key is enough. */
static bool knows_moves_are_final(struct app *app)
{
    const char *told = path_in(PLACE_STATE, MOVES_TOLD_FILE);
    struct dialog question = { "Move to local",
                               "The assistant will see your files, and lose the internet. " BOLD
                               "This is final:" PLAIN
                               " the chat cannot go back to the web. To ask the "
                               "web more, press Ctrl-O there. You will not be asked this again.",
                               ON_LOCAL,
                               .choices = CHOICES("Move it to local", "Stay on the web") };
    struct error asked_again;
    if (access(told, F_OK) == 0)
        return true;
    if (dialog_choose(app, question) != 0)
        return false;
    if (!monitor_tell(MONITOR(MOVES_WERE_TOLD, moves_were_told, EMPTY), &asked_again))
        app_notice(app, WARNING "%s", asked_again.message);
    return true;
}

void chat_move(struct view *view)
{
    struct chat *chat = (struct chat *)view;
    struct error err;
    if (!knows_moves_are_final(view->app))
        return;
    Pb__Move move = PB__MOVE__INIT;
    move.conversation = chat_id(chat);
    if (conversation_is_linked(chat->transcript.conversation))
        move.into = chat->transcript.conversation->topic;
    Pb__Reply *reply =
        client_call(view->app->client, REQUEST(MOVE, move, &move), &chat->arena, &err);
    if (reply == NULL && err.code == ERR_NOT_FOUND) {
        move.into = ""; /* the chat that asked was forgotten */
        reply = client_call(view->app->client, REQUEST(MOVE, move, &move), &chat->arena, &err);
    }
    if (reply == NULL) {
        dialog_error(view->app, &err);
        return;
    }
    const char *typed = arena_strdup(&chat->arena, buf_text(&chat->prompt.text));
    editor_set(&chat->prompt, ""); /* it comes along, and may land in another chat */
    chat_open(chat, reply->conversation->id);
    if (chat->prompt.text.len > 0 && typed[0] != '\0')
        editor_insert(&chat->prompt, "\n");
    editor_insert(&chat->prompt, typed);
}

/* Another program shows the draft and signs it. True if the person approved. */
static bool review(struct chat *chat, const char *draft_id)
{
    const Pb__Outcome *outcome =
        errand_ask(chat->view.app, MONITOR(REVIEW, review, ID(draft_id)), &chat->arena);
    if (outcome != NULL && outcome->watch != NULL)
        return chat_add_watch(chat, outcome->watch);
    if (outcome == NULL || outcome->approval == NULL)
        return false;
    chat_follow(chat, REQUEST(APPROVE, approve, outcome->approval));
    return true;
}

bool chat_review_new(struct chat *chat, Pb__MakeDraft *wanted)
{
    const Pb__Draft *draft = waiting_for_draft(chat->view.app, wanted, &chat->arena);
    if (draft == NULL)
        return false;
    return review(chat, draft->id);
}

static bool review_typed(struct chat *chat, const char *text)
{
    Pb__MakeDraft wanted = PB__MAKE_DRAFT__INIT;
    wanted.level = PB__LEVEL__PROSE;
    wanted.file = FROM_TYPING;
    wanted.text = text;
    wanted.typed = true;
    wanted.owner = arena_strdup(&chat->arena, chat_id(chat));
    return chat_review_new(chat, &wanted);
}

/* In a new chat Local has nothing to add, so the person's words go to the airlock by themselves. */
void chat_ask_web_at_once(struct view *view)
{
    struct chat *chat = (struct chat *)view;
    struct arena *arena = &chat->arena;
    struct dialog question = { "Ask the web",
                               "What should the web find out?\n" WARNING
                               "These words go out to the web." PLAIN " You check them first.",
                               .style = WARNING };
    const char *text = chat->argument;
    if (text[0] == '\0')
        text = arena_text(arena, slice_trim(buf_slice(&chat->prompt.text)));
    if (text[0] == '\0')
        text = dialog_ask(view->app, question, arena);
    if (text == NULL || text[0] == '\0')
        return;
    editor_set(&chat->prompt, ""); /* now, since a new watch may lead to another chat */
    if (!review_typed(chat, text))
        editor_set(&chat->prompt, text);
    else
        unsent_store(side_name(PB__SIDE__LOCAL), slice_of(""));
}

void chat_send_file(struct view *view)
{
    struct chat *chat = (struct chat *)view;
    const Pb__Outcome *outcome =
        errand_ask(view->app, MONITOR(SEND_FILE, send_file, TEXT(chat->argument)), &chat->arena);
    if (outcome != NULL && outcome->draft[0] != '\0' && !outcome->quit)
        review(chat, outcome->draft);
}

/* No chat takes such a draft along when it is forgotten, so it can be forgotten here. */
static void read_or_forget(struct chat *chat, const Pb__Draft *draft)
{
    enum { READ, FORGET };
    struct app *app = chat->view.app;
    struct dialog question = { "This draft", "If it was sent, the audit log keeps what went out.",
                               .choices = CHOICES("Read it", "Forget it for good") };
    struct error err;
    int chosen = dialog_choose(app, question);
    if (chosen == READ)
        review(chat, draft->id);
    if (chosen != FORGET)
        return;
    if (forget(app->client, draft->id, &chat->arena, &err) != NULL)
        app_notice(app, "The draft is forgotten.");
    else
        dialog_error(app, &err);
}

void chat_drafts(struct view *view)
{
    struct chat *chat = (struct chat *)view;
    struct arena *arena = &chat->arena;
    struct dialog which = { .title = "Airlock drafts", .searchable = true };
    Pb__ListDrafts wanted = PB__LIST_DRAFTS__INIT;
    wanted.all = true;
    Pb__Reply *reply = app_call(view->app, REQUEST(LIST_DRAFTS, list_drafts, &wanted), arena);
    if (reply == NULL)
        return;
    Pb__Draft **drafts = reply->drafts->items;
    for (size_t i = 0; i < reply->drafts->n_items; i++) {
        if (drafts[i]->state == PB__DRAFT__STATE__REPLACED)
            continue;
        drafts[which.choices.count] = drafts[i];
        rows_add(&which.choices, arena, DIM "%s  " BOLD "%-16s  " PLAIN "%s",
                 phrase_time(drafts[i]->created, arena), phrase_draft_state(drafts[i]->state),
                 text_inert_line(drafts[i]->text, arena));
    }
    if (which.choices.count == 0) {
        app_notice(view->app, "There are no drafts. In a local chat, Ctrl-O makes one.");
        return;
    }
    int chosen = dialog_choose(view->app, which);
    if (chosen < 0)
        return;
    if (drafts[chosen]->state == PB__DRAFT__STATE__APPROVED)
        chat_open(chat, drafts[chosen]->conversation);
    else if (drafts[chosen]->state != PB__DRAFT__STATE__PENDING &&
             drafts[chosen]->source[0] == '\0')
        read_or_forget(chat, drafts[chosen]);
    else
        review(chat, drafts[chosen]->id);
}

static const char *advice_on(Pb__Gap gap)
{
    if (gap == PB__GAP__PICTURES_NOT_CHECKED)
        return "If you send it, you will not be asked about them again today.";
    return "Some may still be being read.";
}

static const char *reasons_for_stopping(const Pb__Findings *findings, struct arena *arena)
{
    const char *text = "Whatever goes to the web is public.\n";
    for (size_t i = 0; i < findings->n_items && i < FINDINGS_SHOWN; i++)
        text = arena_printf(arena, "%s\n" WARNING "! " PLAIN "%s.", text,
                            text_inert_line(phrase_finding(findings->items[i], arena), arena));
    if (findings->n_items > FINDINGS_SHOWN)
        text = arena_printf(arena, "%s\nAnd %zu more.", text, findings->n_items - FINDINGS_SHOWN);
    for (size_t i = 0; i < findings->n_gaps; i++)
        text = arena_printf(arena, "%s\n" WARNING "! " PLAIN "%s %s", text,
                            phrase_gap(findings->gaps[i]), advice_on(findings->gaps[i]));
    return text;
}

/* NULL once no file waits. If that cannot be told, the check that follows says what is wrong. */
static const char *reading_progress(struct arena *arena)
{
    struct error unknown;
    const Pb__MonitorAnswer *answer =
        monitor_ask(MONITOR(INDEX_STATUS, index_status, EMPTY), arena, &unknown);
    if (answer == NULL || answer->index_status->files_waiting == 0)
        return NULL;
    return index_words_progress(answer->index_status, arena);
}

static void send_after_reading(struct chat *chat, const char *text)
{
    if (waiting_until(chat->view.app, "Not sent yet", "Waiting to check it", reading_progress))
        chat_send(chat, text, NULL);
}

void chat_offer_airlock(struct chat *chat, const char *text, const Pb__Findings *findings)
{
    enum { WAIT, CHANGE, AIRLOCK, SEND, CHOICE_COUNT };
    static const char *const choices[] = { "Wait for the reading, then try again",
                                           "Go back and change it",
                                           "Check it in the airlock (for a new web chat)",
                                           "Send it as it is (this is recorded)" };
    struct dialog question = { "Not sent: it could not be fully checked",
                               reasons_for_stopping(findings, &chat->arena), WARNING,
                               .weighty = true };
    int first = WAIT;
    if (findings->n_items > 0) { /* then waiting would not help */
        question.title = "Not sent: this looks private";
        first = CHANGE;
    }
    for (int i = first; i < CHOICE_COUNT; i++)
        rows_add(&question.choices, &chat->arena, "%s", choices[i]);
    int chosen = dialog_choose(chat->view.app, question);
    if (chosen < 0)
        return;
    chosen += first;
    if (chosen == WAIT)
        send_after_reading(chat, text);
    else if (chosen == SEND)
        chat_send(chat, text, findings);
    else if (chosen == AIRLOCK && review_typed(chat, text))
        editor_set(&chat->prompt, "");
}
