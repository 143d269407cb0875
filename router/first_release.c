#include "router/first_release.h"

static Pb__Activity *readable_step(const Pb__Activity *step, struct arena *arena)
{
    Pb__Activity *old = arena_copy(arena, step, sizeof *step);
    /* That was the last kind of step, and it stands for any other. */
    if (step->kind > PB__ACTIVITY__KIND__USED_TOOL)
        old->kind = PB__ACTIVITY__KIND__USED_TOOL;
    return old;
}

static Pb__Message *readable_message(const Pb__Message *message, struct arena *arena)
{
    Pb__Message *old = arena_copy(arena, message, sizeof *message);
    old->grounds = NULL;
    old->n_activity = 0;
    for (size_t i = 0; i < message->n_activity; i++) {
        Pb__Activity *step = readable_step(message->activity[i], arena);
        ARENA_PUSH(arena, old->activity, old->n_activity, step);
    }
    return old;
}

static Pb__Transcript *readable_transcript(const Pb__Transcript *transcript, struct arena *arena)
{
    Pb__Transcript *old = arena_copy(arena, transcript, sizeof *transcript);
    old->n_messages = 0;
    for (size_t i = 0; i < transcript->n_messages; i++) {
        Pb__Message *message = readable_message(transcript->messages[i], arena);
        ARENA_PUSH(arena, old->messages, old->n_messages, message);
    }
    return old;
}

void first_release_turn(Pb__Reply *reply, struct arena *arena)
{
    reply->grounds = NULL;
    if (reply->body_case == PB__REPLY__BODY_ACTIVITY)
        reply->activity = readable_step(reply->activity, arena);
    if (reply->body_case == PB__REPLY__BODY_TRANSCRIPT)
        reply->transcript = readable_transcript(reply->transcript, arena);
    if (reply->body_case != PB__REPLY__BODY_PROGRESS)
        return;
    reply->progress = arena_copy(arena, reply->progress, sizeof *reply->progress);
    reply->progress->retry_seconds = 0;
}

static Pb__Draft *readable(const Pb__Draft *draft, struct arena *arena)
{
    Pb__Draft *old = arena_copy(arena, draft, sizeof *draft);
    old->n_held_back = 0;
    old->budget = 0;
    old->allowed_more = false;
    old->known_list = "";
    old->known_only = false;
    old->known_picks = 0;
    old->new_picks = 0;
    old->suggested = false;
    old->asked = "";
    old->follows = 0;
    old->timing_bits = 0;
    old->typed = false;
    old->owner = "";
    old->erase_if_denied = false;
    old->n_bound_void = 0;
    if (draft->level == PB__LEVEL__WORDS)
        old->level = PB__LEVEL__BRIEF;
    if (draft->level == PB__LEVEL__LINK)
        old->level = PB__LEVEL__PROSE;
    old->n_details = 0;
    for (size_t i = 0; i < draft->n_details; i++)
        if (draft->details[i]->kind != PB__DETAIL__KIND__NOTE)
            ARENA_PUSH(arena, old->details, old->n_details, draft->details[i]);
    return old;
}

void first_release_drafts(Pb__Reply *reply, struct arena *arena)
{
    if (reply->body_case == PB__REPLY__BODY_DRAFT)
        reply->draft = readable(reply->draft, arena);
    if (reply->body_case != PB__REPLY__BODY_DRAFTS)
        return;
    Pb__Drafts *list = codec_new(&pb__drafts__descriptor, arena);
    for (size_t i = 0; i < reply->drafts->n_items; i++)
        ARENA_PUSH(arena, list->items, list->n_items, readable(reply->drafts->items[i], arena));
    reply->drafts = list;
}
