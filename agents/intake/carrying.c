#include "agents/intake/carrying.h"

#include <errno.h>
#include <sys/socket.h>

#include "base/files.h"

static bool is_empty(const struct held_bytes *held)
{
    return held->start == held->end;
}

void carrying_begin(struct carrying *self, int one, int other)
{
    self->sockets[0] = one;
    self->sockets[1] = other;
    for (size_t i = 0; i < 2; i++) {
        self->from[i].start = 0;
        self->from[i].end = 0;
    }
}

void carrying_end(struct carrying *self)
{
    fd_close(&self->sockets[0]);
    fd_close(&self->sockets[1]);
}

bool carrying_goes_on(const struct carrying *self)
{
    return self->sockets[0] >= 0;
}

void carrying_prepare(const struct carrying *self, struct pollfd items[static 2])
{
    for (size_t i = 0; i < 2; i++) {
        items[i] = (struct pollfd){ .fd = self->sockets[i] };
        if (is_empty(&self->from[i]))
            items[i].events |= POLLIN;
        if (!is_empty(&self->from[1 - i]))
            items[i].events |= POLLOUT;
        if (items[i].events == 0) /* or its hanging up would wake us again and again */
            items[i].fd = -1;
    }
}

/* False once `source` has ended. */
static bool carry(struct held_bytes *held, int source, int sink)
{
    if (is_empty(held)) {
        ssize_t got = recv(source, held->bytes, sizeof held->bytes, MSG_DONTWAIT);
        if (got < 0)
            return errno == EAGAIN;
        if (got == 0)
            return false;
        held->start = 0;
        held->end = (size_t)got;
    }
    size_t count = held->end - held->start;
    ssize_t sent = send(sink, held->bytes + held->start, count, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent >= 0)
        held->start += (size_t)sent;
    else if (errno != EAGAIN) /* the sink has gone, but its last words may still wait to be read */
        held->start = held->end;
    return true;
}

void carrying_step(struct carrying *self)
{
    for (size_t i = 0; i < 2 && carrying_goes_on(self); i++)
        if (!carry(&self->from[i], self->sockets[i], self->sockets[1 - i]))
            carrying_end(self);
}
