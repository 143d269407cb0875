/* An http or https URL, and the addresses that its host had when it was looked up, once. */
#ifndef BROKERS_TARGET_H
#define BROKERS_TARGET_H

#include "agents/brokers/address.h"

enum { URL_MAX = 8192, ADDRESSES_MAX = 16 };

struct target {
    const char *url;  /* rebuilt, without its fragment */
    const char *host; /* without brackets */
    const char *path;
    uint16_t port;
    struct address addresses[ADDRESSES_MAX];
    size_t address_count;
};

/* Looks nothing up. Refuses other schemes, and a user name or password. */
MUST_CHECK bool target_parse(struct target *out, const char *untrusted_url, struct arena *arena,
                             struct error *err);
/* False if the host has no address. */
bool target_resolve(struct target *target);
/* Whether every address has a reach from `nearest` to `farthest`. */
bool target_within(const struct target *target, struct networks networks, enum reach nearest,
                   enum reach farthest);
/* The same port, and the same host as written. */
bool target_same_name(const struct target *a, const struct target *b);
/* The same port, and a name or an address in common; this machine's addresses count as one. */
bool target_same_server(const struct target *a, const struct target *b, struct networks networks);

#endif
