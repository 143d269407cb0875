/* Sending takes two different letters, each alone, after a pause. Enter is neither, a held key
 * gives only one, and a paste or typing that runs on leaves no pause. */
#include "tui/review/review.h"

#include <string.h>

#include "base/clock.h"
#include "tui/kit/dialog.h"
#include "tui/kit/person_keys.h"
#include "tui/review/draft_check.h"
#include "tui/review/review_watch.h"

enum { AFTER_OPENING_MS = 500, AFTER_CHOICE_MS = 250, AFTER_STRAY_MS = 1000, AFTER_YES_MS = 150 };

static void pause_for(struct review *review, int ms)
{
    int64_t then = clock_ms() + ms;
    if (then > review->ready_ms)
        review->ready_ms = then;
}

static bool is_kept(const struct review *review, const Pb__Finding *finding)
{
    for (size_t i = 0; i < review->kept.count; i++)
        if (strcmp(review->kept.items[i], finding->text) == 0)
            return true;
    return false;
}

static bool is_flagged(const Pb__Draft *draft, const char *text)
{
    for (size_t i = 0; i < draft->n_findings; i++)
        if (strcmp(draft->findings[i]->text, text) == 0)
            return true;
    return false;
}

void review_forget_kept(struct review *review, const Pb__Draft *edited)
{
    struct rows still_kept = { 0 };
    for (size_t i = 0; i < review->kept.count; i++) {
        const char *text = review->kept.items[i];
        bool is_taken_out = is_flagged(review->draft, text) && !is_flagged(edited, text);
        if (!is_taken_out)
            rows_add(&still_kept, review->arena, "%s", text);
    }
    review->kept = still_kept;
}

void review_show(struct review *review, const Pb__Draft *draft)
{
    review->draft = draft;
    review->top = 0;
    review->reach = 0;
    review->end_seen = false;
    review->confirming = false;
    review->comparing = false;
    pause_for(review, AFTER_OPENING_MS);
}

const Pb__Finding *review_open_finding(const struct review *review, int *count)
{
    const Pb__Finding *first = NULL;
    *count = 0;
    for (size_t i = 0; i < review->draft->n_findings; i++) {
        const Pb__Finding *finding = review->draft->findings[i];
        if (is_kept(review, finding))
            continue;
        if (first == NULL)
            first = finding;
        (*count)++;
    }
    return first;
}

/* Whether the screen shows the draft itself, and it still waits for the person's word. */
static bool is_undecided(const struct view *view)
{
    const struct review *review = (const struct review *)view;
    if (review->confirming || review->comparing)
        return false;
    return review->draft->state == PB__DRAFT__STATE__PENDING;
}

static bool can_change(const struct view *view)
{
    const struct review *review = (const struct review *)view;
    return is_undecided(view) && clock_ms() >= review->ready_ms;
}

static bool has_finding(const struct view *view)
{
    int count;
    return can_change(view) && review_open_finding((const struct review *)view, &count) != NULL;
}

bool review_is_over_budget(const Pb__Draft *draft)
{
    if (draft->level == PB__LEVEL__PROSE || draft->level == PB__LEVEL__LINK)
        return false;
    return draft->budget > 0 && draft->bits > draft->budget; /* the first release's have none */
}

static const Pb__Draft *draft_in(const struct view *view)
{
    return ((const struct review *)view)->draft;
}

static bool needs_more(const struct view *view)
{
    return can_change(view) && review_is_over_budget(draft_in(view));
}

/* Not before each flagged detail is kept or removed, and the last line has been on screen. */
static bool can_send(const struct view *view)
{
    if (!can_change(view) || has_finding(view) || needs_more(view))
        return false;
    return ((const struct review *)view)->end_seen;
}

static bool can_confirm(const struct view *view)
{
    const struct review *review = (const struct review *)view;
    return review->confirming && clock_ms() >= review->ready_ms;
}

static bool can_edit(const struct view *view)
{
    return can_change(view) && draft_in(view)->level != PB__LEVEL__LINK;
}

static bool is_brief(const struct view *view)
{
    return can_change(view) && draft_in(view)->level == PB__LEVEL__BRIEF;
}

static bool has_details(const struct view *view)
{
    return can_change(view) && draft_in(view)->n_details > 0;
}

static bool has_held_back(const struct view *view)
{
    return can_change(view) && draft_in(view)->n_held_back > 0;
}

static bool has_new_note(const struct view *view)
{
    const Pb__Draft *draft = draft_in(view);
    for (size_t i = 0; i < draft->n_details; i++)
        if (review_can_be_note(draft->details[i]))
            return can_change(view);
    return false;
}

static bool can_say_less(const struct view *view)
{
    return can_change(view) && review_rung_below(draft_in(view)) != PB__EDIT_DRAFT__RUNG__SAME;
}

static bool can_say_more(const struct view *view)
{
    return can_change(view) && review_rung_above(draft_in(view)) != PB__EDIT_DRAFT__RUNG__SAME;
}

static bool can_compare(const struct view *view)
{
    return !((const struct review *)view)->confirming;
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
    struct review *review = (struct review *)view;
    review->schedule = NULL;
    review->confirming = true;
    pause_for(review, AFTER_CHOICE_MS);
}

static void ask_to_watch(struct view *view)
{
    struct review *review = (struct review *)view;
    review->schedule = watch_schedule_ask(view->app, review->draft, review->arena);
    review->confirming = review->schedule != NULL;
    pause_for(review, AFTER_CHOICE_MS);
}

static Pb__Decision *decision_of(const struct review *review)
{
    Pb__Decision *decision = codec_new(&pb__decision__descriptor, review->arena);
    decision->draft = review->draft->id;
    decision->via = PB__DECISION__VIA__TUI;
    decision->reading_ms = (uint32_t)(clock_ms() - review->opened_ms);
    return decision;
}

/* The digest is of the text that was drawn, so the signature fits no other. */
static void sign(struct review *review, const char *passphrase)
{
    struct error err;
    Pb__Decision *decision = decision_of(review);
    char *digest = arena_alloc(review->arena, DIGEST_CHARS + 1);
    uint8_t *signature = arena_alloc(review->arena, crypto_sign_BYTES);
    digest_of(slice_of(draft_shown_text(review->draft, review->arena)), digest);
    decision->digest = digest;
    decision->signature = bytes_of(signature, crypto_sign_BYTES);
    bool is_signed =
        person_sign(decision->draft, digest, review->schedule, passphrase, signature, &err);
    review->view.closed = is_signed;
    if (is_signed)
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
    /* A y with more keys on its heels was part of a word, not an answer. */
    if (key_read(&more, AFTER_YES_MS)) {
        pause_for(review, AFTER_STRAY_MS);
        return;
    }
    if (!keys_locked()) {
        sign(review, "");
        return;
    }
    char *passphrase = dialog_ask(view->app, question, review->arena);
    if (passphrase != NULL) {
        sign(review, passphrase);
        sodium_memzero(passphrase, strlen(passphrase));
    }
}

static void compare(struct view *view)
{
    struct review *review = (struct review *)view;
    review->comparing = !review->comparing;
    review->top = 0;
    review->reach = 0;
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

/* After any other key, Esc may be meant for a step that has ended already, or that never began.
 * There may be changes to lose, too. */
static void leave(struct view *view)
{
    struct dialog question = { "Leave without sending?",
                               "Nothing has been sent. If you leave, this draft and your changes "
                               "to it are thrown away.",
                               WARNING, .choices = CHOICES("Go back to it", "Throw it away"),
                               .weighty = true };
    bool may_be_slip = ((const struct review *)view)->has_begun;
    if (may_be_slip && dialog_choose(view->app, question) != 1)
        return;
    view_close(view);
}

static bool would_go_back(const struct view *view)
{
    return !is_undecided(view);
}

static const struct action actions[] = {
    { 's', NULL, "Send", "Send it; you are asked once more", ask_to_confirm, can_send },
    { 'y', NULL, "Yes, send it", "Answer yes when asked", confirm, can_confirm },
    { 'r', NULL, "Remove", "Remove the flagged detail", review_remove_finding, has_finding },
    { 'k', NULL, "Keep", "Keep the flagged detail", keep_finding, has_finding },
    { 'm', NULL, "Allow more", "Allow more hidden room, for this one message", review_allow_more,
      needs_more },
    { K_ESCAPE, NULL, "Don't send", "Leave, and send nothing", leave, is_undecided },
    { K_ESCAPE, NULL, "Back", "Go back a step", go_back, would_go_back },
    { 'e', NULL, "Edit", "Edit the words", review_edit_words, can_edit },
    { 'w', NULL, "Watch", "Send it now, and again each day or week", ask_to_watch, can_send },
    { '-', NULL, "Less", "Let Local say less", review_say_less, can_say_less },
    { '+', NULL, "More", "Let Local say more", review_say_more, can_say_more },
    { 'a', NULL, NULL, "Add a detail", review_add_detail, is_brief },
    { 'd', NULL, NULL, "Drop a detail that the web does not need", review_drop_detail,
      has_details },
    { 't', NULL, NULL, "Take in a detail that was held back", review_take_in, has_held_back },
    { 'n', NULL, NULL, "Keep a detail as a note", review_keep_as_note, has_new_note },
    { 'o', NULL, "Original", "Compare with the original, and back", compare, can_compare },
    { 0 },
};

const char *review_detail_keys(const struct review *review, struct arena *frame)
{
    struct buf keys = { 0 };
    if (is_brief(&review->view))
        buf_puts(&keys, BOLD "a" DIM " Add a detail  ");
    if (has_details(&review->view))
        buf_puts(&keys, BOLD "d" DIM " Drop a detail  ");
    if (has_new_note(&review->view))
        buf_puts(&keys, BOLD "n" DIM " Keep as a note");
    return arena_take(frame, &keys);
}

static bool is_choice(const struct view *view, const struct key *key)
{
    for (const struct action *action = actions; action->run != NULL; action++)
        if (action->key == key->code && action_offered(view, action))
            return !key->in_burst;
    return key->code == '?' && !key->in_burst;
}

/* Anything that could be the tail of a message that was meant for the chat. */
static bool is_typing(const struct key *key)
{
    if (key_is_text(key->code))
        return true;
    if (key->code == K_PASTE || key->code == K_UNKNOWN || key->code == K_ENTER)
        return true;
    return key->in_burst && key->code < ' ' && key->code != K_ESCAPE;
}

/* If the key asks to send, what the person must do first. Otherwise NULL. */
static const char *step_before_sending(const struct review *review, const struct key *key)
{
    bool asks_to_send = (key->code == 's' || key->code == 'w') && !key->in_burst;
    if (!asks_to_send || !is_undecided(&review->view))
        return NULL;
    int count;
    if (review_open_finding(review, &count) != NULL)
        return "The flagged detail needs r or k first.";
    if (review_is_over_budget(review->draft))
        return "Take something out, or press m, first.";
    if (!review->end_seen)
        return "Read to the end first.";
    return NULL;
}

static void refuse_key(struct review *review, const struct key *key)
{
    bool is_too_soon = clock_ms() < review->ready_ms;
    const char *step = step_before_sending(review, key);
    if (step != NULL)
        review->hint = step;
    else if (key->code == K_ENTER)
        review->hint = "Enter never sends.";
    else
        review->hint = "That key did nothing.";
    review->is_stray = step == NULL;
    review->confirming = false;
    /* A lone s after a pause was a choice and not typing, so the keys that it asks for stay. */
    if (step == NULL || is_too_soon)
        pause_for(review, AFTER_STRAY_MS);
}

static bool take_key(struct view *view, const struct key *key)
{
    struct review *review = (struct review *)view;
    review->hint = NULL;
    if (key->code != K_ESCAPE)
        review->has_begun = true;
    if (is_typing(key) && !is_choice(view, key)) {
        refuse_key(review, key);
        return true;
    }
    if (key->code == CONTROL('P'))
        review->confirming = false; /* or Enter, in the menu, would say yes */
    return key_moves(key->code, &review->top, review->reach, review->page);
}

static const char about[] =
    "All that stands right of the line goes to the web, exactly as you see it, and nothing else "
    "does. Before you can send it, scroll to its end, and keep or remove each flagged detail.\n\n"
    "Hidden room is the most that the assistant could have hidden in its choice of words. To "
    "compare, a bank card's number has 16 digits. It does not mean that anything is hidden. Even "
    "one plain word can give something away, so read it all. Whether a message goes out "
    "at all, and when, can tell a few bits more.\n\n"
    "The keys - and + let Local say less or more. There are four steps: your words alone; with "
    "details from your shareable notes and the web's own words; with any details; and a whole text "
    "that Local writes in place of your words.";

static const char *source_title(struct app *app, const Pb__Draft *draft, struct arena *arena)
{
    if (draft->file[0] != '\0')
        return basename(draft->file);
    Pb__Show show = PB__SHOW__INIT;
    show.conversation = draft->source;
    show.limit = 1;
    struct error forgotten;
    const Pb__Reply *reply = NULL;
    if (draft->source[0] != '\0')
        reply = client_call(app->client, REQUEST(SHOW, show, &show), arena, &forgotten);
    return reply != NULL ? reply->transcript->conversation->title : "a chat";
}

static const Pb__Draft *fetch_draft(struct app *app, const char *id, struct arena *arena)
{
    const Pb__Reply *reply = app_call(app, REQUEST(SHOW_DRAFT, show_draft, ID(id)), arena);
    if (reply == NULL)
        return NULL;
    struct error err;
    if (!draft_check(reply->draft, arena, &err)) {
        dialog_error(app, &err);
        return NULL;
    }
    return reply->draft;
}

void review_run(struct app *app, const char *draft_id, Pb__Outcome *outcome, struct arena *arena)
{
    static const struct view_type type = { actions, about, .draw = review_draw,
                                           .take_key = take_key };
    const Pb__Draft *draft = fetch_draft(app, draft_id, arena);
    if (draft == NULL)
        return;
    struct review review = { .arena = arena, .opened_ms = clock_ms() };
    review.source_title = source_title(app, draft, arena);
    review_show(&review, draft);
    view_run(app, &review.view, &type);
    if (review.approval != NULL) {
        watch_fill_outcome(outcome, review.approval, review.schedule, arena);
        return;
    }
    if (review.draft->state != PB__DRAFT__STATE__PENDING)
        return;
    if (app_call(app, REQUEST(DENY, deny, decision_of(&review)), arena) != NULL)
        app_notice(app, "Nothing was sent.");
}
