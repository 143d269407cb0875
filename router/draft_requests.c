#include "router/draft_requests.h"

#include <string.h>

#include "router/draft_authors.h"
#include "router/draft_history.h"
#include "router/draft_making.h"
#include "router/drafts.h"
#include "router/links.h"
#include "router/messages.h"
#include "router/topics.h"

static void set_usual_budget(struct job *job)
{
    job->draft->budget = (uint32_t)settings_number(&job->settings, "airlock.brief_bits");
    job->draft->allowed_more = false;
}

/* No agent and no worker has a part in it: the address is the web side's own, and the rest ours. */
static bool begin_link(struct router *router, struct job *job, struct error *err)
{
    Pb__Draft *draft = job->draft;
    const char *url = job->request->make_draft->text;
    if (!link_price(router->store, draft->source, url, &draft->bits, &job->arena, err))
        return false;
    draft->text = arena_printf(&job->arena, "Open %s and tell me what it says", url);
    Pb__DraftLine *line = codec_new(&pb__draft_line__descriptor, &job->arena);
    line->text = draft->text;
    ARENA_PUSH(&job->arena, draft->lines, draft->n_lines, line);
    return draft_finish(router, job, err);
}

static bool begin_from_conversation(struct router *router, struct job *job, struct error *err)
{
    const Pb__MakeDraft *wanted = job->request->make_draft;
    Pb__Draft *draft = job->draft;
    if (wanted->follow_up) {
        draft->follows = topic_count_messages(router->store, draft->source);
        if (draft->follows == 0)
            return fail(
                err, ERR_USAGE,
                "The web has said nothing on this conversation's topic, so there is nothing "
                "to follow up. Ask it afresh.");
    }
    if (draft->level == PB__LEVEL__LINK)
        return begin_link(router, job, err);

    draft->asked = wanted->text;
    draft->suggested = wanted->suggested || request_was_suggested(router->store, draft->source,
                                                                  draft->asked, &job->arena);
    if (draft->level == PB__LEVEL__PROSE)
        return draft_run_agent(router, job, err);
    return draft_normalize_request(router, job, err);
}

static bool begin_new(struct router *router, struct job *job, struct error *err)
{
    const Pb__MakeDraft *wanted = job->request->make_draft;
    Pb__Draft *draft = codec_new(&pb__draft__descriptor, &job->arena);
    job->draft = draft;
    draft->source = wanted->conversation;
    draft->file = wanted->file;
    draft->level = wanted->level;
    draft->known_only = wanted->known_only && wanted->level == PB__LEVEL__BRIEF;
    draft->timing_bits = 1; /* even an agent that writes none of it may talk the person into it */
    set_usual_budget(job);
    if (!draft_can_be_read(draft, &job->settings, err)) /* prose may be switched off */
        return false;
    if (draft->source[0] != '\0')
        return begin_from_conversation(router, job, err);
    draft->original = wanted->text;
    draft->typed = wanted->typed;
    draft->owner = wanted->owner;
    return draft_run_worker(router, job, draft->original, err);
}

/* The brief as the person left it, so what they dropped stays out and what they added stays in. */
static void take_back(Pb__Draft *draft, const Pb__Draft *brief, struct arena *arena)
{
    draft->original = brief->original;
    draft->request = brief->request;
    draft->details = brief->details;
    draft->n_details = brief->n_details;
    draft->held_back = brief->held_back;
    draft->n_held_back = brief->n_held_back;
    draft->removed = brief->removed;
    draft->n_removed = brief->n_removed;
    ARENA_LET_GROW(arena, draft->removed, draft->n_removed);
}

/* Prose has no part of a brief in it, nor a brief of prose. */
static void drop_assistants_work(Pb__Draft *draft)
{
    draft->original = "";
    draft->text = "";
    draft->request = "";
    draft->known_list = "";
    draft->n_details = 0;
    draft->n_held_back = 0;
    draft->n_removed = 0;
    draft->known_picks = 0;
    draft->new_picks = 0;
}

static bool change_rung(struct router *router, struct job *job, struct error *err)
{
    static const Pb__Level levels[] = { [PB__EDIT_DRAFT__RUNG__WORDS] = PB__LEVEL__WORDS,
                                        [PB__EDIT_DRAFT__RUNG__KNOWN_WORDS] = PB__LEVEL__BRIEF,
                                        [PB__EDIT_DRAFT__RUNG__ANY_WORDS] = PB__LEVEL__BRIEF,
                                        [PB__EDIT_DRAFT__RUNG__PROSE] = PB__LEVEL__PROSE };
    Pb__EditDraft__Rung rung = job->request->edit_draft->rung;
    Pb__Draft *draft = job->draft;
    if (draft->asked[0] == '\0')
        return fail(err, ERR_USAGE,
                    "This draft was not made from a request, so it has no other level. Make a new "
                    "draft from a conversation.");
    bool was_prose = draft->level == PB__LEVEL__PROSE;
    draft->level = levels[rung];
    draft->known_only = rung == PB__EDIT_DRAFT__RUNG__KNOWN_WORDS;
    set_usual_budget(job);
    if (!was_prose && draft->level != PB__LEVEL__PROSE)
        return draft_choose_details(router, job, err);

    drop_assistants_work(draft);
    if (!draft_can_be_read(draft, &job->settings, err))
        return false;
    if (draft->level == PB__LEVEL__PROSE)
        return draft_run_agent(router, job, err);
    const Pb__Draft *brief = draft_before_prose(router->store, draft, &job->arena);
    if (brief == NULL)
        return draft_normalize_request(router, job, err);
    take_back(draft, brief, &job->arena);
    return draft_choose_details(router, job, err);
}

/* The new draft starts as a copy of the old. */
static bool begin_edit(struct router *router, struct job *job, struct error *err)
{
    const Pb__EditDraft *edit = job->request->edit_draft;
    Pb__Draft *draft = draft_find_pending(router->store, edit->draft, &job->arena, err);
    if (draft == NULL)
        return false;
    job->draft = draft;
    draft->replaces = draft->id;
    ARENA_LET_GROW(&job->arena, draft->removed, draft->n_removed);
    if (draft->level == PB__LEVEL__LINK)
        return fail(err, ERR_USAGE, "A link goes out whole or not at all, so it cannot be edited.");
    if (edit->rung != PB__EDIT_DRAFT__RUNG__SAME)
        return change_rung(router, job, err);

    if (!draft->allowed_more)
        set_usual_budget(job);
    if (draft->level == PB__LEVEL__PROSE)
        return draft_run_worker(router, job, edit->text, err);
    draft->asked = edit->text;
    if (request_was_suggested(router->store, draft->source, draft->asked, &job->arena))
        draft->suggested = true;
    return draft_normalize_request(router, job, err);
}

static bool check_length(const char *text, struct error *err)
{
    if (strlen(text) > MESSAGE_MAX)
        return fail(err, ERR_LIMIT,
                    "That is more than 1 MiB of text. Use only the part that matters.");
    return true;
}

static bool check_source(struct call *call, const Pb__MakeDraft *wanted, struct error *err)
{
    bool from_file = wanted->conversation[0] == '\0';
    if (from_file && wanted->level != PB__LEVEL__PROSE)
        return fail(err, ERR_USAGE, "A file goes out as prose. Leave out the level.");
    if (from_file && wanted->follow_up)
        return fail(err, ERR_USAGE, "A file has no topic to follow up. Draft from a conversation.");
    if (from_file && wanted->owner[0] != '\0')
        return conversation_find(call->router, wanted->owner, &call->arena, err) != NULL;
    if (from_file)
        return true;

    Pb__Conversation *source =
        conversation_find(call->router, wanted->conversation, &call->arena, err);
    if (source == NULL)
        return false;
    if (source->side != PB__SIDE__LOCAL)
        return fail(err, ERR_POLICY,
                    "Drafts come from local conversations. This one is on the web side, so just "
                    "ask in it.");
    if (slice_trim(slice_of(wanted->text)).len == 0)
        return fail(err, ERR_USAGE, "The request is empty. Say what the web should find.");
    return true;
}

bool draft_make(struct call *call, struct error *err)
{
    const Pb__MakeDraft *wanted = call->request->make_draft;
    if (!check_source(call, wanted, err))
        return false;
    if (!check_length(wanted->text, err))
        return false;
    return job_start(call, PB__SIDE__LOCAL, wanted->conversation, begin_new, err);
}

bool draft_edit(struct call *call, struct error *err)
{
    const Pb__EditDraft *edit = call->request->edit_draft;
    Pb__Draft *draft = draft_find_pending(call->router->store, edit->draft, &call->arena, err);
    if (draft == NULL)
        return false;
    if (!check_length(edit->text, err))
        return false;
    return job_start(call, PB__SIDE__LOCAL, draft->source, begin_edit, err);
}
