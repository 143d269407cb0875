/* The chat's two crossings: moving to local, and the ways into the airlock. */
#include <string.h>
#include <unistd.h>

#include "tui/kit/dialog.h"
#include "tui/kit/errand.h"
#include "tui/kit/inert.h"
#include "tui/kit/phrases.h"
#include "tui/kit/waiting.h"
#include "tui/talk/chat.h"

enum { LINKS_MAX = 200, FINDINGS_SHOWN = 4 };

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
    if (outcome == NULL || outcome->approval == NULL)
        return false;
    chat_follow(chat, REQUEST(APPROVE, approve, outcome->approval));
    return true;
}

static void ask_web(struct chat *chat, Pb__Level level, const char *start)
{
    static const char *const explanations[] = {
        [PB__LEVEL__BRIEF] =
            "What should the web find out?\n" WARNING "These words go out to the web" PLAIN
            ", with a few details that Local picks.\nYou check the whole message first.",
        [PB__LEVEL__PROSE] =
            "What should the plan be for?\n" WARNING "Local's words go out to the web" PLAIN
            ", and they can hide far more than a few picked details can.\nYou check the whole "
            "message first.",
    };
    struct dialog question = { "Ask the web", explanations[level], WARNING,
                               .answer = start[0] ? start : buf_text(&chat->request),
                               .many_lines = true };
    Pb__MakeDraft wanted = PB__MAKE_DRAFT__INIT;
    wanted.level = level;
    wanted.conversation = arena_strdup(&chat->arena, chat_id(chat));
    wanted.text = dialog_ask(chat->view.app, question, &chat->arena);
    if (wanted.text == NULL)
        return;
    buf_free(&chat->request);
    const Pb__Draft *draft = waiting_for_draft(chat->view.app, &wanted, &chat->arena);
    if (draft == NULL || !review(chat, draft->id))
        buf_puts(&chat->request, wanted.text);
}

void chat_ask_web(struct view *view)
{
    ask_web((struct chat *)view, PB__LEVEL__BRIEF, ((struct chat *)view)->argument);
}

void chat_ask_web_in_prose(struct view *view)
{
    ask_web((struct chat *)view, PB__LEVEL__PROSE, ((struct chat *)view)->argument);
}

static bool review_text(struct chat *chat, const char *name, const char *text)
{
    Pb__MakeDraft wanted = PB__MAKE_DRAFT__INIT;
    wanted.level = PB__LEVEL__PROSE;
    wanted.file = name;
    wanted.text = text;
    Pb__Draft *draft = waiting_for_draft(chat->view.app, &wanted, &chat->arena);
    return draft != NULL && review(chat, draft->id);
}

void chat_send_file(struct view *view)
{
    struct chat *chat = (struct chat *)view;
    const Pb__Outcome *outcome =
        errand_ask(view->app, MONITOR(SEND_FILE, send_file, TEXT(chat->argument)), &chat->arena);
    if (outcome != NULL && outcome->draft[0] != '\0' && !outcome->quit)
        review(chat, outcome->draft);
}

void chat_visit_link(struct view *view)
{
    struct chat *chat = (struct chat *)view;
    struct dialog which = { "Visit a link",
                            "Only the site's name goes out, and you check the message first.",
                            .style = WARNING };
    struct rows links = { 0 };
    for (size_t i = chat->transcript.count; i > 0; i--) {
        struct slice rest = slice_of(chat->transcript.entries[i - 1].message->text);
        struct slice link;
        while (links.count < LINKS_MAX && inert_next_link(&rest, &link)) {
            const char *text = text_exact(arena_text(&chat->arena, link), &chat->arena);
            rows_add(&links, &chat->arena, "Open %s and tell me what it says", text);
            rows_add(&which.choices, &chat->arena, "%s", text_inert_line(text, &chat->arena));
        }
    }
    if (links.count == 0) {
        app_notice(view->app, "There are no links in this chat.");
        return;
    }
    int chosen = dialog_choose(view->app, which);
    if (chosen >= 0)
        review_text(chat, FROM_LINK, links.items[chosen]);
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
    else
        review(chat, drafts[chosen]->id);
}

void chat_offer_airlock(struct chat *chat, const char *text, const Pb__Findings *findings)
{
    enum { CHANGE, AIRLOCK, SEND };
    struct arena *arena = &chat->arena;
    struct dialog question = { "Not sent: this looks private",
                               "Whatever goes to the web is public.\n", WARNING,
                               .choices = CHOICES("Go back and change it",
                                                  "Check it in the airlock (for a new web chat)",
                                                  "Send it as it is (this is recorded)"),
                               .weighty = true };
    for (size_t i = 0; i < findings->n_items && i < FINDINGS_SHOWN; i++)
        question.text =
            arena_printf(arena, "%s\n" WARNING "! " PLAIN "%s.", question.text,
                         text_inert_line(phrase_finding(findings->items[i], arena), arena));
    if (findings->n_items > FINDINGS_SHOWN)
        question.text = arena_printf(arena, "%s\nAnd %zu more.", question.text,
                                     findings->n_items - FINDINGS_SHOWN);
    int chosen = dialog_choose(chat->view.app, question);
    if (chosen == SEND)
        chat_send(chat, text, true);
    else if (chosen == AIRLOCK && review_text(chat, FROM_TYPING, text))
        editor_set(&chat->prompt, "");
}
