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
#define TEXT_BATCH (16 * KIB)
enum { REQUESTS_MAX = 300, NOTE_BYTES = 1024, EXIT_POLLS = 200, EXIT_POLL_MS = 10 };

struct relay {
    struct warden *warden;
    struct arena arena; /* for one message */
    struct buf text;    /* gathered while more is waiting, to spare the router */
    struct buf offered; /* the model's text, until the agent adopts it */
    unsigned requests, pages;
    bool model_busy, web_busy, embedder_busy; /* that broker owes the agent an answer */
    bool adopted; /* the model's text counts as the agent's own, as it comes */
    bool spoke;   /* the agent has given some text */
    bool gave_grounds;
    bool done;
    bool model_failed; /* the latest completion ended with `model_failure` */
    struct error model_failure;
};

static bool flush_text(struct relay *relay, struct error *err)
{
    if (relay->text.len == 0)
        return true;
    Pb__Text text = PB__TEXT__INIT;
    text.text = buf_text(&relay->text);
    bool ok = warden_tell(relay->warden, TEXT, text, &text, err);
    buf_truncate(&relay->text, 0);
    return ok;
}

static bool take_text(struct relay *relay, const char *untrusted_text, struct error *err)
{
    buf_puts(&relay->text, untrusted_text);
    if (untrusted_text[0] != '\0')
        relay->spoke = true;
    if (relay->text.len >= TEXT_BATCH)
        return flush_text(relay, err);
    return true;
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
    relay->requests++;
    if (relay->requests > REQUESTS_MAX)
        return fail(err, ERR_AGENT, "The assistant took too many steps. Ask for less at a time.");
    *busy = true;
    return true;
}

static bool take_page(struct relay *relay, const Pb__Source *untrusted, struct error *err)
{
    if (relay->warden->side != PB__SIDE__WEB)
        return fail(err, ERR_PROTOCOL, "A local agent gave a web page.");
    relay->pages++;
    if (relay->pages > relay->requests) /* each page takes a request, so there cannot be more */
        return fail(err, ERR_PROTOCOL, "An agent gave a page that it had not asked for.");
    Pb__Source *page = page_rebuild(untrusted, &relay->arena);
    return warden_tell(relay->warden, PAGE, page, page, err);
}

static bool ask_broker(struct relay *relay, int broker, bool *busy, const void *request,
                       struct error *err)
{
    if (broker < 0)
        return fail(err, ERR_PROTOCOL, "A local agent asked for the web.");
    if (!open_request(relay, busy, err))
        return false;
    return channel_send(broker, request, err);
}

/* If the agent has gone, the next read of the door says so. */
static bool tell_agent(struct relay *relay, const Pb__ToAgent *message, struct error *err)
{
    if (channel_send(relay->warden->door, message, err))
        return true;
    return err->code == ERR_SERVICE;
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
    if (warden->kind != PB__STAGE_KIND__LOCAL_AGENT)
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
    if (relay->model_failed) {
        *err = relay->model_failure;
        return false;
    }
    return true;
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

static bool ask_model(struct relay *relay, const Pb__Completion *untrusted, struct error *err)
{
    relay->adopted = false;
    buf_truncate(&relay->offered, 0);
    if (!ask_broker(relay, relay->warden->model, &relay->model_busy, untrusted, err))
        return false;
    Pb__Progress waiting = PB__PROGRESS__INIT;
    return warden_tell(relay->warden, PROGRESS, progress, &waiting, err);
}

static bool take_done(struct relay *relay, struct error *err)
{
    relay->done = true;
    if (relay->model_busy || relay->embedder_busy) /* it would work on, outside the interlock */
        return fail(err, ERR_PROTOCOL, "An agent finished before its model had.");
    if (!model_was_well(relay, err))
        return false;
    if (!relay->spoke)
        return fail(err, ERR_AGENT, "The assistant gave no answer. Try again.");
    return true;
}

static bool take_from_agent(struct relay *relay, const Pb__FromAgent *untrusted, struct error *err)
{
    switch (untrusted->body_case) {
    case PB__FROM_AGENT__BODY_ACTIVITY:
        return take_activity(relay, untrusted->activity, err);
    case PB__FROM_AGENT__BODY_GROUNDS:
        return take_grounds(relay, untrusted->grounds, err);
    case PB__FROM_AGENT__BODY_PAGE:
        return take_page(relay, untrusted->page, err);
    case PB__FROM_AGENT__BODY_ADOPT_TEXT:
        if (relay->adopted)
            return fail(err, ERR_PROTOCOL, "An agent adopted the same text twice.");
        relay->adopted = true;
        return take_offered(relay, err);
    case PB__FROM_AGENT__BODY_COMPLETE:
        return ask_model(relay, untrusted->complete, err);
    case PB__FROM_AGENT__BODY_WEB:
        return ask_broker(relay, relay->warden->web, &relay->web_busy, untrusted->web, err);
    case PB__FROM_AGENT__BODY_EMBED:
        return ask_embedder(relay, untrusted->embed, err);
    case PB__FROM_AGENT__BODY_DONE:
        return take_done(relay, err);
    case PB__FROM_AGENT__BODY_GIVE_UP:
        if (!model_was_well(relay, err))
            return false;
        return gave_up(untrusted->give_up, err);
    default:
        return fail(err, ERR_PROTOCOL, "An agent sent an empty message.");
    }
}

static bool agent_gone(const struct warden *warden, struct error *err)
{
    /* It may only have closed its door and still be running, so the wait is short. */
    int status = 0;
    for (int i = 0; i < EXIT_POLLS; i++) {
        if (waitpid(warden->cell, &status, WNOHANG) != 0)
            break;
        clock_sleep(EXIT_POLL_MS);
    }
    if (cell_reached_limit(WEXITSTATUS(status), err))
        return false;
    return fail(err, ERR_AGENT,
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
    if (untrusted->body_case == PB__FROM_AGENT__BODY_TEXT && untrusted->text->text[0] != '\0')
        return take_text(relay, untrusted->text->text, err);
    if (!flush_text(relay, err)) /* the router must hear things in the order they were said */
        return false;
    return take_from_agent(relay, untrusted, err);
}

/* A broker waits for our answer before anything leaves, and we give it only once the router has
 * answered, which means that the record is in the audit log. */
static bool await_record(struct relay *relay, int broker, struct error *err)
{
    struct link *router = &relay->warden->router;
    bool has_log = relay->warden->to_house < 0; /* a house is only told, and never answers */
    if (has_log && link_receive(router, &pb__to_warden__descriptor, &relay->arena, err) == NULL)
        return false;
    return channel_send(broker, EMPTY, err);
}

static bool record_model_request(struct relay *relay, Pb__ModelRequest *request, struct error *err)
{
    if (!warden_tell(relay->warden, MODEL_REQUEST, model_request, request, err))
        return false;
    return await_record(relay, relay->warden->model, err);
}

static bool hear_model(struct relay *relay, struct error *err)
{
    Pb__ModelEvent *event = channel_receive(relay->warden->model, &pb__model_event__descriptor,
                                            WIRE_MAX, &relay->arena, err);
    if (event == NULL)
        return false;
    if (event->body_case == PB__MODEL_EVENT__BODY_PROGRESS)
        return warden_tell(relay->warden, PROGRESS, progress, event->progress, err);
    if (event->body_case == PB__MODEL_EVENT__BODY_REQUEST)
        return record_model_request(relay, event->request, err);
    relay->model_busy = event->body_case == PB__MODEL_EVENT__BODY_TEXT;
    if (relay->model_busy)
        buf_puts(&relay->offered, event->text->text);
    if (relay->adopted) {
        if (!take_offered(relay, err))
            return false;
        if (!flush_text(relay, err))
            return false;
    }
    relay->model_failed = event->body_case == PB__MODEL_EVENT__BODY_FAILURE;
    if (relay->model_failed) {
        failure_to_error(event->failure, &relay->model_failure);
        if (relay->model_failure.code == ERR_PROTOCOL) { /* a broken rule ends the turn */
            *err = relay->model_failure;
            return false;
        }
    }
    Pb__ToAgent message = PB__TO_AGENT__INIT;
    SET_BODY(message, PB__TO_AGENT__BODY_MODEL, model, event);
    return tell_agent(relay, &message, err);
}

static bool record_visit(struct relay *relay, Pb__Visit *visit, struct error *err)
{
    if (!warden_tell(relay->warden, VISIT, visit, visit, err))
        return false;
    return await_record(relay, relay->warden->web, err);
}

static bool hear_web(struct relay *relay, struct error *err)
{
    Pb__WebEvent *event = channel_receive(relay->warden->web, &pb__web_event__descriptor, WIRE_MAX,
                                          &relay->arena, err);
    if (event == NULL)
        return false;
    if (event->body_case == PB__WEB_EVENT__BODY_VISIT)
        return record_visit(relay, event->visit, err);
    relay->web_busy = false;
    Pb__ToAgent message = PB__TO_AGENT__INIT;
    SET_BODY(message, PB__TO_AGENT__BODY_WEB, web, event);
    return tell_agent(relay, &message, err);
}

/* A broker is heard only while it owes an answer. poll() passes over a descriptor of -1. */
static struct pollfd heard_if(bool busy, int broker)
{
    return (struct pollfd){ .fd = busy ? broker : -1, .events = POLLIN };
}

/* The agent is heard first, so that it never waits to write while we wait to write to it. */
static bool step(struct relay *relay, struct error *err)
{
    enum { AGENT, MODEL, WEB, EMBEDDER };
    struct warden *warden = relay->warden;
    struct pollfd items[] = {
        [AGENT] = { .fd = warden->door, .events = POLLIN },
        [MODEL] = heard_if(relay->model_busy, warden->model),
        [WEB] = heard_if(relay->web_busy, warden->web),
        [EMBEDDER] = heard_if(relay->embedder_busy, warden->embedder),
    };
    /* Gathered text is sent on as soon as nothing else is waiting. */
    int wait_ms = relay->text.len > 0 ? 0 : -1;
    if (poll(items, COUNT(items), wait_ms) <= 0)
        return flush_text(relay, err);
    if (items[AGENT].revents != 0)
        return hear_agent(relay, err);
    if (items[EMBEDDER].revents != 0)
        return hear_embedder(relay, err);
    if (items[MODEL].revents != 0)
        return hear_model(relay, err);
    return hear_web(relay, err);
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
