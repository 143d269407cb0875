/* Answering again, and changing an earlier message. The router keeps the old messages until the new
 * answer is whole. Meanwhile they are only hidden, and they come back if it fails. */
#include "tui/kit/dialog.h"
#include "tui/kit/phrases.h"
#include "tui/talk/chat.h"
#include "tui/talk/export.h"

enum { CHOICE_CHARS = 200 };

/* The person's last message, if neither it nor anything below it was on the web side. */
static const Pb__Message *last_local_question(const struct transcript *transcript)
{
    for (size_t i = transcript->count; i > 0; i--) {
        const Pb__Message *message = transcript->entries[i - 1].message;
        if (message->side == PB__SIDE__WEB)
            return NULL;
        if (message->role == PB__MESSAGE__ROLE__USER)
            return message;
    }
    return NULL;
}

bool chat_can_replace(const struct view *view)
{
    const struct chat *chat = (const struct chat *)view;
    return !chat_is_busy(chat) && last_local_question(&chat->transcript) != NULL;
}

void chat_answer_again(struct view *view)
{
    struct chat *chat = (struct chat *)view;
    transcript_replace(&chat->transcript, last_local_question(&chat->transcript)->id + 1, NULL);
    chat_follow(chat, REQUEST(AGAIN, again, ID(chat_id(chat))));
}

/* The index of the message that the person chose, or SIZE_MAX. */
static size_t choose_question(struct chat *chat, const Pb__Transcript *all)
{
    struct dialog which = { .title = "Change which message?", .searchable = true };
    size_t *places = arena_alloc(&chat->arena, (all->n_messages + 1) * sizeof *places);
    size_t first = transcript_first_changeable(all);
    for (size_t end = all->n_messages; end > first; end--) {
        size_t i = end - 1;
        if (all->messages[i]->role != PB__MESSAGE__ROLE__USER)
            continue;
        places[which.choices.count] = i;
        rows_add(&which.choices, &chat->arena, "%s",
                 phrase_shortened(all->messages[i]->text, CHOICE_CHARS, &chat->arena));
    }
    if (which.choices.count == 0)
        return SIZE_MAX;
    if (which.choices.count == 1)
        return places[0];
    int chosen = dialog_choose(chat->view.app, which);
    return chosen >= 0 ? places[chosen] : SIZE_MAX;
}

void chat_change_message(struct view *view)
{
    struct chat *chat = (struct chat *)view;
    struct error err;
    if (chat->prompt.text.len > 0 && chat->recalled == 0) {
        app_notice(view->app, WARNING "First send what you have typed, or clear it with Ctrl-C.");
        return;
    }
    Pb__Transcript *all = transcript_fetch(view->app->client, chat_id(chat), &chat->arena, &err);
    if (all == NULL) {
        dialog_error(view->app, &err);
        return;
    }
    size_t chosen = choose_question(chat, all);
    if (chosen == SIZE_MAX)
        return;
    chat->changing = all->messages[chosen]->id;
    chat->recalled = 0;
    editor_set(&chat->prompt, all->messages[chosen]->text);
}

/* It is counted now, because another window may have added to the chat. */
static bool agrees_to_drop(struct chat *chat)
{
    struct error err;
    Pb__Transcript *all =
        transcript_fetch(chat->view.app->client, chat_id(chat), &chat->arena, &err);
    if (all == NULL) {
        dialog_error(chat->view.app, &err);
        return false;
    }
    size_t later = 0;
    for (size_t i = 0; i < all->n_messages; i++)
        if (all->messages[i]->id > chat->changing)
            later++;
    if (later <= 1)
        return true; /* only its own answer goes, as the line above the prompt has said */
    struct dialog question = {
        "Drop what came after it?",
        arena_printf(&chat->arena,
                     "The %zu messages after this one will be dropped when the new answer is "
                     "finished. If it fails, or you stop it, they stay.",
                     later),
        WARNING, .choices = CHOICES("Go back", "Drop them, and answer anew"), .weighty = true
    };
    return dialog_choose(chat->view.app, question) == 1;
}

void chat_send_change(struct chat *chat)
{
    if (!agrees_to_drop(chat))
        return;
    Pb__Edit edit = PB__EDIT__INIT;
    edit.conversation = chat_id(chat);
    edit.message = chat->changing;
    edit.text = arena_text(&chat->arena, slice_trim(buf_slice(&chat->prompt.text)));
    chat_take_from_prompt(chat, buf_text(&chat->prompt.text));
    transcript_replace(&chat->transcript, edit.message, edit.text);
    chat_follow(chat, REQUEST(EDIT, edit, &edit));
}
