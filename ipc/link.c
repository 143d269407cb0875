/* The client's end of the router's socket. ZeroMQ hides connections from its user, so a second
 * socket, the monitor, tells us when the router has accepted our key and when it has gone. */
#include "ipc/link.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/files.h"

#define MONITOR_ADDRESS "inproc://monitor"

static bool link_failed(struct error *err)
{
    return fail_with(err, ERR_SERVICE, "The router could not be reached. Try: airlock up", "%s",
                     zmq.strerror(errno));
}

static bool set_keys(void *socket, const uint8_t secret_key[static KEY_BYTES],
                     const uint8_t router_key[static KEY_BYTES])
{
    uint8_t public_key[KEY_BYTES];
    if (crypto_scalarmult_base(public_key, secret_key) != 0)
        return false;
    if (zmq.setsockopt(socket, ZMQ_CURVE_SERVERKEY, router_key, KEY_BYTES) != 0)
        return false;
    if (zmq.setsockopt(socket, ZMQ_CURVE_PUBLICKEY, public_key, KEY_BYTES) != 0)
        return false;
    return zmq.setsockopt(socket, ZMQ_CURVE_SECRETKEY, secret_key, KEY_BYTES) == 0;
}

/* Sets errno on failure. */
static bool make_sockets(struct link *link)
{
    link->context = zmq.ctx_new();
    zmq.ctx_set(link->context, ZMQ_MAX_SOCKETS, 8);
    link->socket = zmq.socket(link->context, ZMQ_DEALER);
    link->monitor = zmq.socket(link->context, ZMQ_PAIR);
    if (link->socket == NULL || link->monitor == NULL)
        return false;
    /* The monitor is connected first, or it could miss the handshake. */
    int events = ZMQ_EVENT_HANDSHAKE_SUCCEEDED | ZMQ_EVENT_DISCONNECTED;
    if (zmq.socket_monitor(link->socket, MONITOR_ADDRESS, events) != 0)
        return false;
    return zmq.connect(link->monitor, MONITOR_ADDRESS) == 0;
}

bool link_prepare(struct link *link, struct error *err)
{
    *link = (struct link){ .path.folder_fd = -1 };
    if (!zeromq_load(err))
        return false;
    if (make_sockets(link))
        return true;
    link_failed(err);
    link_close(link, 0);
    return false;
}

bool link_connect(struct link *link, const uint8_t secret_key[static KEY_BYTES], struct error *err)
{
    uint8_t router_key[KEY_BYTES];
    if (!key_load("public/router-connect", router_key, err))
        return false;
    const char *folder = path_in(PLACE_STATE, ROUTER_SOCKET_FOLDER);
    if (!socket_path_open(&link->path, folder, ROUTER_SOCKET_NAME, err))
        return false;
    char address[sizeof link->path.text + 8];
    snprintf(address, sizeof address, "ipc://%s", link->path.text);
    if (!set_keys(link->socket, secret_key, router_key))
        return link_failed(err);
    if (zmq.connect(link->socket, address) != 0)
        return link_failed(err);
    return true;
}

bool link_open(struct link *link, const uint8_t secret_key[static KEY_BYTES], struct error *err)
{
    if (!link_prepare(link, err))
        return false;
    if (link_connect(link, secret_key, err))
        return true;
    link_close(link, 0);
    return false;
}

bool link_is_up(struct link *link, int ms)
{
    zmq_pollitem_t item = { .socket = link->monitor, .events = ZMQ_POLLIN };
    while (zmq.poll(&item, 1, ms) == 1) {
        uint16_t event = 0; /* the first two bytes of the first of two frames */
        zmq.recv(link->monitor, &event, sizeof event, 0);
        zmq.recv(link->monitor, NULL, 0, 0);
        link->up = event == ZMQ_EVENT_HANDSHAKE_SUCCEEDED;
        if (!link->up)
            break; /* the caller must see the loss, even if a new router has answered since */
        ms = 0;    /* only the first event is waited for */
    }
    return link->up;
}

static bool send_frame(void *socket, struct slice bytes, struct error *err)
{
    if (bytes.len > WIRE_MAX) {
        errno = EMSGSIZE;
        return link_failed(err);
    }
    while (zmq.send(socket, bytes.ptr, bytes.len, 0) < 0)
        if (errno != EINTR)
            return link_failed(err);
    return true;
}

bool link_send(struct link *link, Pb__Request *request, struct error *err)
{
    struct buf bytes = { 0 };
    request->version = WIRE_VERSION;
    codec_encode(request, &bytes);
    bool ok = send_frame(link->socket, buf_slice(&bytes), err);
    buf_free(&bytes);
    return ok;
}

void *link_receive(struct link *link, const ProtobufCMessageDescriptor *type, struct arena *arena,
                   struct error *err)
{
    zmq_msg_t frame;
    zmq.msg_init(&frame);
    void *message = NULL;
    if (zmq.msg_recv(&frame, link->socket, 0) < 0) {
        link_failed(err);
    } else {
        struct slice bytes = { zmq.msg_data(&frame), zmq.msg_size(&frame) };
        message = codec_decode(type, bytes, arena, err);
    }
    zmq.msg_close(&frame);
    return message;
}

void link_close(struct link *link, int linger_ms)
{
    if (link->socket != NULL) {
        zmq.socket_monitor(link->socket, NULL, 0);
        zmq.setsockopt(link->socket, ZMQ_LINGER, &linger_ms, sizeof linger_ms);
        zmq.close(link->socket);
    }
    if (link->monitor != NULL)
        zmq.close(link->monitor);
    if (link->context != NULL)
        while (zmq.ctx_term(link->context) != 0 && errno == EINTR)
            continue;
    fd_close(&link->path.folder_fd);
    *link = (struct link){ .path.folder_fd = -1 };
}
