#include "router/transport.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <zmq.h>

#include "base/files.h"
#include "ipc/link.h"
#include "router/stages.h"

static bool configure(void *socket, const uint8_t secret_key[static KEY_BYTES])
{
    const int on = 1;
    const int64_t largest = WIRE_MAX;
    const int linger_ms = 200;
    const int unlimited = 0;
    const struct {
        int name;
        const void *value;
        size_t size;
    } options[] = {
        { ZMQ_CURVE_SERVER, &on, sizeof on },
        { ZMQ_CURVE_SECRETKEY, secret_key, KEY_BYTES },
        { ZMQ_ZAP_DOMAIN, "airlock", strlen("airlock") },
        { ZMQ_MAXMSGSIZE, &largest, sizeof largest },
        /* A send to a peer that has gone fails, and is not dropped in silence. */
        { ZMQ_ROUTER_MANDATORY, &on, sizeof on },
        { ZMQ_LINGER, &linger_ms, sizeof linger_ms },
        /* We never wait for a reader. The queue stays small, because a turn has a size limit. */
        { ZMQ_SNDHWM, &unlimited, sizeof unlimited },
    };
    for (size_t i = 0; i < COUNT(options); i++)
        if (zmq_setsockopt(socket, options[i].name, options[i].value, options[i].size) != 0)
            return false;
    return true;
}

/* Sets errno on failure. */
static bool start_listening(struct router *router, const uint8_t secret_key[static KEY_BYTES])
{
    router->context = zmq_ctx_new();
    zmq_ctx_set(router->context, ZMQ_MAX_SOCKETS, 4);
    router->zap = zmq_socket(router->context, ZMQ_REP);
    router->socket = zmq_socket(router->context, ZMQ_ROUTER);
    /* The handler comes first: without one, CURVE admits any key. */
    if (zmq_bind(router->zap, "inproc://zeromq.zap.01") != 0)
        return false;
    if (!configure(router->socket, secret_key))
        return false;
    char address[sizeof router->socket_path.text + 8];
    snprintf(address, sizeof address, "ipc://%s", router->socket_path.text);
    return zmq_bind(router->socket, address) == 0;
}

bool transport_open(struct router *router, struct error *err)
{
    const char *folder = path_in(PLACE_STATE, ROUTER_SOCKET_FOLDER);
    if (!socket_path_open(&router->socket_path, folder, ROUTER_SOCKET_NAME, err))
        return false;
    uint8_t secret_key[KEY_BYTES];
    if (!key_load("router/connect", secret_key, err))
        return false;
    bool listening = start_listening(router, secret_key);
    sodium_memzero(secret_key, sizeof secret_key);
    if (!listening)
        return fail_with(err, ERR_STORE,
                         "The router cannot listen. Check that Airlock's state folder is "
                         "writable, and that the disk is not full.",
                         "%s", zmq_strerror(errno));
    return true;
}

void transport_close(struct router *router)
{
    zmq_close(router->socket);
    zmq_close(router->zap);
    zmq_ctx_term(router->context);
    fd_close(&router->socket_path.folder_fd);
}

/* For a warden's key, also gives its job. */
static enum role identify(struct router *router, const uint8_t key[static KEY_BYTES],
                          struct job **job)
{
    if (sodium_memcmp(key, router->person_connect_key, KEY_BYTES) == 0)
        return ROLE_PERSON;
    *job = job_with_key(router, key);
    if (*job == NULL)
        return ROLE_NOBODY;
    return stage_role(&(*job)->stage);
}

static bool has_more_frames(void *socket)
{
    int more = 0;
    size_t size = sizeof more;
    if (zmq_getsockopt(socket, ZMQ_RCVMORE, &more, &size) != 0)
        return false;
    return more != 0;
}

/* The frames of a ZAP request that we look at. */
enum { ZAP_REQUEST_ID = 1, ZAP_MECHANISM = 5, ZAP_CLIENT_KEY = 6, ZAP_FRAMES };

struct zap_request {
    char bytes[ZAP_FRAMES][256];
    struct slice frames[ZAP_FRAMES]; /* empty if absent or too long */
};

static void zap_receive(void *zap, struct zap_request *request)
{
    for (size_t i = 0; i < ZAP_FRAMES; i++) {
        int len = zmq_recv(zap, request->bytes[i], sizeof request->bytes[i], 0);
        request->frames[i].ptr = request->bytes[i];
        if (len > 0 && (size_t)len <= sizeof request->bytes[i])
            request->frames[i].len = (size_t)len;
        if (!has_more_frames(zap))
            return;
    }
}

/* ZeroMQ then marks each message from that connection with `user`. */
static void zap_answer(void *zap, const struct zap_request *request, const char *status,
                       const char *user)
{
    struct slice id = request->frames[ZAP_REQUEST_ID];
    zmq_send(zap, "1.0", strlen("1.0"), ZMQ_SNDMORE);
    zmq_send(zap, id.ptr, id.len, ZMQ_SNDMORE);
    zmq_send(zap, status, strlen(status), ZMQ_SNDMORE);
    zmq_send(zap, "", 0, ZMQ_SNDMORE); /* the status in words */
    zmq_send(zap, user, strlen(user), ZMQ_SNDMORE);
    zmq_send(zap, "", 0, 0); /* metadata */
}

static bool has_known_key(struct router *router, const struct zap_request *request)
{
    struct slice key = request->frames[ZAP_CLIENT_KEY];
    if (!slice_equal(request->frames[ZAP_MECHANISM], slice_of("CURVE")) || key.len != KEY_BYTES)
        return false;
    struct job *job;
    return identify(router, (const uint8_t *)key.ptr, &job) != ROLE_NOBODY;
}

void transport_admit(struct router *router)
{
    struct zap_request request = { 0 };
    zap_receive(router->zap, &request);
    if (!has_known_key(router, &request)) {
        zap_answer(router->zap, &request, "400", "");
        return;
    }
    const uint8_t *key = (const uint8_t *)request.frames[ZAP_CLIENT_KEY].ptr;
    char key_in_hex[2 * KEY_BYTES + 1];
    sodium_bin2hex(key_in_hex, sizeof key_in_hex, key, KEY_BYTES);
    zap_answer(router->zap, &request, "200", key_in_hex);
}

/* The key is looked up for every message, so a revoked one is dead on an open connection too. */
static void identify_sender(struct call *call, zmq_msg_t *frame)
{
    const char *key_in_hex = zmq_msg_gets(frame, "User-Id");
    if (key_in_hex == NULL)
        return;
    uint8_t key[KEY_BYTES];
    size_t len = 0;
    if (sodium_hex2bin(key, sizeof key, key_in_hex, strlen(key_in_hex), NULL, &len, NULL) != 0)
        return;
    if (len == KEY_BYTES)
        call->role = identify(call->router, key, &call->job);
}

/* False if there were none. */
static bool drop_further_frames(void *socket)
{
    bool dropped = false;
    while (has_more_frames(socket)) {
        if (zmq_recv(socket, NULL, 0, 0) < 0)
            break;
        dropped = true;
    }
    return dropped;
}

bool transport_receive(struct router *router)
{
    struct call call = { .router = router, .role = ROLE_NOBODY };
    int peer_len = zmq_recv(router->socket, call.route.peer, sizeof call.route.peer, ZMQ_DONTWAIT);
    if (peer_len < 0)
        return false;
    call.route.peer_len = (size_t)peer_len; /* ZeroMQ's limit is the size of `peer` */

    zmq_msg_t frame;
    zmq_msg_init(&frame);
    if (zmq_msg_recv(&frame, router->socket, 0) >= 0)
        identify_sender(&call, &frame);
    struct slice bytes = { zmq_msg_data(&frame), zmq_msg_size(&frame) };
    if (drop_further_frames(router->socket))
        bytes = slice_of(""); /* a request is one frame, and an empty one is refused */
    if (call.role != ROLE_NOBODY)
        policy_dispatch(&call, bytes);
    zmq_msg_close(&frame);
    arena_free(&call.arena);
    return true;
}

bool transport_send(struct router *router, const struct route *route, const void *message)
{
    if (zmq_send(router->socket, route->peer, route->peer_len, ZMQ_SNDMORE | ZMQ_DONTWAIT) < 0)
        return false;
    struct buf bytes = { 0 };
    codec_encode(message, &bytes);
    int sent = zmq_send(router->socket, bytes.ptr, bytes.len, ZMQ_DONTWAIT);
    buf_free(&bytes);
    return sent >= 0;
}
