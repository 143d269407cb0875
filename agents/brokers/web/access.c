/* Where the web side may go. */
#include <string.h>

#include "agents/brokers/web/web.h"

/* Names that only a home network answers for. Looking one up would tell who lives there. */
static const char *const house_domains[] = { "local", "localhost", "localdomain", "lan",
                                             "home",  "home.arpa", "internal",    "fritz.box" };

static void find_models(struct web *web, struct arena *arena)
{
    const char *const sides[] = { "web", "local" };
    for (size_t side = 0; side < COUNT(sides); side++) {
        struct target *model = &web->models[side];
        struct error ignored; /* no broker uses such a URL either */
        if (!target_parse(model, settings_model_url(&web->settings, sides[side]), arena, &ignored))
            *model = (struct target){ .host = "" };
        for (size_t i = 0; i < web->exception_count && model->address_count == 0; i++)
            if (web->exceptions[i].port == model->port)
                target_resolve(model);
    }
}

bool access_prepare(struct web *web, struct arena *arena, struct error *err)
{
    struct string_list listed = settings_list(&web->settings, "web.allow_private");
    web->exceptions = arena_alloc(arena, (listed.count + 1) * sizeof *web->exceptions);
    for (size_t i = 0; i < listed.count; i++) {
        struct target *exception = &web->exceptions[web->exception_count];
        if (listed.items[i][0] == '\0')
            continue;
        const char *url = arena_printf(arena, "http://%s", listed.items[i]);
        if (!target_parse(exception, url, arena, err))
            return fail_with(err, ERR_SETTINGS,
                             "An entry of web.allow_private is not HOST:PORT. Correct it; an IPv6 "
                             "address goes in square brackets.",
                             "%s", listed.items[i]);
        target_resolve(exception);
        web->exception_count++;
    }
    find_models(web, arena);
    return networks_find(&web->networks, arena, err);
}

static bool is_in_domain(struct slice host, const char *domain)
{
    size_t len = strlen(domain);
    if (host.len < len)
        return false;
    size_t start = host.len - len;
    if (strncasecmp(host.ptr + start, domain, len) != 0)
        return false;
    return start == 0 || host.ptr[start - 1] == '.';
}

static bool is_house_name(const char *host)
{
    struct address literal;
    if (address_parse(&literal, host))
        return false;
    struct slice name = slice_of(host);
    if (slice_ends(name, "."))
        name.len--;
    for (size_t i = 0; i < COUNT(house_domains); i++)
        if (is_in_domain(name, house_domains[i]))
            return true;
    return memchr(name.ptr, '.', name.len) == NULL; /* a bare name, such as "printer" */
}

static bool not_found(const struct target *target, struct error *err)
{
    return fail_with(err, ERR_WEB,
                     "That site's name was not found. Check the address, and that this computer is "
                     "online.",
                     "%s", target->host);
}

static bool admit_exception(const struct web *web, const struct target *exception,
                            struct target *target, struct error *err)
{
    memcpy(target->addresses, exception->addresses, sizeof target->addresses);
    target->address_count = exception->address_count;
    for (size_t i = 0; i < COUNT(web->models); i++) {
        const struct target *model = &web->models[i];
        bool cannot_tell = model->port == target->port && model->address_count == 0;
        if (cannot_tell || target_same_server(model, target, web->networks))
            return fail(err, ERR_POLICY,
                        "Blocked: the web side may never open a model server. Take that address "
                        "out of web.allow_private.");
    }
    if (target->address_count == 0)
        return not_found(target, err);
    return true;
}

bool access_admit(const struct web *web, struct target *target, struct error *err)
{
    for (size_t i = 0; i < web->exception_count; i++)
        if (target_same_name(&web->exceptions[i], target))
            return admit_exception(web, &web->exceptions[i], target, err);
    if (!is_house_name(target->host)) {
        if (!target_resolve(target))
            return not_found(target, err);
        if (target_within(target, web->networks, REACH_PUBLIC, REACH_PUBLIC))
            return true;
    }
    const char *before = "";
    const char *after = "";
    if (strchr(target->host, ':') != NULL) { /* IPv6, written as the setting wants it */
        before = "[";
        after = "]";
    }
    return fail_with(err, ERR_POLICY,
                     "Blocked: that address is on this computer or a private network. If it is a "
                     "service of yours, such as SearXNG, add it to web.allow_private.",
                     "%s%s%s:%u", before, target->host, after, target->port);
}
