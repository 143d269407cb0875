/* The door's rules. Nothing is forwarded as bytes: each message is decoded strictly, checked
 * against whose turn it is, and built afresh. */
#include <poll.h>
#include <sys/wait.h>

#include "agents/warden/grounds.h"
#include "agents/warden/warden.h"
#include "base/cell.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/utf8.h"
#include "ipc/channel.h"

#define DOOR_MAX (8 * MIB)
enum { REQUESTS_MAX = 300, NOTE_BYTES = 1024 };

struct relay {
    struct warden *warden;
    struct arena arena; /* for one message */
    struct buf text;    /* gathered while more is waiting, to spare the router */
    struct buf offered; /* the model's text, until the agent adopts it */
    unsigned requests;
    bool model_busy, web_busy, embedder_busy, model_failed, adopted, spoke, done;
    bool gave_grounds;
    struct error model_failure;
};

static bool flush_text(struct relay *relay, struct error *err)
{
    Pb__Text text = PB__TEXT__INIT;
    text.text = buf_text(&relay->text);
    bool ok = relay->text.len == 0 || warden_tell(relay->warden, TEXT, text, &text, err);
    buf_truncate(&relay->text, 0);
    return ok;
}

static bool take_text(struct relay *relay, const char *untrusted_text, struct error *err)
{
    buf_puts(&relay->text, untrusted_text);
    relay->spoke |= untrusted_text[0] != '\0';
    return relay->text.len < 16 * KIB || flush_text(relay, err);
}

static bool take_offered(struct relay *relay, struct error *err)
{
    bool ok = take_text(relay, buf_text(&relay->offered), err);
    buf_truncate(&relay->offered, 0);
    return ok;
}

static const char *clip(struct relay *relay, const char *untrusted_text)
{
    return arena_text(&relay->arena, utf8_prefix(slice_of(untrusted_text), NOTE_BYTES));
}

static bool take_activity(struct relay *relay, const Pb__Activity *untrusted, struct error *err)
{
    Pb__Activity activity = PB__ACTIVITY__INIT;
    activity.kind = untrusted->kind;
    activity.subject = clip(relay, untrusted->subject);
    activity.note = clip(relay, untrusted->note);
    return warden_tell(relay->warden, ACTIVITY, activity, &activity, err);
}

static bool take_grounds(struct relay *relay, const Pb__Grounds *untrusted, struct error *err)
{
    if (relay->gave_grounds)
        return fail(err, ERR_PROTOCOL, "An agent gave its sources twice.");
    relay->gave_grounds = true;
    Pb__Grounds *grounds = grounds_rebuild(untrusted, &relay->arena);
    return warden_tell(relay->warden, GROUNDS, grounds, grounds, err);
}

static bool open_request(struct relay *relay, bool *busy, struct error *err)
{
    if (*busy)
        return fail(err, ERR_PROTOCOL, "An agent asked again before it had its answer.");
    if (++relay->requests > REQUESTS_MAX)
        return fail(err, ERR_AGENT, "The assistant took too many steps. Ask for less at a time.");
    *busy = true;
    return true;
}

static bool ask_broker(struct relay *relay, int broker, bool *busy, const void *request,
                       struct error *err)
{
    if (broker < 0)
        return fail(err, ERR_PROTOCOL, "A local agent asked for the web.");
    return open_request(relay, busy, err) && channel_send(broker, request, err);
}

/* If the agent has gone, the next read of the door says so. */
static bool tell_agent(struct relay *relay, const Pb__ToAgent *message, struct error *err)
{
    return channel_send(relay->warden->door, message, err) || err->code == ERR_SERVICE;
}

/* The embedder's trouble never fails a turn. The agent is told, and searches by words. */
static bool tell_embeddings(struct relay *relay, Pb__ModelEvent *event, struct error *err)
{
    struct error none;
    error_set(&none, ERR_MODEL_DOWN, "No embedder is running. Run: airlock doctor", "");
    Pb__Failure failure = failure_from(&none);
    Pb__ModelEvent failed = PB__MODEL_EVENT__INIT;
    SET_BODY(failed, PB__MODEL_EVENT__BODY_FAILURE, failure, &failure);
    if (event == NULL)
        event = &failed;
    relay->embedder_busy = false;
    Pb__ToAgent message = PB__TO_AGENT__INIT;
    SET_BODY(message, PB__TO_AGENT__BODY_MODEL, model, event);
    return tell_agent(relay, &message, err);
}

static bool ask_embedder(struct relay *relay, const Pb__Embed *untrusted, struct error *err)
{
    struct warden *warden = relay->warden;
    if (warden->kind != PB__LAUNCH__KIND__LOCAL_AGENT)
        return fail(err, ERR_PROTOCOL, "An agent that has no files asked for the embedder.");
    if (!open_request(relay, &relay->embedder_busy, err))
        return false;
    struct error gone;
    if (warden->embedder < 0 || !channel_send(warden->embedder, untrusted, &gone))
        return tell_embeddings(relay, NULL, err);
    return true;
}

static bool hear_embedder(struct relay *relay, struct error *err)
{
    struct error gone;
    Pb__ModelEvent *event = channel_receive(relay->warden->embedder, &pb__model_event__descriptor,
                                            WIRE_MAX, &relay->arena, &gone);
    return tell_embeddings(relay, event, err);
}

/* An agent may pass off its model's failure as an answer. We saw what the broker said. */
static bool model_was_well(const struct relay *relay, struct error *err)
{
    if (relay->model_failed)
        *err = relay->model_failure;
    return !relay->model_failed;
}

static bool gave_up(const Pb__GiveUp *untrusted, struct error *err)
{
    switch (untrusted->reason) {
    case PB__GIVE_UP__REASON__NO_ANSWER:
        return fail(err, ERR_MODEL,
                    "The model gave no usable answer. Try again in other words, or use a larger "
                    "model.");
    case PB__GIVE_UP__REASON__TOO_LONG:
        return fail(err, ERR_MODEL_CONTEXT,
                    "That is too long for the model's context. Send less, or give the model a "
                    "larger context.");
    case PB__GIVE_UP__REASON__OUT_OF_ROOM:
        return fail(err, ERR_MODEL_CUT_OFF,
                    "The answer was cut off at the model's length limit. Ask it to go on, or ask "
                    "for less.");
    default:
        return fail_with(err, ERR_AGENT, "The assistant failed. Try again.", "%s",
                         untrusted->detail);
    }
}

static bool take_from_agent(struct relay *relay, const Pb__FromAgent *untrusted, struct error *err)
{
    struct warden *warden = relay->warden;
    switch (untrusted->body_case) {
    case PB__FROM_AGENT__BODY_ACTIVITY:
        return take_activity(relay, untrusted->activity, err);
    case PB__FROM_AGENT__BODY_GROUNDS:
        return take_grounds(relay, untrusted->grounds, err);
    case PB__FROM_AGENT__BODY_ADOPT_TEXT:
        if (relay->adopted)
            return fail(err, ERR_PROTOCOL, "An agent adopted the same text twice.");
        relay->adopted = true;
        return take_offered(relay, err);
    case PB__FROM_AGENT__BODY_COMPLETE: {
        relay->adopted = false;
        buf_truncate(&relay->offered, 0);
        Pb__Progress waiting = PB__PROGRESS__INIT;
        return ask_broker(relay, warden->model, &relay->model_busy, untrusted->complete, err) &&
               warden_tell(warden, PROGRESS, progress, &waiting, err);
    }
    case PB__FROM_AGENT__BODY_WEB:
        return ask_broker(relay, warden->web, &relay->web_busy, untrusted->web, err);
    case PB__FROM_AGENT__BODY_EMBED:
        return ask_embedder(relay, untrusted->embed, err);
    case PB__FROM_AGENT__BODY_DONE:
        relay->done = true;
        if (relay->model_busy || relay->embedder_busy) /* it would work on, outside the interlock */
            return fail(err, ERR_PROTOCOL, "An agent finished before its model had.");
        return model_was_well(relay, err) &&
               (relay->spoke || fail(err, ERR_AGENT, "The assistant gave no answer. Try again."));
    case PB__FROM_AGENT__BODY_GIVE_UP:
        return model_was_well(relay, err) && gave_up(untrusted->give_up, err);
    default:
        return fail(err, ERR_PROTOCOL, "An agent sent an empty message.");
    }
}

static bool agent_gone(const struct warden *warden, struct error *err)
{
    int status = 0; /* it may only have closed its door, so the wait is short */
    for (int i = 0; i < 200 && waitpid(warden->cell, &status, WNOHANG) == 0; i++)
        clock_sleep(10);
    return !cell_reached_limit(WEXITSTATUS(status), err) &&
           fail(err, ERR_AGENT,
                "The assistant stopped before it was done. It crashed, or reached a limit of its "
                "cell. Try again.");
}

static bool hear_agent(struct relay *relay, struct error *err)
{
    Pb__FromAgent *untrusted = channel_receive(relay->warden->door, &pb__from_agent__descriptor,
                                               DOOR_MAX, &relay->arena, err);
    if (untrusted == NULL && err->code == ERR_SERVICE)
        return agent_gone(relay->warden, err);
    if (untrusted == NULL)
        return false;
    if (untrusted->body_case != PB__FROM_AGENT__BODY_TEXT || untrusted->text->text[0] == '\0')
        return flush_text(relay, err) && take_from_agent(relay, untrusted, err);
    return take_text(relay, untrusted->text->text, err);
}

static bool hear_model(struct relay *relay, struct error *err)
{
    Pb__ModelEvent *event = channel_receive(relay->warden->model, &pb__model_event__descriptor,
                                            WIRE_MAX, &relay->arena, err);
    if (event == NULL)
        return false;
    if (event->body_case == PB__MODEL_EVENT__BODY_PROGRESS)
        return warden_tell(relay->warden, PROGRESS, progress, event->progress, err);
    relay->model_busy = event->body_case == PB__MODEL_EVENT__BODY_TEXT;
    if (relay->model_busy)
        buf_puts(&relay->offered, event->text->text);
    if (relay->adopted && !(take_offered(relay, err) && flush_text(relay, err)))
        return false;
    relay->model_failed = event->body_case == PB__MODEL_EVENT__BODY_FAILURE;
    if (relay->model_failed)
        failure_to_error(event->failure, &relay->model_failure);
    if (relay->model_failed && relay->model_failure.code == ERR_PROTOCOL)
        return model_was_well(relay, err);
    Pb__ToAgent message = PB__TO_AGENT__INIT;
    SET_BODY(message, PB__TO_AGENT__BODY_MODEL, model, event);
    return tell_agent(relay, &message, err);
}

static bool hear_web(struct relay *relay, struct error *err)
{
    struct warden *warden = relay->warden;
    Pb__WebEvent *event =
        channel_receive(warden->web, &pb__web_event__descriptor, WIRE_MAX, &relay->arena, err);
    if (event == NULL)
        return false;
    if (event->body_case == PB__WEB_EVENT__BODY_VISIT) /* the only answer means "recorded" */
        return warden_tell(warden, VISIT, visit, event->visit, err) &&
               link_receive(&warden->router, &pb__to_warden__descriptor, &relay->arena, err) &&
               channel_send(warden->web, EMPTY, err);
    relay->web_busy = false;
    Pb__ToAgent message = PB__TO_AGENT__INIT;
    SET_BODY(message, PB__TO_AGENT__BODY_WEB, web, event);
    return tell_agent(relay, &message, err);
}

/* The agent is heard first, so that it never waits to write while we wait to write to it. */
static bool step(struct relay *relay, struct error *err)
{
    struct warden *warden = relay->warden;
    struct pollfd items[] = {
        { .fd = warden->door, .events = POLLIN },
        { .fd = relay->model_busy ? warden->model : -1, .events = POLLIN },
        { .fd = relay->web_busy ? warden->web : -1, .events = POLLIN },
        { .fd = relay->embedder_busy ? warden->embedder : -1, .events = POLLIN },
    };
    int ready = poll(items, COUNT(items), relay->text.len > 0 ? 0 : -1);
    if (ready <= 0)
        return flush_text(relay, err);
    if (items[0].revents)
        return hear_agent(relay, err);
    if (items[3].revents)
        return hear_embedder(relay, err);
    return items[1].revents ? hear_model(relay, err) : hear_web(relay, err);
}

bool relay_run(struct warden *warden, struct error *err)
{
    struct relay relay = { .warden = warden };
    bool ok = true;
    while (ok && !relay.done) {
        ok = step(&relay, err);
        arena_free(&relay.arena);
    }
    struct error later;
    if (!flush_text(&relay, &later)) /* what was written before a failure is kept */
        error_report(&later);
    buf_free(&relay.text);
    buf_free(&relay.offered);
    fd_close(&warden->door);
    return ok;
}
