#include "ipc/link.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <zmq.h>

#include "base/files.h"

#define MONITOR_ADDRESS "inproc://monitor"

static bool link_failed(struct error *err)
{
    return fail_with(err, ERR_SERVICE, "The router could not be reached. Try: airlock up", "%s",
                     zmq_strerror(errno));
}

static bool set_keys(void *socket, const uint8_t secret_key[static KEY_BYTES],
                     const uint8_t router_key[static KEY_BYTES])
{
    uint8_t public_key[KEY_BYTES];
    return crypto_scalarmult_base(public_key, secret_key) == 0 &&
           zmq_setsockopt(socket, ZMQ_CURVE_SERVERKEY, router_key, KEY_BYTES) == 0 &&
           zmq_setsockopt(socket, ZMQ_CURVE_PUBLICKEY, public_key, KEY_BYTES) == 0 &&
           zmq_setsockopt(socket, ZMQ_CURVE_SECRETKEY, secret_key, KEY_BYTES) == 0;
}

bool link_open(struct link *link, const uint8_t secret_key[static KEY_BYTES], struct error *err)
{
    uint8_t router_key[KEY_BYTES];
    *link = (struct link){ .path.folder_fd = -1 };
    if (!key_load("public/router-connect", router_key, err) ||
        !socket_path_open(&link->path, path_in(PLACE_STATE, ROUTER_SOCKET_FOLDER),
                          ROUTER_SOCKET_NAME, err))
        return false;
    char address[sizeof link->path.text + 8];
    snprintf(address, sizeof address, "ipc://%s", link->path.text);
    link->context = zmq_ctx_new();
    zmq_ctx_set(link->context, ZMQ_MAX_SOCKETS, 8);
    link->socket = zmq_socket(link->context, ZMQ_DEALER);
    link->monitor = zmq_socket(link->context, ZMQ_PAIR);
    int events = ZMQ_EVENT_HANDSHAKE_SUCCEEDED | ZMQ_EVENT_DISCONNECTED;
    bool ok = link->socket && link->monitor && set_keys(link->socket, secret_key, router_key) &&
              zmq_socket_monitor(link->socket, MONITOR_ADDRESS, events) == 0 &&
              zmq_connect(link->monitor, MONITOR_ADDRESS) == 0 &&
              zmq_connect(link->socket, address) == 0;
    if (!ok) {
        link_failed(err);
        link_close(link, 0);
    }
    return ok;
}

bool link_is_up(struct link *link, int ms)
{
    zmq_pollitem_t item = { .socket = link->monitor, .events = ZMQ_POLLIN };
    for (; zmq_poll(&item, 1, ms) == 1; ms = 0) {
        uint16_t event = 0; /* the first two bytes of the first of two frames */
        zmq_recv(link->monitor, &event, sizeof event, 0);
        zmq_recv(link->monitor, NULL, 0, 0);
        link->up = event == ZMQ_EVENT_HANDSHAKE_SUCCEEDED;
        if (!link->up)
            break; /* the caller must see the loss, even if a new router has answered since */
    }
    return link->up;
}

bool link_send(struct link *link, Pb__Request *request, struct error *err)
{
    struct buf bytes = { 0 };
    request->version = WIRE_VERSION;
    codec_encode(request, &bytes);
    int sent = -1;
    errno = EMSGSIZE;
    while (bytes.len <= WIRE_MAX && (sent = zmq_send(link->socket, bytes.ptr, bytes.len, 0)) < 0 &&
           errno == EINTR)
        continue;
    bool ok = sent >= 0 || link_failed(err);
    buf_free(&bytes);
    return ok;
}

void *link_receive(struct link *link, const ProtobufCMessageDescriptor *type, struct arena *arena,
                   struct error *err)
{
    zmq_msg_t frame;
    zmq_msg_init(&frame);
    void *message = NULL;
    if (zmq_msg_recv(&frame, link->socket, 0) < 0)
        link_failed(err);
    else
        message = codec_decode(type, (struct slice){ zmq_msg_data(&frame), zmq_msg_size(&frame) },
                               arena, err);
    zmq_msg_close(&frame);
    return message;
}

void link_close(struct link *link, int linger_ms)
{
    if (link->socket != NULL) {
        zmq_socket_monitor(link->socket, NULL, 0);
        zmq_setsockopt(link->socket, ZMQ_LINGER, &linger_ms, sizeof linger_ms);
        zmq_close(link->socket);
    }
    if (link->monitor != NULL)
        zmq_close(link->monitor);
    while (link->context != NULL && zmq_ctx_term(link->context) != 0 && errno == EINTR)
        continue;
    fd_close(&link->path.folder_fd);
    *link = (struct link){ .path.folder_fd = -1 };
}
