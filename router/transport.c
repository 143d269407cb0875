#include "router/transport.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <zmq.h>

#include "base/files.h"
#include "ipc/link.h"
#include "router/jobs.h"

static bool set_number(void *socket, int option, int value)
{
    return zmq_setsockopt(socket, option, &value, sizeof value) == 0;
}

static bool configure(void *socket, const uint8_t secret_key[static KEY_BYTES])
{
    int64_t largest = WIRE_MAX;
    return set_number(socket, ZMQ_CURVE_SERVER, 1) &&
           zmq_setsockopt(socket, ZMQ_CURVE_SECRETKEY, secret_key, KEY_BYTES) == 0 &&
           zmq_setsockopt(socket, ZMQ_ZAP_DOMAIN, "airlock", strlen("airlock")) == 0 &&
           zmq_setsockopt(socket, ZMQ_MAXMSGSIZE, &largest, sizeof largest) == 0 &&
           set_number(socket, ZMQ_ROUTER_MANDATORY, 1) && set_number(socket, ZMQ_LINGER, 200) &&
           set_number(socket, ZMQ_SNDHWM, 0); /* a turn has a size limit; never wait for a reader */
}

bool transport_open(struct router *router, struct error *err)
{
    uint8_t secret_key[KEY_BYTES];
    if (!socket_path_open(&router->socket_path, path_in(PLACE_STATE, ROUTER_SOCKET_FOLDER),
                          ROUTER_SOCKET_NAME, err) ||
        !key_load("router/connect", secret_key, err))
        return false;
    char address[sizeof router->socket_path.text + 8];
    snprintf(address, sizeof address, "ipc://%s", router->socket_path.text);
    router->context = zmq_ctx_new();
    zmq_ctx_set(router->context, ZMQ_MAX_SOCKETS, 4);
    router->zap = zmq_socket(router->context, ZMQ_REP);
    router->socket = zmq_socket(router->context, ZMQ_ROUTER);
    /* The handler comes first: without one, CURVE admits any key. */
    bool ok = zmq_bind(router->zap, "inproc://zeromq.zap.01") == 0 &&
              configure(router->socket, secret_key) && zmq_bind(router->socket, address) == 0;
    sodium_memzero(secret_key, sizeof secret_key);
    return ok || fail_with(err, ERR_STORE,
                           "The router cannot listen. Check that Airlock's state folder is "
                           "writable, and that the disk is not full.",
                           "%s", zmq_strerror(errno));
}

void transport_close(struct router *router)
{
    zmq_close(router->socket);
    zmq_close(router->zap);
    zmq_ctx_term(router->context);
    fd_close(&router->socket_path.folder_fd);
}

static enum role identify(struct router *router, const uint8_t key[static KEY_BYTES],
                          struct job **job)
{
    if (sodium_memcmp(key, router->person_connect_key, KEY_BYTES) == 0)
        return ROLE_PERSON;
    *job = job_with_key(router, key);
    return *job ? job_role(*job) : ROLE_NOBODY;
}

static bool has_more(void *socket)
{
    int more = 0;
    size_t size = sizeof more;
    return zmq_getsockopt(socket, ZMQ_RCVMORE, &more, &size) == 0 && more;
}

void transport_admit(struct router *router)
{
    enum { REQUEST_ID = 1, MECHANISM = 5, CLIENT_KEY = 6, FRAMES };
    char bytes[FRAMES][256];
    struct slice frames[FRAMES] = { 0 };
    for (size_t i = 0; i < FRAMES && (i == 0 || has_more(router->zap)); i++) {
        int len = zmq_recv(router->zap, bytes[i], sizeof bytes[i], 0);
        frames[i] = (struct slice){ bytes[i], len > 0 && len <= 256 ? (size_t)len : 0 };
    }
    const uint8_t *key = (const uint8_t *)frames[CLIENT_KEY].ptr;
    struct job *job;
    char user[2 * KEY_BYTES + 1] = "";
    bool known = slice_equal(frames[MECHANISM], slice_of("CURVE")) &&
                 frames[CLIENT_KEY].len == KEY_BYTES && identify(router, key, &job) != ROLE_NOBODY;
    if (known)
        sodium_bin2hex(user, sizeof user, key, KEY_BYTES);
    struct slice answer[] = { slice_of("1.0"), frames[REQUEST_ID], slice_of(known ? "200" : "400"),
                              slice_of(""),    slice_of(user),     slice_of("") };
    for (size_t i = 0; i < COUNT(answer); i++)
        zmq_send(router->zap, answer[i].ptr, answer[i].len,
                 i + 1 < COUNT(answer) ? ZMQ_SNDMORE : 0);
}

/* The key is looked up for every message, so a revoked one is dead on an open connection too. */
static void identify_sender(struct call *call, zmq_msg_t *frame)
{
    uint8_t key[KEY_BYTES];
    size_t len = 0;
    const char *user = zmq_msg_gets(frame, "User-Id");
    if (user != NULL &&
        sodium_hex2bin(key, sizeof key, user, strlen(user), NULL, &len, NULL) == 0 &&
        len == KEY_BYTES)
        call->role = identify(call->router, key, &call->job);
}

bool transport_receive(struct router *router)
{
    struct call call = { .router = router };
    int peer_len = zmq_recv(router->socket, call.route.peer, sizeof call.route.peer, ZMQ_DONTWAIT);
    if (peer_len < 0)
        return false;
    call.route.peer_len = (size_t)peer_len; /* ZeroMQ's limit is the size of `peer` */
    zmq_msg_t frame;
    zmq_msg_init(&frame);
    if (zmq_msg_recv(&frame, router->socket, 0) >= 0)
        identify_sender(&call, &frame);
    struct slice bytes = { zmq_msg_data(&frame), zmq_msg_size(&frame) };
    while (has_more(router->socket) && zmq_recv(router->socket, NULL, 0, 0) >= 0)
        bytes = slice_of(""); /* a request is one frame, and an empty one is refused */
    if (call.role != ROLE_NOBODY)
        policy_dispatch(&call, bytes);
    zmq_msg_close(&frame);
    arena_free(&call.arena);
    return true;
}

bool transport_send(struct router *router, const struct route *route, const void *message)
{
    struct buf bytes = { 0 };
    codec_encode(message, &bytes);
    bool ok =
        zmq_send(router->socket, route->peer, route->peer_len, ZMQ_SNDMORE | ZMQ_DONTWAIT) >= 0 &&
        zmq_send(router->socket, bytes.ptr, bytes.len, ZMQ_DONTWAIT) >= 0;
    buf_free(&bytes);
    return ok;
}
