/* Ctrl-O: what a request for the web starts from, so that nothing has to be typed twice. */
#include <string.h>

#include "tui/talk/chat.h"
#include "tui/talk/inert_rows.h"
#include "tui/talk/request_box.h"

/* Those of the web side are passed over: a draft's text stands there as the person's too. */
static const char *last_local_words(const struct transcript *transcript)
{
    for (size_t i = transcript->count; i > 0; i--) {
        const Pb__Message *message = transcript->entries[i - 1].message;
        if (message->role == PB__MESSAGE__ROLE__USER && message->side != PB__SIDE__WEB)
            return message->text;
    }
    return "";
}

static uint64_t last_message_id(const struct chat *chat)
{
    const Pb__Message *last = transcript_last_message(&chat->transcript);
    if (last == NULL)
        return 0;
    return last->id;
}

static const char *suggested_question(const struct chat *chat)
{
    const Pb__Message *last = transcript_last_message(&chat->transcript);
    if (last == NULL || last->grounds == NULL)
        return "";
    return last->grounds->web_question;
}

static bool starts_from_prompt(const struct chat *chat)
{
    return chat->changing == 0 && slice_trim(buf_slice(&chat->prompt.text)).len > 0;
}

static struct web_request starting_point(struct chat *chat)
{
    if (chat->argument[0] != '\0')
        return (struct web_request){ .text = chat->argument };
    if (starts_from_prompt(chat))
        return (struct web_request){ .text = buf_text(&chat->prompt.text) };

    const struct kept_request *kept = &chat->request;
    const char *untrusted_question = suggested_question(chat);
    bool has_question = untrusted_question[0] != '\0';
    bool question_is_newer = has_question && kept->after != last_message_id(chat);
    if (kept->text.len > 0 && !question_is_newer)
        return (struct web_request){ .text = buf_text(&kept->text),
                                     .offered_as = "This was not sent.",
                                     .suggested = kept->suggested };
    const char *last_words = last_local_words(&chat->transcript);
    if (has_question && strcmp(untrusted_question, last_words) != 0)
        return (struct web_request){ .text = inert_for_field(untrusted_question, &chat->arena),
                                     .offered_as = "Local wrote this.",
                                     .suggested = true };

    struct web_request request = { .text = last_words };
    if (request.text[0] != '\0')
        request.offered_as = "Your last message.";
    return request;
}

/* An answer may have been brought home, or may still stand in the web chat that a draft started. */
static bool web_has_answered(struct chat *chat)
{
    for (size_t i = 0; i < chat->transcript.count; i++) {
        const Pb__Message *message = chat->transcript.entries[i].message;
        if (message->side == PB__SIDE__WEB && message->role == PB__MESSAGE__ROLE__ASSISTANT)
            return true;
    }
    Pb__ListDrafts wanted = PB__LIST_DRAFTS__INIT;
    wanted.all = true;
    wanted.source = chat_id(chat);
    struct error told_by_the_draft;
    Pb__Reply *reply =
        client_call(chat->view.app->client, REQUEST(LIST_DRAFTS, list_drafts, &wanted),
                    &chat->arena, &told_by_the_draft);
    if (reply == NULL)
        return false;
    for (size_t i = 0; i < reply->drafts->n_items; i++) {
        const Pb__Draft *draft = reply->drafts->items[i];
        if (draft->state == PB__DRAFT__STATE__SENT && draft->conversation[0] != '\0')
            return true;
    }
    return false;
}

static void ask_web(struct chat *chat, Pb__Level level)
{
    bool from_prompt = starts_from_prompt(chat);
    struct web_request request = starting_point(chat);
    request.level = level;
    request.can_follow_up = web_has_answered(chat);
    request.follow_up = request.can_follow_up;
    if (!request_box_run(chat->view.app, &request, &chat->arena))
        return;
    if (from_prompt)
        editor_set(&chat->prompt, ""); /* the request has its words now */

    Pb__MakeDraft wanted = PB__MAKE_DRAFT__INIT;
    wanted.level = level;
    wanted.conversation = arena_strdup(&chat->arena, chat_id(chat));
    wanted.text = request.text;
    wanted.suggested = request.suggested;
    wanted.follow_up = request.follow_up;
    buf_free(&chat->request.text);
    if (chat_review_new(chat, &wanted))
        return;
    buf_puts(&chat->request.text, request.text);
    chat->request.suggested = request.suggested;
    chat->request.after = last_message_id(chat);
}

void chat_ask_web(struct view *view)
{
    ask_web((struct chat *)view, PB__LEVEL__BRIEF);
}

void chat_ask_web_in_prose(struct view *view)
{
    ask_web((struct chat *)view, PB__LEVEL__PROSE);
}
