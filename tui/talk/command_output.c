#include "tui/talk/command_output.h"

#include <string.h>
#include <unistd.h>

#include "schemas/grounds.h"
#include "tui/kit/as_json.h"
#include "tui/kit/inert.h"
#include "tui/kit/phrases.h"
#include "tui/kit/quoted.h"
#include "tui/talk/draft_output.h"
#include "tui/talk/export.h"

static const struct margin finding_margin = { "! ", "! " };

struct turn {
    struct invocation *call;
    Pb__Conversation *conversation; /* NULL until the turn has started */
    struct buf reply;
    struct buf known; /* see tui/kit/inert.h */
    struct inert_stream inert;
    struct quotation answer;
    bool mid_line;
    json_t *activity;
    Pb__Progress__State state;
};

static void turn_begin(struct turn *turn, struct invocation *call)
{
    *turn = (struct turn){ .call = call, .activity = json_array() };
    turn->inert.known = &turn->known;
    turn->answer = (struct quotation){ stdout, { "| ", "| " }, .bare_in_pipe = true };
}

static void turn_free(struct turn *turn)
{
    json_decref(turn->activity);
    buf_free(&turn->reply);
    buf_free(&turn->known);
}

static Pb__Side side_of(const struct turn *turn)
{
    return turn->conversation != NULL ? turn->conversation->side : PB__SIDE__LOCAL;
}

static void print_piece(struct turn *turn, struct slice untrusted_text)
{
    if (turn->call->json || untrusted_text.len == 0)
        return;
    struct buf text = { 0 };
    if (side_of(turn) == PB__SIDE__WEB)
        buf_append(&text, untrusted_text);
    else
        inert_stream_add(&turn->inert, untrusted_text, &text);
    quotation_add(&turn->answer, buf_slice(&text));
    fflush(stdout);
    turn->mid_line = !slice_ends(untrusted_text, "\n");
    buf_free(&text);
}

/* Rows that may be a picture stay held back, or news between them could get it through. */
static void end_line(struct turn *turn)
{
    if (turn->mid_line)
        print_piece(turn, slice_of("\n"));
}

static void end_answer(struct turn *turn)
{
    struct buf rest = { 0 };
    inert_stream_end(&turn->inert, &rest);
    quotation_add(&turn->answer, buf_slice(&rest));
    quotation_end_line(&turn->answer);
    turn->mid_line = false;
    buf_free(&rest);
}

static void tell_news(struct turn *turn, const char *news)
{
    if (news == NULL)
        return;
    end_line(turn);
    remark_quoted(turn->call, (struct margin){ "  ", "  · " }, news);
}

/* A pause can come in the middle of a word, and must not break the answer that a program reads. */
static void tell_progress(struct turn *turn, const char *news)
{
    if (news == NULL)
        return;
    if (isatty(STDOUT_FILENO))
        end_line(turn);
    remark_quoted(turn->call, (struct margin){ "  ", "  · " }, news);
}

static void follow_turn(void *context, const Pb__Reply *event)
{
    struct turn *turn = context;
    struct arena *arena = turn->call->arena;
    switch (event->body_case) {
    case PB__REPLY__BODY_STARTED:
        turn->conversation = codec_copy(event->started, arena);
        break;
    case PB__REPLY__BODY_TEXT:
        buf_puts(&turn->reply, event->text->text);
        if (turn->conversation != NULL)
            print_piece(turn, slice_of(event->text->text));
        break;
    case PB__REPLY__BODY_ACTIVITY:
        json_array_append_new(turn->activity, activity_as_json(event->activity));
        tell_news(turn, phrase_activity(event->activity, side_of(turn), arena));
        break;
    case PB__REPLY__BODY_RESTARTED:
        end_answer(turn);
        buf_truncate(&turn->reply, 0);
        json_array_clear(turn->activity);
        tell_news(turn, "The answer starts again");
        break;
    case PB__REPLY__BODY_PROGRESS:
        if (event->progress->state != turn->state || event->progress->retry_seconds > 0)
            tell_progress(turn, phrase_progress(event->progress, arena));
        turn->state = event->progress->state;
        break;
    default:
        break;
    }
}

static bool was_stopped(struct invocation *call, const Pb__Findings *findings, struct error *err)
{
    call->result =
        json_pack("{so so}", "findings", findings_as_json(findings->items, findings->n_items),
                  "gaps", gaps_as_json(findings->gaps, findings->n_gaps));
    for (size_t i = 0; i < findings->n_items; i++)
        remark_quoted(call, finding_margin, phrase_finding(findings->items[i], call->arena));
    for (size_t i = 0; i < findings->n_gaps; i++)
        remark_quoted(call, finding_margin, phrase_gap(findings->gaps[i]));
    if (findings->n_items == 0)
        return fail(err, ERR_POLICY,
                    "That could not be fully checked, so it was not sent to the web. Run `airlock "
                    "files` to finish reading your files, or add --send-anyway.");
    return fail(err, ERR_POLICY,
                "That looks private, so it was not sent to the web. Leave it out, check it in the "
                "airlock with `airlock draft`, or add --send-anyway.");
}

/* The conversation that the request goes on with, or "". */
static const char *conversation_of(const Pb__Request *request)
{
    switch (request->body_case) {
    case PB__REQUEST__BODY_ASK:
        return request->ask->conversation;
    case PB__REQUEST__BODY_RETRY:
        return request->retry->id;
    case PB__REQUEST__BODY_AGAIN:
        return request->again->id;
    case PB__REQUEST__BODY_EDIT:
        return request->edit->conversation;
    default:
        return "";
    }
}

static void find_known_links(struct turn *turn, const Pb__Request *request)
{
    struct invocation *call = turn->call;
    const char *earlier = conversation_of(request);
    struct error reported_by_the_turn;
    if (earlier[0] != '\0' && !call->json) {
        Pb__Transcript *all =
            transcript_fetch(call->client, earlier, call->arena, &reported_by_the_turn);
        inert_add_known(&turn->known, all);
    }
    if (request->body_case == PB__REQUEST__BODY_ASK)
        buf_puts(&turn->known, request->ask->text);
    if (request->body_case == PB__REQUEST__BODY_EDIT)
        buf_puts(&turn->known, request->edit->text);
}

struct margin note_margin(const struct note *note, int indent, struct arena *arena)
{
    char sign = note->kind == NOTE_NOT_FOUND ? '?' : ' ';
    const char *inset = note->kind == NOTE_ROW ? "  " : "";
    return (struct margin){ arena_printf(arena, "%*s%c · %s", indent, "", sign, inset),
                            arena_printf(arena, "%*s  ·   %s", indent, "", inset) };
}

static void remark_note(const struct invocation *call, const struct note *note)
{
    remark_quoted(call, note_margin(note, 0, call->arena), note->text);
}

static void remark_suggestions(const struct invocation *call, const Pb__Grounds *grounds,
                               const char *conversation)
{
    if (grounds->web_question[0] != '\0')
        remark(call, "To ask the web: airlock draft --from %s REQUEST\n", conversation);
    for (size_t i = 0; i < grounds->n_proposed_notes; i++)
        remark_quoted(call, (struct margin){ "  · Suggests the note: ", "  ·   " },
                      inert_line(grounds->proposed_notes[i], call->arena));
    if (grounds->n_proposed_notes > 0)
        remark(call, "To keep or drop a note, see: airlock notes list\n");
}

const char *advice_after_failure(enum error_code code, const char *id, struct arena *arena)
{
    if (code == ERR_MODEL_CONTEXT) /* it will not fit at a second try */
        return arena_printf(arena, "To send less: airlock ask --in %s TEXT", id);
    return arena_printf(arena, "To try again: airlock retry %s", id);
}

/* All of this goes to standard error, so that standard output holds the answer alone. `reply` is
 * NULL if the turn failed, and then `err` says why. */
static void report_turn(struct turn *turn, const Pb__Request *request, const Pb__Reply *reply,
                        const struct error *err)
{
    struct invocation *call = turn->call;
    const char *id = turn->conversation->id;
    const char *side = side_name(turn->conversation->side);
    Pb__Message answer = PB__MESSAGE__INIT;
    answer.side = turn->conversation->side;
    answer.grounds = grounds_unchecked(call->arena);
    if (reply != NULL && reply->grounds != NULL)
        answer.grounds = reply->grounds;
    call->result = json_pack("{ss ss ss sO}", "conversation", id, "side", side, "reply",
                             buf_text(&turn->reply), "activity", turn->activity);
    grounds_add_to_json(call->result, answer.grounds);
    suggestions_add_to_json(call->result, answer.grounds);

    struct notes notes = grounds_notes(&answer, answer.side, call->arena);
    bool goes_on =
        request->body_case == PB__REQUEST__BODY_ASK && request->ask->conversation[0] != '\0';
    if (goes_on)
        notes_drop_advice(&notes);
    for (size_t i = 0; turn->reply.len > 0 && i < notes.count; i++)
        remark_note(call, notes.items[i]);
    remark_suggestions(call, answer.grounds, id);
    if (answer.grounds->n_sources > 0)
        remark(call, "To read the sources: airlock show %s --sources\n", id);

    bool replaces = request->body_case == PB__REQUEST__BODY_AGAIN ||
                    request->body_case == PB__REQUEST__BODY_EDIT;
    if (request->body_case == PB__REQUEST__BODY_APPROVE)
        remark(call, "The draft has crossed to the web side, and is in the audit log.\n");
    if (reply != NULL)
        remark(call, "(%s conversation %s)\n", side, id);
    else if (replaces && err->code == ERR_MODEL_CONTEXT)
        remark(call, "The conversation is as it was.\n");
    else if (replaces)
        remark(call, "The conversation is as it was. To try again, repeat the command.\n");
    else
        remark(call, "What was written is kept. %s\n",
               advice_after_failure(err->code, id, call->arena));
}

bool print_turn(struct invocation *call, Pb__Request *request, struct error *err)
{
    struct turn turn;
    turn_begin(&turn, call);
    find_known_links(&turn, request);
    Pb__Reply *reply = client_follow(call->client, request, follow_turn, &turn, call->arena, err);
    end_answer(&turn);
    if (turn.conversation != NULL)
        report_turn(&turn, request, reply, err);
    turn_free(&turn);
    if (reply != NULL && reply->body_case == PB__REPLY__BODY_STOPPED)
        return was_stopped(call, reply->stopped, err);
    return reply != NULL;
}

bool print_new_draft(struct invocation *call, Pb__Request *request, struct error *err)
{
    struct turn turn;
    turn_begin(&turn, call);
    Pb__Reply *reply = client_follow(call->client, request, follow_turn, &turn, call->arena, err);
    turn_free(&turn);
    if (reply == NULL)
        return false;
    call->result = draft_as_json(reply->draft);
    print_draft(call, reply->draft);
    return true;
}

static void print_conversation(const struct invocation *call, const Pb__Conversation *item)
{
    const char *time = phrase_time(item->updated / 1000, call->arena);
    const char *facts =
        arena_printf(call->arena, "%s  %-5s  %s  ", item->id, side_name(item->side), time);
    say_quoted(call, (struct margin){ facts, "    | " }, inert_title(item, call->arena));
}

bool print_conversations(struct invocation *call, const char *search, struct error *err)
{
    Pb__List list = PB__LIST__INIT;
    list.search = search;
    call->result = json_array();
    for (bool more = true; more;) {
        Pb__Reply *reply = client_call(call->client, REQUEST(LIST, list, &list), call->arena, err);
        if (reply == NULL)
            return false;
        more = reply->conversations->more;
        for (size_t i = 0; i < reply->conversations->n_items; i++) {
            const Pb__Conversation *item = reply->conversations->items[i];
            json_array_append_new(call->result, conversation_as_json(item));
            print_conversation(call, item);
            list.before_updated = item->updated;
            list.before_id = item->id;
        }
    }
    if (json_array_size(call->result) == 0)
        remark(call, "No conversations were found.\n");
    return true;
}

void print_document(const struct invocation *call, const char *untrusted_text)
{
    if (call->json)
        return;
    struct quotation document = { stdout, { "| ", "| " }, .bare_in_pipe = true };
    quotation_add(&document, slice_of(untrusted_text));
    quotation_end_line(&document);
}

static void warn_of_saved(struct invocation *call, const Pb__Message *answer)
{
    grounds_add_to_json(call->result, answer->grounds);
    json_object_del(call->result, "sources");
    struct notes notes = grounds_notes(answer, PB__SIDE__LOCAL, call->arena);
    for (size_t i = 0; i < notes.count; i++)
        if (notes.items[i]->kind == NOTE_NOT_FOUND || notes.items[i]->kind == NOTE_GAP)
            remark_note(call, notes.items[i]);
}

void print_saved(struct invocation *call, struct saved saved)
{
    call->result = json_pack("{ss ss?}", "path", saved.path, "warning", saved.warning);
    say(call, "Saved as %s\n", saved.path);
    if (saved.answer != NULL)
        warn_of_saved(call, saved.answer);
    if (saved.warning != NULL)
        remark(call, "%s\n", saved.warning);
}
