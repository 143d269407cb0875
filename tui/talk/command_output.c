#include "tui/talk/command_output.h"

#include <string.h>
#include <unistd.h>

#include "schemas/grounds.h"
#include "tui/kit/as_json.h"
#include "tui/kit/escape.h"
#include "tui/kit/inert.h"
#include "tui/kit/phrases.h"
#include "tui/talk/export.h"

struct turn {
    struct invocation *call;
    Pb__Conversation *conversation;
    struct buf reply;
    size_t printed;   /* of `reply` */
    struct buf known; /* see tui/kit/inert.h */
    json_t *activity;
    Pb__Progress__State state;
    bool mid_line;
};

static void print_piece(struct turn *turn, struct slice untrusted_text)
{
    static int on_terminal = -1;
    if (on_terminal < 0)
        on_terminal = isatty(STDOUT_FILENO);
    struct buf text = { 0 };
    if (turn->conversation != NULL && turn->conversation->side == PB__SIDE__WEB)
        buf_append(&text, untrusted_text);
    else
        inert_append(&text, untrusted_text, buf_slice(&turn->known));
    for (const char *at = buf_text(&text); *at != '\0';) {
        size_t len = strcspn(at, "\n");
        len += at[len] == '\n';
        say(turn->call, "%s%.*s", turn->mid_line || !on_terminal ? "" : "| ", (int)len, at);
        turn->mid_line = at[len - 1] != '\n';
        at += len;
    }
    buf_free(&text);
    turn->printed += untrusted_text.len;
}

static void end_line(struct turn *turn)
{
    if (turn->printed < turn->reply.len && !turn->call->json)
        print_piece(turn, slice_skip(buf_slice(&turn->reply), turn->printed));
    if (turn->mid_line)
        say(turn->call, "\n");
    turn->mid_line = false;
}

static void stream_text(struct turn *turn, const char *untrusted_text)
{
    buf_puts(&turn->reply, untrusted_text);
    if (turn->call->json || turn->conversation == NULL)
        return;
    struct slice fresh = slice_skip(buf_slice(&turn->reply), turn->printed);
    if (turn->conversation->side != PB__SIDE__WEB)
        fresh.len = strpbrk(untrusted_text, " \n") ? inert_settled(fresh) : 0;
    print_piece(turn, fresh);
    fflush(stdout);
}

static void follow_turn(void *context, const Pb__Reply *event)
{
    struct turn *turn = context;
    const char *news = NULL;
    if (event->body_case == PB__REPLY__BODY_STARTED) {
        turn->conversation = codec_copy(event->started, turn->call->arena);
    } else if (event->body_case == PB__REPLY__BODY_TEXT) {
        stream_text(turn, event->text->text);
    } else if (event->body_case == PB__REPLY__BODY_ACTIVITY) {
        json_array_append_new(turn->activity, activity_as_json(event->activity));
        news = phrase_activity(event->activity,
                               turn->conversation ? turn->conversation->side : PB__SIDE__LOCAL,
                               turn->call->arena);
    } else if (event->body_case == PB__REPLY__BODY_RESTARTED) {
        end_line(turn);
        buf_truncate(&turn->reply, turn->printed = 0);
        json_array_clear(turn->activity);
        news = "The answer starts again";
    } else if (event->body_case == PB__REPLY__BODY_PROGRESS &&
               event->progress->state != turn->state) {
        turn->state = event->progress->state;
        news = phrase_progress(event->progress, turn->call->arena);
    }
    if (news != NULL) {
        end_line(turn);
        remark(turn->call, "  %s\n", news);
    }
}

static bool was_stopped(struct invocation *call, const Pb__Findings *findings, struct error *err)
{
    call->result =
        json_pack("{so}", "findings", findings_as_json(findings->items, findings->n_items));
    for (size_t i = 0; i < findings->n_items; i++)
        remark(call, "! %s\n", phrase_finding(findings->items[i], call->arena));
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

const char *note_line(const struct note *note, struct arena *arena)
{
    const char *sign = note->kind == NOTE_NOT_FOUND ? "?" : " ";
    const char *indent = note->kind == NOTE_ROW ? "  " : "";
    return arena_printf(arena, "%s · %s%s", sign, indent, note->text);
}

/* All of this goes to standard error, so that standard output holds the answer alone. `reply` is
 * NULL if the turn failed. */
static void report_turn(struct turn *turn, const Pb__Request *request, const Pb__Reply *reply)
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

    struct notes notes = grounds_notes(&answer, answer.side, call->arena);
    for (size_t i = 0; turn->reply.len > 0 && i < notes.count; i++)
        remark(call, "%s\n", note_line(notes.items[i], call->arena));
    if (answer.grounds->n_sources > 0)
        remark(call, "To read the sources: airlock show %s --sources\n", id);

    bool replaces = request->body_case == PB__REQUEST__BODY_AGAIN ||
                    request->body_case == PB__REQUEST__BODY_EDIT;
    if (request->body_case == PB__REQUEST__BODY_APPROVE)
        remark(call, "The draft has crossed to the web side, and is in the audit log.\n");
    if (reply != NULL)
        remark(call, "(%s conversation %s)\n", side, id);
    else if (replaces)
        remark(call, "The conversation is as it was. To try again, repeat the command.\n");
    else
        remark(call, "What was written is kept. To try again: airlock retry %s\n", id);
}

bool print_turn(struct invocation *call, Pb__Request *request, struct error *err)
{
    struct turn turn = { .call = call, .activity = json_array() };
    find_known_links(&turn, request);
    Pb__Reply *reply = client_follow(call->client, request, follow_turn, &turn, call->arena, err);
    end_line(&turn);
    if (turn.conversation != NULL)
        report_turn(&turn, request, reply);
    json_decref(turn.activity);
    buf_free(&turn.reply);
    buf_free(&turn.known);
    if (reply != NULL && reply->body_case == PB__REPLY__BODY_STOPPED)
        return was_stopped(call, reply->stopped, err);
    return reply != NULL;
}

void print_draft(const struct invocation *call, const Pb__Draft *draft)
{
    const char *author = draft->source[0] != '\0' ? "assistant" : "file";
    say(call, "Draft %s, %s. All that is right of the line would be public.\n\n", draft->id,
        phrase_draft_state(draft->state));
    for (size_t i = 0; i < draft->n_lines; i++)
        say(call, "%-9s | %s\n", draft->lines[i]->by_person ? "you" : author,
            draft->lines[i]->text);
    say(call, "\n");
    for (size_t i = 0; i < draft->n_findings; i++)
        say(call, "! %s\n", phrase_finding(draft->findings[i], call->arena));
    for (size_t i = 0; i < draft->n_gaps; i++)
        say(call, "%s\n", phrase_gap(draft->gaps[i]));
    for (size_t i = 0; i < draft->n_removed; i++)
        say(call, "Removed: %s\n", phrase_removal(draft->removed[i], call->arena));
    say(call, "Hidden room: the %s's part could hide up to %s.\n", author,
        phrase_room(draft->bits, call->arena));
    if (draft->person_bits > 0)
        say(call, "Your own part costs %u bits, which counts only if it was dictated to you.\n",
            draft->person_bits);
    if (draft->state == PB__DRAFT__STATE__PENDING)
        say(call, "To send it: airlock approve %s --digest %s\nOr not:     airlock deny %s\n",
            draft->id, draft->digest, draft->id);
}

bool print_new_draft(struct invocation *call, Pb__Request *request, struct error *err)
{
    struct turn turn = { .call = call, .activity = json_array() };
    Pb__Reply *reply = client_follow(call->client, request, follow_turn, &turn, call->arena, err);
    json_decref(turn.activity);
    if (reply == NULL)
        return false;
    call->result = draft_as_json(reply->draft);
    print_draft(call, reply->draft);
    return true;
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
            say(call, "%s  %-5s  %s  %s\n", item->id, side_name(item->side),
                phrase_time(item->updated / 1000, call->arena),
                escape_line(item->title, call->arena));
            list.before_updated = item->updated;
            list.before_id = item->id;
        }
    }
    if (json_array_size(call->result) == 0)
        remark(call, "No conversations were found.\n");
    return true;
}

static void warn_of_saved(struct invocation *call, const Pb__Message *answer)
{
    grounds_add_to_json(call->result, answer->grounds);
    json_object_del(call->result, "sources");
    struct notes notes = grounds_notes(answer, PB__SIDE__LOCAL, call->arena);
    for (size_t i = 0; i < notes.count; i++)
        if (notes.items[i]->kind == NOTE_NOT_FOUND || notes.items[i]->kind == NOTE_GAP)
            remark(call, "%s\n", note_line(notes.items[i], call->arena));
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
