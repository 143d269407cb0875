#include "tui/talk/documents/request.h"

#include "base/utf8.h"
#include "tui/kit/monitor.h"

enum { CHANGES_MAX = 5, REQUEST_BYTES = 1000 };

/* NULL if it could not be told, which loses only a suggestion. */
static const Pb__FoundFields *wish_in(const char *message, struct arena *arena)
{
    Pb__FindFields wanted = PB__FIND_FIELDS__INIT;
    wanted.is_request = true;
    wanted.text = arena_text(arena, utf8_prefix(slice_of(message), REQUEST_BYTES));
    struct error ignored;
    const Pb__MonitorAnswer *answer =
        monitor_ask(MONITOR(FIND_FIELDS, find_fields, &wanted), arena, &ignored);
    if (answer == NULL || answer->fields->document == NULL)
        return NULL;
    return answer->fields;
}

/* The person's messages up to the last answer, oldest first. */
static struct string_list answered_messages(const Pb__Transcript *all, struct arena *arena)
{
    struct string_list messages = { 0 };
    size_t answered = 0;
    for (size_t i = 0; i < all->n_messages; i++) {
        if (all->messages[i]->role == PB__MESSAGE__ROLE__USER)
            ARENA_PUSH(arena, messages.items, messages.count, all->messages[i]->text);
        else if (all->messages[i]->role == PB__MESSAGE__ROLE__ASSISTANT)
            answered = messages.count;
    }
    messages.count = answered;
    return messages;
}

struct request request_behind(const Pb__Transcript *all, struct arena *arena)
{
    struct request request = { .name = all->conversation->title };
    struct string_list messages = answered_messages(all, arena);
    if (messages.count == 0)
        return request;
    size_t at = messages.count - 1;
    const Pb__FoundFields *found = wish_in(messages.items[at], arena);
    for (int changes = 0; changes < CHANGES_MAX && at > 0; changes++) {
        if (found == NULL || found->wish != PB__FOUND_FIELDS__WISH__A_CHANGE)
            break;
        at--;
        found = wish_in(messages.items[at], arena);
    }
    if (at > 0) /* the title stands for the first, and the person may have chosen it */
        request.name = arena_text(arena, utf8_prefix(slice_of(messages.items[at]), REQUEST_BYTES));
    if (found != NULL && found->wish == PB__FOUND_FIELDS__WISH__A_DOCUMENT) {
        request.is_for_a_document = true;
        request.format = found->document->format;
    }
    return request;
}
