#include "router/links.h"

#include <string.h>

#include "airlock/alphabet/alphabet.h"
#include "router/approvals.h"
#include "router/audit.h"
#include "router/messages.h"
#include "router/settings_log.h"

enum { LINKS_MAX = 1024, URL_BYTES = 2000 };

/* Gives the length of the address at the start of `text`. It ends where prose or Markdown would end
 * it: at a space, a quote, or a bracket that it did not open. */
static size_t address_length(const char *text)
{
    size_t len = 0;
    size_t open_brackets = 0;
    for (; (unsigned char)text[len] > ' ' && strchr("\"<>[]`|", text[len]) == NULL; len++) {
        if (text[len] == '(')
            open_brackets++;
        else if (text[len] == ')' && open_brackets == 0)
            break;
        else if (text[len] == ')')
            open_brackets--;
    }
    while (len > 0 && strchr(".,;:!?*'", text[len - 1]) != NULL)
        len--;
    return len;
}

static bool is_listed(const Pb__Links *links, struct slice url)
{
    for (size_t i = 0; i < links->n_urls; i++)
        if (strncmp(links->urls[i], url.ptr, url.len) == 0 && links->urls[i][url.len] == '\0')
            return true;
    return false;
}

static bool may_be_listed(struct slice url)
{
    struct error ignored;
    if (!slice_starts(url, "http://") && !slice_starts(url, "https://"))
        return false;
    return url.len <= URL_BYTES && alphabet_check(url, &ignored);
}

static void add_links_in(Pb__Links *links, const char *untrusted_text, struct arena *arena)
{
    const char *at = strstr(untrusted_text, "http");
    while (at != NULL && links->n_urls < LINKS_MAX) {
        struct slice url = { at, address_length(at) };
        if (may_be_listed(url) && !is_listed(links, url))
            ARENA_PUSH(arena, links->urls, links->n_urls, arena_text(arena, url));
        at = strstr(at + url.len, "http");
    }
}

static void add_links_of(Pb__Links *links, struct store *store, sqlite3_stmt *rows,
                         struct arena *arena)
{
    size_t full = arena->used + PAGE_BYTES;
    while (arena->used < full && store_next(store, rows))
        add_links_in(links, column_text(rows, 0, arena), arena);
}

static Pb__Links *links_of(struct store *store, const char *conversation, struct arena *arena)
{
    Pb__Links *links = codec_new(&pb__links__descriptor, arena);
    sqlite3_stmt *messages = store_query(
        store, "SELECT text FROM messages WHERE conversation = ? AND side = 'web' ORDER BY id DESC",
        TEXT(conversation));
    add_links_of(links, store, messages, arena);
    sqlite3_stmt *pages =
        store_query(store, "SELECT url FROM pages WHERE conversation = ? ORDER BY rowid DESC",
                    TEXT(conversation));
    add_links_of(links, store, pages, arena);
    while (((size_t)1 << links->bits) < links->n_urls) /* log2, rounded up */
        links->bits++;
    return links;
}

bool link_price(struct store *store, const char *conversation, const char *url, uint32_t *bits,
                struct arena *arena, struct error *err)
{
    const Pb__Links *links = links_of(store, conversation, arena);
    *bits = links->bits;
    if (!is_listed(links, slice_of(url)))
        return fail(err, ERR_POLICY,
                    "The web side did not give that address, so it cannot be released whole. See "
                    "those that it gave with: airlock link ID");
    return true;
}

bool links_list(struct call *call, struct error *err)
{
    const char *conversation = call->request->list_links->id;
    if (conversation_find(call->router, conversation, &call->arena, err) == NULL)
        return false;
    Pb__Links *links = links_of(call->router->store, conversation, &call->arena);
    return reply_commit(call, REPLY(LINKS, links, links), err);
}

bool link_release(struct call *call, struct error *err)
{
    const Pb__ReleaseLink *wanted = call->request->release_link;
    struct router *router = call->router;
    struct arena *arena = &call->arena;
    struct settings settings;
    if (!settings_current(router, &settings, arena, err))
        return false;
    if (conversation_find(router, wanted->conversation, arena, err) == NULL)
        return false;
    Pb__Links released = PB__LINKS__INIT;
    if (!link_price(router->store, wanted->conversation, wanted->url, &released.bits, arena, err))
        return false;
    if (!approval_within_month(router, &settings, released.bits, err))
        return false;

    json_t *facts = json_object();
    json_put_text(facts, "url", wanted->url);
    json_put_number(facts, "bits", released.bits);
    audit_append(router, RECORD_LINK, wanted->conversation, facts, NULL);
    ARENA_PUSH(arena, released.urls, released.n_urls, wanted->url);
    return reply_commit(call, REPLY(LINKS, links, &released), err);
}
