/* Sending takes two different letters, each alone, after a pause. Enter is neither, a held key
 * gives only one, and a paste or typing that runs on leaves no pause. */
#include "tui/review/review.h"

#include <string.h>

#include "base/clock.h"
#include "tui/kit/dialog.h"
#include "tui/kit/person_keys.h"

enum { AFTER_OPENING_MS = 500, AFTER_CHOICE_MS = 250, AFTER_STRAY_MS = 1000, AFTER_YES_MS = 150 };

static void pause_for(struct review *review, int ms)
{
    int64_t then = clock_ms() + ms;
    review->ready_ms = then > review->ready_ms ? then : review->ready_ms;
}

void review_show(struct review *review, const Pb__Draft *draft)
{
    review->draft = draft;
    review->top = review->reach = 0;
    review->end_seen = review->confirming = review->comparing = false;
    pause_for(review, AFTER_OPENING_MS);
}

const Pb__Finding *review_open_finding(const struct review *review, int *count)
{
    const Pb__Finding *first = NULL;
    *count = 0;
    for (size_t i = review->draft->n_findings; i-- > 0;) {
        bool kept = false;
        for (size_t j = 0; j < review->kept.count; j++)
            kept |= strcmp(review->kept.items[j], review->draft->findings[i]->text) == 0;
        first = kept ? first : review->draft->findings[i];
        *count += !kept;
    }
    return first;
}

static bool can_change(const struct view *view)
{
    const struct review *review = (const struct review *)view;
    return review->draft->state == PB__DRAFT__STATE__PENDING && !review->confirming &&
           !review->comparing && clock_ms() >= review->ready_ms;
}

static bool has_finding(const struct view *view)
{
    int count;
    return can_change(view) && review_open_finding((const struct review *)view, &count) != NULL;
}

static bool can_send(const struct view *view)
{
    return can_change(view) && !has_finding(view) && ((const struct review *)view)->end_seen;
}

static bool can_confirm(const struct view *view)
{
    const struct review *review = (const struct review *)view;
    return review->confirming && clock_ms() >= review->ready_ms;
}

static bool is_brief(const struct view *view)
{
    return can_change(view) && ((const struct review *)view)->draft->level == PB__LEVEL__BRIEF;
}

static bool has_details(const struct view *view)
{
    return is_brief(view) && ((const struct review *)view)->draft->n_details > 0;
}

static bool can_compare(const struct view *view)
{
    return !((const struct review *)view)->confirming;
}

static bool would_deny(const struct view *view)
{
    const struct review *review = (const struct review *)view;
    return review->draft->state == PB__DRAFT__STATE__PENDING && !review->comparing &&
           !review->confirming;
}

static void keep_finding(struct view *view)
{
    struct review *review = (struct review *)view;
    int count;
    rows_add(&review->kept, review->arena, "%s", review_open_finding(review, &count)->text);
    pause_for(review, AFTER_OPENING_MS);
}

static void ask_to_confirm(struct view *view)
{
    ((struct review *)view)->confirming = true;
    pause_for((struct review *)view, AFTER_CHOICE_MS);
}

static Pb__Decision *decision_of(const struct review *review)
{
    Pb__Decision *decision = codec_new(&pb__decision__descriptor, review->arena);
    decision->draft = review->draft->id;
    decision->via = PB__DECISION__VIA__TUI;
    decision->reading_ms = (uint32_t)(clock_ms() - review->opened_ms);
    return decision;
}

static void sign(struct review *review, const char *passphrase)
{
    struct error err;
    Pb__Decision *decision = decision_of(review);
    char *digest = arena_alloc(review->arena, DIGEST_CHARS + 1);
    uint8_t *signature = arena_alloc(review->arena, crypto_sign_BYTES);
    struct buf shown = { 0 }; /* what is signed is what was on the screen */
    for (size_t i = 0; i < review->draft->n_lines; i++)
        buf_printf(&shown, "%s%s", i > 0 ? "\n" : "", review->draft->lines[i]->text);
    digest_of(buf_slice(&shown), digest);
    buf_free(&shown);
    decision->digest = digest;
    decision->signature = bytes_of(signature, crypto_sign_BYTES);
    review->view.closed = person_sign(decision->draft, digest, passphrase, signature, &err);
    if (review->view.closed)
        review->approval = decision;
    else
        dialog_error(review->view.app, &err);
}

static void confirm(struct view *view)
{
    struct review *review = (struct review *)view;
    struct dialog question = { "Sign it", "Type your passphrase to send this message.",
                               .secret = true };
    struct key more;
    review->confirming = false;
    if (key_read(&more, AFTER_YES_MS)) {
        pause_for(review, AFTER_STRAY_MS);
        return;
    }
    char none[] = "",
         *passphrase = keys_locked() ? dialog_ask(view->app, question, review->arena) : none;
    if (passphrase != NULL) {
        sign(review, passphrase);
        sodium_memzero(passphrase, strlen(passphrase));
    }
}

static void compare(struct view *view)
{
    struct review *review = (struct review *)view;
    review->comparing = !review->comparing;
    review->top = review->reach = 0;
}

static void go_back(struct view *view)
{
    struct review *review = (struct review *)view;
    if (review->comparing)
        compare(view);
    else if (!review->confirming)
        view_close(view);
    review->confirming = false;
}

static bool would_go_back(const struct view *view)
{
    return !would_deny(view);
}

static const struct action actions[] = {
    { 's', NULL, "Send", "Send it; you are asked once more", ask_to_confirm, can_send },
    { 'y', NULL, "Yes, send it", "Answer yes when asked", confirm, can_confirm },
    { 'r', NULL, "Remove", "Remove the flagged detail", review_remove_finding, has_finding },
    { 'k', NULL, "Keep", "Keep the flagged detail", keep_finding, has_finding },
    { K_ESCAPE, NULL, "Don't send", "Leave, and send nothing", view_close, would_deny },
    { K_ESCAPE, NULL, "Back", "Go back a step", go_back, would_go_back },
    { 'e', NULL, "Edit", "Edit the words", review_edit_words, can_change },
    { 'a', NULL, "Add", "Add a detail", review_add_detail, is_brief },
    { 'd', NULL, "Drop", "Drop a detail that the web does not need", review_drop_detail,
      has_details },
    { 'o', NULL, "Original", "Compare with the original, and back", compare, can_compare },
    { 0 },
};

static bool is_choice(const struct view *view, const struct key *key)
{
    for (const struct action *action = actions; action->run != NULL; action++)
        if (action->key == key->code && action_offered(view, action))
            return !key->in_burst;
    return key->code == '?' && !key->in_burst;
}

static bool take_key(struct view *view, const struct key *key)
{
    struct review *review = (struct review *)view;
    bool is_typing = key_is_text(key->code) || key->code == K_PASTE || key->code == K_UNKNOWN ||
                     key->code == K_ENTER ||
                     (key->in_burst && key->code < ' ' && key->code != K_ESCAPE);
    review->hint = NULL;
    if (is_typing && !is_choice(view, key)) {
        review->hint =
            key->code == K_ENTER ? "Enter never sends." : "That key did nothing. Wait a second.";
        review->confirming = false;
        pause_for(review, AFTER_STRAY_MS);
        return true;
    }
    if (key->code == CONTROL('P'))
        review->confirming = false; /* or Enter, in the menu, would say yes */
    return key_moves(key->code, &review->top, review->reach, review->page);
}

static const char about[] =
    "All that stands right of the line goes to the web, exactly as you see it, and nothing else "
    "does. Before you can send it, scroll to its end, and keep or remove each flagged detail.\n\n"
    "Hidden room is the most that the assistant could have hidden in its choice of words. Even one "
    "plain word can give something away, so read it all.";

static const char *title_of(struct app *app, const char *id, struct arena *arena)
{
    Pb__Show show = PB__SHOW__INIT;
    struct error none;
    show.conversation = id;
    show.limit = 1;
    Pb__Reply *reply =
        id[0] ? client_call(app->client, REQUEST(SHOW, show, &show), arena, &none) : NULL;
    return reply != NULL ? reply->transcript->conversation->title : "a chat";
}

Pb__Decision *review_run(struct app *app, const Pb__Draft *draft, struct arena *arena)
{
    static const struct view_type type = { actions, about, .draw = review_draw,
                                           .take_key = take_key };
    struct review review = { .arena = arena, .opened_ms = clock_ms() };
    review.source_title =
        draft->file[0] ? basename(draft->file) : title_of(app, draft->source, arena);
    review_show(&review, draft);
    view_run(app, &review.view, &type);
    if (review.approval == NULL && review.draft->state == PB__DRAFT__STATE__PENDING &&
        app_call(app, REQUEST(DENY, deny, decision_of(&review)), arena) != NULL)
        app_notice(app, "Nothing was sent.");
    return review.approval;
}
