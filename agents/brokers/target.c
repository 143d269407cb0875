/* Parses a URL with libcurl, which will also send to it, so the two cannot read it differently.
 * Its host is looked up once, and all later checks are made on those addresses. */
#include "agents/brokers/target.h"

#include <curl/curl.h>
#include <locale.h>
#include <netdb.h>
#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"

/* Gives "" for a part that the URL lacks. A missing port is the scheme's usual one. */
static char *part_of(CURLU *url, CURLUPart part, struct arena *arena)
{
    unsigned flags = 0;
    if (part == CURLUPART_PORT)
        flags = CURLU_DEFAULT_PORT;
    char *text = NULL;
    if (curl_url_get(url, part, &text, flags) != CURLUE_OK)
        return arena_strdup(arena, "");
    char *copy = arena_strdup(arena, text);
    curl_free(text);
    return copy;
}

static bool not_an_address(struct error *err)
{
    return fail(err, ERR_POLICY, "That is not an http:// or https:// address. Check it.");
}

static bool read_parts(struct target *out, CURLU *url, struct arena *arena, struct error *err)
{
    const char *scheme = part_of(url, CURLUPART_SCHEME, arena);
    if (strcmp(scheme, "http") != 0 && strcmp(scheme, "https") != 0)
        return fail(err, ERR_POLICY, "Only addresses that start with http:// or https:// work.");
    const char *user = part_of(url, CURLUPART_USER, arena);
    const char *password = part_of(url, CURLUPART_PASSWORD, arena);
    if (user[0] != '\0' || password[0] != '\0')
        return fail(err, ERR_POLICY, "An address may not hold a user name or a password.");

    /* An IPv6 address loses its brackets. */
    char *host = part_of(url, CURLUPART_HOST, arena);
    host[strcspn(host, "]")] = '\0';
    if (host[0] == '[')
        host++;

    curl_url_set(url, CURLUPART_FRAGMENT, NULL, 0);
    const char *port = part_of(url, CURLUPART_PORT, arena);
    *out = (struct target){
        .url = part_of(url, CURLUPART_URL, arena),
        .host = host,
        .path = part_of(url, CURLUPART_PATH, arena),
        .port = (uint16_t)strtoul(port, NULL, 10),
    };
    if (out->port == 0 || !utf8_valid(slice_of(out->url)))
        return not_an_address(err);
    return true;
}

bool target_parse(struct target *out, const char *untrusted_url, struct arena *arena,
                  struct error *err)
{
    if (strlen(untrusted_url) > URL_MAX)
        return fail(err, ERR_LIMIT, "That address is longer than 8,192 bytes. Use a shorter one.");
    CURLU *url = curl_url();
    if (url == NULL)
        out_of_memory();
    unsigned flags =
        CURLU_DEFAULT_SCHEME | CURLU_NON_SUPPORT_SCHEME | CURLU_ALLOW_SPACE | CURLU_URLENCODE;
    bool ok;
    if (curl_url_set(url, CURLUPART_URL, untrusted_url, flags) == CURLUE_OK)
        ok = read_parts(out, url, arena, err);
    else
        ok = not_an_address(err);
    curl_url_cleanup(url);
    return ok;
}

bool target_resolve(struct target *target)
{
    struct addrinfo hints = { .ai_socktype = SOCK_STREAM };
    struct addrinfo *found;
    struct slice host = slice_of(target->host);
    bool is_ascii = utf8_count(host) == host.len;
    if (!is_ascii) {
        setlocale(LC_CTYPE, "C.UTF-8"); /* glibc and libcurl read such a name in the locale */
        hints.ai_flags = AI_IDN;
    }
    target->address_count = 0;
    if (getaddrinfo(target->host, NULL, &hints, &found) != 0)
        return false;
    for (struct addrinfo *at = found; at != NULL; at = at->ai_next) {
        if (target->address_count == ADDRESSES_MAX)
            break;
        if (address_from_socket(&target->addresses[target->address_count], at->ai_addr))
            target->address_count++;
    }
    freeaddrinfo(found);
    return target->address_count > 0;
}

bool target_within(const struct target *target, struct networks networks, enum reach nearest,
                   enum reach farthest)
{
    for (size_t i = 0; i < target->address_count; i++) {
        enum reach reach = address_reach(target->addresses[i], networks);
        if (reach < nearest || reach > farthest)
            return false;
    }
    return true;
}

bool target_same_name(const struct target *a, const struct target *b)
{
    return a->port == b->port && strcasecmp(a->host, b->host) == 0;
}

static bool same_machine(struct address a, struct address b, struct networks networks)
{
    if (address_equal(a, b))
        return true;
    return address_reach(a, networks) == REACH_MACHINE &&
           address_reach(b, networks) == REACH_MACHINE;
}

bool target_same_server(const struct target *a, const struct target *b, struct networks networks)
{
    if (a->port != b->port)
        return false;
    for (size_t i = 0; i < a->address_count; i++)
        for (size_t j = 0; j < b->address_count; j++)
            if (same_machine(a->addresses[i], b->addresses[j], networks))
                return true;
    return target_same_name(a, b);
}
