/* A web turn on another machine, from the house's end. That whole machine is hostile, and may say
 * only what a web agent could have had said for it. Each message is decoded strictly and built
 * afresh.
 *
 * It is sent its task, once that is in the log, and not one byte more. */
#include <poll.h>

#include "agents/warden/grounds.h"
#include "agents/warden/warden.h"
#include "base/utf8.h"
#include "schemas/keys.h"

/* The router has its own limits on text, steps and visits. These end a flood of anything else. */
#define TURN_BYTES (32 * MIB)
enum { TURN_MESSAGES = 100000, NOTE_BYTES = 1024, URL_BYTES = 8192 };

struct far_turn {
    struct warden *warden;
    struct arena arena; /* for one message */
    bool spoke, done;
};

static const char *clip(struct far_turn *turn, const char *untrusted_text, size_t bytes)
{
    return arena_text(&turn->arena, utf8_prefix(slice_of(untrusted_text), bytes));
}

static bool await_record(struct far_turn *turn, struct error *err)
{
    return link_receive(&turn->warden->router, &pb__to_warden__descriptor, &turn->arena, err) !=
           NULL;
}

static bool send_task(struct far_turn *turn, int fd, const Pb__ToWarden *order, struct error *err)
{
    struct buf frame = { 0 };
    far_frame(order, &frame);
    char digest[DIGEST_CHARS + 1];
    digest_of(buf_slice(&frame), digest);
    Pb__FarTask record = PB__FAR_TASK__INIT;
    record.size = frame.len;
    record.digest = digest;
    bool ok = warden_tell(turn->warden, FAR_TASK, far_task, &record, err);
    if (ok)
        ok = await_record(turn, err);
    if (ok)
        ok = far_write(fd, buf_slice(&frame), err);
    buf_free(&frame);
    return ok;
}

static bool take_text(struct far_turn *turn, const Pb__Text *untrusted, struct error *err)
{
    Pb__Text text = PB__TEXT__INIT;
    text.text = clip(turn, untrusted->text, 2 * MIB); /* the router ends an answer at half that */
    if (text.text[0] != '\0')
        turn->spoke = true;
    return warden_tell(turn->warden, TEXT, text, &text, err);
}

static bool take_activity(struct far_turn *turn, const Pb__Activity *untrusted, struct error *err)
{
    Pb__Activity activity = PB__ACTIVITY__INIT;
    activity.kind = untrusted->kind;
    activity.subject = clip(turn, untrusted->subject, NOTE_BYTES);
    activity.note = clip(turn, untrusted->note, NOTE_BYTES);
    return warden_tell(turn->warden, ACTIVITY, activity, &activity, err);
}

/* The later states are about this machine, of which it must not seem to speak. */
static bool take_progress(struct far_turn *turn, const Pb__Progress *untrusted, struct error *err)
{
    if (untrusted->state > PB__PROGRESS__STATE__MODEL_THINKING)
        return fail(err, ERR_PROTOCOL, "The web side's machine spoke of work in the house.");
    Pb__Progress progress = PB__PROGRESS__INIT;
    progress.state = untrusted->state;
    progress.retry_seconds = untrusted->retry_seconds;
    return warden_tell(turn->warden, PROGRESS, progress, &progress, err);
}

static bool take_visit(struct far_turn *turn, const Pb__Visit *untrusted, struct error *err)
{
    Pb__Visit visit = PB__VISIT__INIT;
    visit.kind = untrusted->kind;
    visit.url = clip(turn, untrusted->url, URL_BYTES);
    visit.query = clip(turn, untrusted->query, URL_BYTES);
    if (!warden_tell(turn->warden, VISIT, visit, &visit, err))
        return false;
    return await_record(turn, err);
}

static bool take_model_request(struct far_turn *turn, const Pb__ModelRequest *untrusted,
                               struct error *err)
{
    Pb__ModelRequest request = PB__MODEL_REQUEST__INIT;
    request.server = clip(turn, untrusted->server, NOTE_BYTES);
    request.model = clip(turn, untrusted->model, NOTE_BYTES);
    request.size = untrusted->size % TURN_BYTES;
    request.digest = clip(turn, untrusted->digest, DIGEST_CHARS);
    if (!warden_tell(turn->warden, MODEL_REQUEST, model_request, &request, err))
        return false;
    return await_record(turn, err);
}

/* Its words are only a detail of ours, since they could advise anything. */
static bool it_failed(const Pb__Failure *untrusted, struct error *err)
{
    return fail_with(err, ERR_AGENT,
                     "The web side's machine gave no answer. Any advice of its own is meant for "
                     "that machine, and not for this one.",
                     "it says: %s %s", untrusted->message, untrusted->detail);
}

static bool take(struct far_turn *turn, const Pb__FromFar *untrusted, struct error *err)
{
    switch (untrusted->body_case) {
    case PB__FROM_FAR__BODY_TEXT:
        return take_text(turn, untrusted->text, err);
    case PB__FROM_FAR__BODY_ACTIVITY:
        return take_activity(turn, untrusted->activity, err);
    case PB__FROM_FAR__BODY_PROGRESS:
        return take_progress(turn, untrusted->progress, err);
    case PB__FROM_FAR__BODY_VISIT:
        return take_visit(turn, untrusted->visit, err);
    case PB__FROM_FAR__BODY_MODEL_REQUEST:
        return take_model_request(turn, untrusted->model_request, err);
    case PB__FROM_FAR__BODY_GROUNDS:
        return warden_tell(turn->warden, GROUNDS, grounds,
                           grounds_rebuild(untrusted->grounds, &turn->arena), err);
    case PB__FROM_FAR__BODY_PAGE:
        return warden_tell(turn->warden, PAGE, page, page_rebuild(untrusted->page, &turn->arena),
                           err);
    case PB__FROM_FAR__BODY_DONE:
        turn->done = true;
        if (!turn->spoke)
            return fail(err, ERR_AGENT, "The assistant gave no answer. Try again.");
        return true;
    case PB__FROM_FAR__BODY_FAILED:
        return it_failed(untrusted->failed, err);
    case PB__FROM_FAR__BODY_VIOLATION:
        return fail(err, ERR_PROTOCOL, "The web side's machine says that its agent broke a rule.");
    default:
        return fail(err, ERR_PROTOCOL, "The web side's machine sent an empty message.");
    }
}

/* Between two messages it may think for as long as the turn lasts. */
static bool hear(struct far_turn *turn, int fd, size_t *allowance, struct error *err)
{
    struct pollfd link = { .fd = fd, .events = POLLIN };
    if (poll(&link, 1, -1) <= 0)
        return true;
    const Pb__FromFar *untrusted =
        far_receive(fd, &pb__from_far__descriptor, allowance, &turn->arena, err);
    if (untrusted == NULL)
        return false;
    return take(turn, untrusted, err);
}

bool far_turn_run(struct warden *warden, int fd, const Pb__ToWarden *order, struct error *err)
{
    struct far_turn turn = { .warden = warden };
    size_t allowance = TURN_BYTES;
    bool ok = send_task(&turn, fd, order, err);
    for (int messages = 0; ok && !turn.done; messages++) {
        if (messages == TURN_MESSAGES)
            ok = fail(err, ERR_PROTOCOL, "The web side's machine sent too many messages.");
        else
            ok = hear(&turn, fd, &allowance, err);
        arena_free(&turn.arena);
    }
    arena_free(&turn.arena);
    return ok;
}
