/* Whose an IP address is. These rules do no I/O, but for networks_find(). */
#ifndef BROKERS_ADDRESS_H
#define BROKERS_ADDRESS_H

#include <sys/socket.h>

#include "base/arena.h"
#include "base/error.h"

/* IPv4 is held in its mapped form, ::ffff:a.b.c.d, so each address has one spelling. */
struct address {
    uint8_t bytes[16];
};

/* One of this machine's addresses, and how many of its 128 bits its neighbours share. */
struct network {
    struct address own;
    unsigned prefix;
};

struct networks {
    struct network *items;
    size_t count;
};

/* The local side's model may be at the first two; the web side may reach only the last. */
enum reach { REACH_MACHINE, REACH_HOUSE, REACH_NOBODY, REACH_PUBLIC };

enum reach address_reach(struct address address, struct networks networks);
bool address_equal(struct address a, struct address b);
MUST_CHECK bool address_parse(struct address *out, const char *text);
MUST_CHECK bool address_from_socket(struct address *out, const struct sockaddr *socket_address);
/* Gives the size of what it wrote. */
socklen_t address_to_socket(struct address address, uint16_t port, struct sockaddr_storage *out);
/* Appends the form that a URL uses. */
void address_print(struct address address, struct buf *out);

MUST_CHECK bool networks_find(struct networks *out, struct arena *arena, struct error *err);

#endif
