#include "tui/main/session.h"

#include <signal.h>
#include <string.h>

#include "base/files.h"
#include "ipc/channel.h"
#include "tui/main/child.h"
#include "tui/main/foreground.h"
#include "tui/main/permits.h"
#include "tui/main/starting.h"

enum { KILLED_STATUS = 128 + SIGKILL };

void answer_with_text(struct exchange *exchange, const char *text)
{
    Pb__Text *body = codec_new(&pb__text__descriptor, &exchange->arena);
    body->text = text;
    ANSWER(exchange, TEXT, text, body);
}

void answer_with_names(struct exchange *exchange, struct string_list names)
{
    Pb__Names *body = codec_new(&pb__names__descriptor, &exchange->arena);
    body->items = names.items;
    body->n_items = names.count;
    ANSWER(exchange, NAMES, names, body);
}

bool answer_connect(struct exchange *exchange, struct error *err)
{
    const Pb__Relay *relay = exchange->request->connect;
    return line_connect(&exchange->session->lines[relay->line], relay->starts_nothing, err);
}

bool answer_send(struct exchange *exchange, struct error *err)
{
    const Pb__Relay *relay = exchange->request->send;
    struct line *line = &exchange->session->lines[relay->line];
    Pb__Request *request = codec_decode(&pb__request__descriptor, slice_of_bytes(relay->request),
                                        &exchange->arena, err);
    if (request == NULL)
        return false;
    if (!permit_relay(exchange->session, request->body_case, err))
        return false;
    if (!line_connect(line, relay->starts_nothing, err))
        return false;
    return link_send(&line->link, request, err);
}

bool answer_fetch(struct exchange *exchange, struct error *err)
{
    struct line *line = &exchange->session->lines[exchange->request->fetch->line];
    Pb__Replies *replies = line_fetch(line, &exchange->arena, err);
    if (replies == NULL)
        return false;
    ANSWER(exchange, REPLIES, replies, replies);
    return true;
}

bool answer_errand(struct exchange *exchange, struct error *err)
{
    const Pb__MonitorRequest *errand = exchange->session->errand;
    if (errand == NULL)
        return fail(err, ERR_PROTOCOL, "This program was started for a command, not an errand.");
    ANSWER(exchange, ERRAND, errand, codec_copy(errand, &exchange->arena));
    return true;
}

bool answer_finished(struct exchange *exchange, struct error *err)
{
    struct session *session = exchange->session;
    if (session->outcome != NULL)
        return fail(err, ERR_PROTOCOL, "This program has finished already.");
    session->outcome = codec_copy(exchange->request->finished, session->call->arena);
    return true;
}

bool answer_failed(struct exchange *exchange, struct error *err)
{
    (void)err;
    failure_to_error(exchange->request->failed, &exchange->session->failure);
    exchange->session->has_failed = true;
    return true;
}

bool answer_earlier_outcome(struct exchange *exchange, struct error *err)
{
    if (exchange->session->earlier == NULL)
        return fail(err, ERR_PROTOCOL, "No other program ran for this command.");
    ANSWER(exchange, OUTCOME, outcome, exchange->session->earlier);
    return true;
}

/* A program that closes the channel is ending. One that breaks its rules is ended. */
static void hang_up(struct session *session, const struct error *why)
{
    fd_close(&session->channel);
    if (why->code == ERR_SERVICE)
        return;
    error_set(&session->failure, ERR_PROTOCOL,
              "A part of Airlock misbehaved, and was stopped. Run airlock again.", why->message);
    session->has_failed = true;
    kill(session->pid, SIGKILL);
}

static void serve_request(struct session *session)
{
    struct exchange exchange = { .session = session, .answer = PB__MONITOR_ANSWER__INIT };
    struct error err;
    exchange.request = channel_receive(session->channel, &pb__monitor_request__descriptor,
                                       MONITOR_MESSAGE_MAX, &exchange.arena, &err);
    if (exchange.request == NULL) {
        hang_up(session, &err);
        arena_free(&exchange.arena);
        return;
    }
    Pb__Empty done = PB__EMPTY__INIT;
    Pb__Failure failure;
    exchange.answer.asker = exchange.request->asker;
    ANSWER(&exchange, DONE, done, &done);
    answerer *answer = permit_request(session, exchange.request->body_case, &err);
    if (answer == NULL || !answer(&exchange, &err)) {
        failure = failure_from(&err);
        ANSWER(&exchange, FAILURE, failure, &failure);
    }
    if (!channel_send(session->channel, &exchange.answer, &err))
        hang_up(session, &err);
    arena_free(&exchange.arena);
}

static void serve(struct session *session)
{
    enum { NEWS, CHANNEL, FIRST_LINE };
    while (!child_has_ended(session->pid, &session->status)) {
        zmq_pollitem_t items[FIRST_LINE + ROUTER_LINES * LINE_POLL_ITEMS] = {
            [NEWS] = { .fd = child_news_fd(), .events = ZMQ_POLLIN },
            [CHANNEL] = { .fd = session->channel, .events = ZMQ_POLLIN },
        };
        for (int i = 0; i < ROUTER_LINES; i++)
            line_prepare_poll(&session->lines[i], &items[FIRST_LINE + i * LINE_POLL_ITEMS]);
        if (zmq.poll(items, COUNT(items), -1) <= 0)
            continue;
        for (int i = 0; i < ROUTER_LINES; i++)
            line_ring_if_ready(&session->lines[i], &items[FIRST_LINE + i * LINE_POLL_ITEMS]);
        if (items[CHANNEL].revents != 0)
            serve_request(session);
    }
}

static bool start(struct session *session, struct error *err)
{
    struct child_descriptors descriptors;
    for (int i = 0; i < ROUTER_LINES; i++) {
        if (!line_open(&session->lines[i], err))
            return false;
        descriptors.bells[i] = session->lines[i].bell;
    }
    int ends[2];
    if (!channel_pair(ends, err))
        return false;
    session->channel = ends[0];
    descriptors.channel = ends[1];
    struct arena arena = { 0 };
    const char *const *argv = starting_prepare(session, &arena);
    bool started = child_start(argv, &descriptors, &session->pid, err);
    arena_free(&arena);
    fd_close(&descriptors.channel);
    return started;
}

bool session_run(struct session *session, struct error *err)
{
    session->channel = -1;
    for (int i = 0; i < ROUTER_LINES; i++)
        session->lines[i] = (struct line){ .bell = -1 };
    bool started = start(session, err);
    if (started && !zeromq_load(err)) {
        kill(session->pid, SIGKILL);
        started = false;
    }
    if (started && session->program == PROGRAM_TALK)
        line_connect_early(&session->lines[PB__RELAY__LINE__CALLS]);
    if (started)
        serve(session);
    if (session->status == KILLED_STATUS && session->errand == NULL)
        foreground_tidy_up();
    fd_close(&session->channel);
    /* talk is the last program of any command, and our own end is a quicker way to hang up. */
    for (int i = 0; session->program != PROGRAM_TALK && i < ROUTER_LINES; i++)
        line_close(&session->lines[i]);
    if (session->has_failed) {
        *err = session->failure;
        return false;
    }
    return started;
}
