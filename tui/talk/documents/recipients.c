#include "tui/talk/documents/recipients.h"

#include <string.h>

#include "base/utf8.h"
#include "tui/kit/inert.h"
#include "tui/talk/grounds.h"

/* A mail's title is "Museum trip (from Ann Lee <ann@example.org>)". */
#define SENDER_START " (from "
enum { RECIPIENTS_MAX = 8, GREETING_BYTES = 200, SHORTEST_NAME = 3 };

struct offers {
    struct recipients found;
    struct arena *arena;
};

/* The last such mark, since a subject may have one too. NULL for a source that is no mail. */
static const char *sender_start(const Pb__Source *source)
{
    const char *last = NULL;
    for (const char *at = strstr(source->title, SENDER_START); at != NULL;
         at = strstr(at + 1, SENDER_START))
        last = at;
    return last;
}

static struct sender sender_in(const Pb__Source *mail, struct arena *arena)
{
    struct slice text = slice_of(sender_start(mail) + strlen(SENDER_START));
    if (slice_ends(text, ")"))
        text.len--;
    return sender_of(arena_text(arena, text), arena);
}

/* By the last word of the name, as in "Dear Mrs Lee". */
static bool greets_sender(const Pb__Message *answer, const Pb__Source *mail, struct arena *arena)
{
    const char *name = sender_in(mail, arena).name;
    const char *space = strrchr(name, ' ');
    if (space != NULL)
        name = space + 1;
    struct slice greeting = utf8_prefix(slice_of(answer->text), GREETING_BYTES);
    return strlen(name) >= SHORTEST_NAME && strstr(arena_text(arena, greeting), name) != NULL;
}

/* The mail whose sender the answer greets, or else its best source; NULL if it has none. */
static const Pb__Source *main_source(const Pb__Message *answer, struct arena *arena)
{
    if (answer == NULL || answer->grounds == NULL || answer->grounds->n_sources == 0)
        return NULL;
    const Pb__Source **sources = grounds_in_order(answer->grounds, arena);
    for (size_t i = 0; i < answer->grounds->n_sources; i++)
        if (sender_start(sources[i]) != NULL && greets_sender(answer, sources[i], arena))
            return sources[i];
    return sources[0];
}

const char *answered_subject(const Pb__Message *answer, struct arena *arena)
{
    const Pb__Source *source = main_source(answer, arena);
    if (source == NULL || sender_start(source) == NULL)
        return "";
    size_t len = (size_t)(sender_start(source) - source->title);
    return arena_text(arena, (struct slice){ source->title, len });
}

static void offer(struct offers *offers, struct sender person)
{
    struct recipients *found = &offers->found;
    if (found->count == RECIPIENTS_MAX || !address_is_mailbox(person.address))
        return;
    for (size_t i = 0; i < found->count; i++)
        if (strcasecmp(found->items[i].address, person.address) == 0)
            return;
    ARENA_PUSH(offers->arena, found->items, found->count, person);
}

static void offer_all_in(struct offers *offers, struct slice text)
{
    struct slice link;
    while (inert_next_link(&text, &link))
        offer(offers, (struct sender){ "", arena_text(offers->arena, link) });
}

/* Those to whom a mail was sent are the person and strangers, unless the person sent it. */
static void offer_from_source(struct offers *offers, const Pb__Source *source)
{
    bool is_mail = sender_start(source) != NULL;
    bool is_own_mail = is_mail && strstr(source->path, "/Sent") != NULL;
    if (is_mail && !is_own_mail)
        offer(offers, sender_in(source, offers->arena));
    struct slice rest = slice_of(source->text);
    struct slice line;
    while (slice_split(&rest, '\n', &line)) {
        bool names_receivers =
            slice_starts(line, "To:") || slice_starts(line, "Cc:") || slice_starts(line, "Bcc:");
        if (names_receivers == is_own_mail)
            offer_all_in(offers, line);
    }
}

static const Pb__Message *last_with_sources(const Pb__Transcript *all)
{
    for (size_t i = all->n_messages; i > 0; i--) {
        const Pb__Grounds *grounds = all->messages[i - 1]->grounds;
        if (grounds != NULL && grounds->n_sources > 0)
            return all->messages[i - 1];
    }
    return NULL;
}

static struct recipients only_own(struct recipients all, struct addresses *addresses,
                                  struct arena *arena)
{
    struct buf lines = { 0 };
    for (size_t i = 0; i < all.count; i++)
        buf_printf(&lines, "%s\n", all.items[i].address);
    addresses_look_up(addresses, arena_take(arena, &lines), arena);
    struct recipients own = { 0 };
    for (size_t i = 0; i < all.count; i++)
        if (addresses_is_own(addresses, all.items[i].address))
            ARENA_PUSH(arena, own.items, own.count, all.items[i]);
    return own;
}

struct recipients recipients_to_offer(const Pb__Transcript *all, const Pb__Message *answer,
                                      const char *suggested, struct addresses *addresses,
                                      struct arena *arena)
{
    struct offers offers = { .arena = arena };
    if (main_source(answer, arena) == NULL)
        answer = last_with_sources(all);
    if (answer != NULL)
        offer_from_source(&offers, main_source(answer, arena));
    offer_all_in(&offers, slice_of(suggested));
    for (size_t i = all->n_messages; i > 0; i--)
        if (all->messages[i - 1]->role == PB__MESSAGE__ROLE__USER)
            offer_all_in(&offers, slice_of(all->messages[i - 1]->text));
    /* The other sources were only found by the search, unless the answer has a figure of theirs. */
    for (size_t i = 0; answer != NULL && i < answer->grounds->n_sources; i++)
        if (answer->grounds->sources[i]->n_holds > 0)
            offer_from_source(&offers, answer->grounds->sources[i]);
    return only_own(offers.found, addresses, arena);
}
