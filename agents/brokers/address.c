/* Sorts IP addresses into this machine, the house, the public internet, and those that nobody
 * should contact. A table decides first, and the machine's own networks can only narrow that. */
#include "agents/brokers/address.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <string.h>

enum { V4_AT = 12, V4_PREFIX = 96, V6_LINK_PREFIX = 64 };

struct range {
    struct address first;
    unsigned prefix;
    enum reach reach;
};

/* clang-format off */
#define V4(a, b, c, prefix) { { [10] = 0xff, 0xff, a, b, c } }, V4_PREFIX + (prefix)
#define V6(a, b, prefix) { { (a) >> 8, (a) & 0xff, (b) >> 8, (b) & 0xff } }, prefix

/* The first row that fits decides. */
static const struct range ranges[] = {
    { V4(0, 0, 0, 32),        REACH_MACHINE }, /* connecting to it reaches loopback */
    { V4(127, 0, 0, 8),       REACH_MACHINE },
    { V4(10, 0, 0, 8),        REACH_HOUSE },
    { V4(100, 64, 0, 10),     REACH_HOUSE },   /* carrier NAT, and mesh VPNs */
    { V4(169, 254, 0, 16),    REACH_HOUSE },   /* link-local */
    { V4(172, 16, 0, 12),     REACH_HOUSE },
    { V4(192, 168, 0, 16),    REACH_HOUSE },
    { V4(0, 0, 0, 8),         REACH_NOBODY },
    { V4(192, 0, 0, 24),      REACH_NOBODY },  /* protocol assignments */
    { V4(192, 0, 2, 24),      REACH_NOBODY },  /* documentation */
    { V4(192, 88, 99, 24),    REACH_NOBODY },  /* 6to4 relays */
    { V4(198, 18, 0, 15),     REACH_NOBODY },  /* benchmarks */
    { V4(198, 51, 100, 24),   REACH_NOBODY },  /* documentation */
    { V4(203, 0, 113, 24),    REACH_NOBODY },  /* documentation */
    { V4(224, 0, 0, 3),       REACH_NOBODY },  /* multicast, reserved and broadcast */
    { V4(0, 0, 0, 0),         REACH_PUBLIC },
    { V6(0, 0, 127),          REACH_MACHINE }, /* :: and ::1 */
    { V6(0xfc00, 0, 7),       REACH_HOUSE },   /* unique local */
    { V6(0xfe80, 0, 9),       REACH_HOUSE },   /* link-local and site-local */
    { V6(0x2001, 0, 23),      REACH_NOBODY },  /* Teredo and other protocol assignments */
    { V6(0x2001, 0xdb8, 32),  REACH_NOBODY },  /* documentation */
    { V6(0x2002, 0, 16),      REACH_NOBODY },  /* 6to4 */
    { V6(0x3fff, 0, 20),      REACH_NOBODY },  /* documentation */
    { V6(0x2000, 0, 3),       REACH_PUBLIC },
    { V6(0, 0, 0),            REACH_NOBODY },
};
/* clang-format on */

static const struct address mapped = { { [10] = 0xff, 0xff } };
static const struct address nat64 = { { 0, 0x64, 0xff, 0x9b } };

static bool share_prefix(struct address a, struct address b, unsigned bits)
{
    unsigned whole_bytes = bits / 8;
    unsigned more_bits = bits % 8;
    if (memcmp(a.bytes, b.bytes, whole_bytes) != 0)
        return false;
    if (more_bits == 0)
        return true;
    unsigned differing = a.bytes[whole_bytes] ^ b.bytes[whole_bytes];
    return differing >> (8 - more_bits) == 0;
}

static bool is_v4(struct address address)
{
    return share_prefix(address, mapped, V4_PREFIX);
}

static struct address from_v4(const void *four_bytes)
{
    struct address address = mapped;
    memcpy(address.bytes + V4_AT, four_bytes, 4);
    return address;
}

bool address_equal(struct address a, struct address b)
{
    return share_prefix(a, b, 128);
}

static bool is_on_link(struct address address, struct network network)
{
    if (is_v4(address) != is_v4(network.own))
        return false;
    unsigned prefix = network.prefix;
    /* DHCPv6 hands out a /128, though the link is still a /64. */
    if (!is_v4(network.own) && prefix > V6_LINK_PREFIX)
        prefix = V6_LINK_PREFIX;
    return share_prefix(address, network.own, prefix);
}

static enum reach listed_reach(struct address address)
{
    const struct range *range = ranges;
    while (!share_prefix(address, range->first, range->prefix))
        range++; /* the last row fits every address */
    return range->reach;
}

enum reach address_reach(struct address address, struct networks networks)
{
    /* A NAT64 gateway passes this on to the IPv4 address inside it, which must be public too. */
    if (share_prefix(address, nat64, V4_PREFIX)) {
        struct address inner = from_v4(address.bytes + V4_AT);
        if (address_reach(inner, networks) == REACH_PUBLIC)
            return REACH_PUBLIC;
        return REACH_NOBODY;
    }
    enum reach reach = listed_reach(address);
    for (size_t i = 0; i < networks.count; i++) {
        if (address_equal(address, networks.items[i].own))
            return REACH_MACHINE;
        /* A house has public IPv6 addresses. Public IPv4 neighbours are a provider's customers. */
        if (reach == REACH_PUBLIC && is_on_link(address, networks.items[i]))
            reach = is_v4(address) ? REACH_NOBODY : REACH_HOUSE;
    }
    return reach;
}

bool address_parse(struct address *out, const char *text)
{
    *out = mapped;
    if (inet_pton(AF_INET, text, out->bytes + V4_AT) == 1)
        return true;
    return inet_pton(AF_INET6, text, out->bytes) == 1;
}

bool address_from_socket(struct address *out, const struct sockaddr *socket_address)
{
    if (socket_address == NULL)
        return false;
    if (socket_address->sa_family == AF_INET) {
        const struct sockaddr_in *v4 = (const struct sockaddr_in *)socket_address;
        *out = from_v4(&v4->sin_addr);
        return true;
    }
    if (socket_address->sa_family == AF_INET6) {
        const struct sockaddr_in6 *v6 = (const struct sockaddr_in6 *)socket_address;
        memcpy(out->bytes, &v6->sin6_addr, sizeof out->bytes);
        return true;
    }
    return false;
}

socklen_t address_to_socket(struct address address, uint16_t port, struct sockaddr_storage *out)
{
    if (is_v4(address)) {
        struct sockaddr_in v4 = { .sin_family = AF_INET, .sin_port = htons(port) };
        memcpy(&v4.sin_addr, address.bytes + V4_AT, sizeof v4.sin_addr);
        memcpy(out, &v4, sizeof v4);
        return sizeof v4;
    }
    struct sockaddr_in6 v6 = { .sin6_family = AF_INET6, .sin6_port = htons(port) };
    memcpy(&v6.sin6_addr, address.bytes, sizeof v6.sin6_addr);
    memcpy(out, &v6, sizeof v6);
    return sizeof v6;
}

void address_print(struct address address, struct buf *out)
{
    char text[INET6_ADDRSTRLEN];
    if (is_v4(address))
        buf_puts(out, inet_ntop(AF_INET, address.bytes + V4_AT, text, sizeof text));
    else
        buf_printf(out, "[%s]", inet_ntop(AF_INET6, address.bytes, text, sizeof text));
}

static unsigned prefix_of(struct address mask, bool v4)
{
    unsigned bits = v4 ? V4_PREFIX : 0;
    for (size_t i = bits / 8; i < sizeof mask.bytes; i++)
        bits += (unsigned)__builtin_popcount(mask.bytes[i]);
    return bits;
}

bool networks_find(struct networks *out, struct arena *arena, struct error *err)
{
    struct ifaddrs *all;
    if (getifaddrs(&all) != 0)
        return fail_errno(err, ERR_WALL,
                          "Airlock cannot tell which addresses are in the house, so it contacted "
                          "none. Run it where netlink sockets are allowed.",
                          "getifaddrs");
    *out = (struct networks){ 0 };
    for (const struct ifaddrs *at = all; at != NULL; at = at->ifa_next) {
        struct address own, mask;
        if (!address_from_socket(&own, at->ifa_addr))
            continue;
        if (!address_from_socket(&mask, at->ifa_netmask))
            continue;
        out->items = arena_grow(arena, out->items, out->count, sizeof *out->items);
        out->items[out->count++] = (struct network){ own, prefix_of(mask, is_v4(own)) };
    }
    freeifaddrs(all);
    return true;
}
