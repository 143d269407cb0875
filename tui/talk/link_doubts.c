#include "tui/talk/link_doubts.h"

#include <string.h>

/* The start of a longer address does not count. */
static bool names(const char *text, const char *url)
{
    for (const char *at = strstr(text, url); at != NULL; at = strstr(at + 1, url)) {
        const char *after = at + strlen(url);
        after += strspn(after, "/.,;:!?*'");
        if ((unsigned char)*after <= ' ' || strchr("\"<>[]`|)", *after) != NULL)
            return true;
    }
    return false;
}

static bool bears_out(const Pb__Message *message, const char *url)
{
    if (message->role == PB__MESSAGE__ROLE__USER)
        return names(message->text, url);
    for (size_t i = 0; i < message->n_activity; i++) {
        const Pb__Activity *step = message->activity[i];
        if (step->kind == PB__ACTIVITY__KIND__OPENED_PAGE && names(step->subject, url))
            return true;
    }
    for (size_t i = 0; message->grounds != NULL && i < message->grounds->n_sources; i++) {
        const Pb__Source *source = message->grounds->sources[i];
        if (names(source->path, url) || names(source->text, url))
            return true;
    }
    return false;
}

bool link_is_doubtful(const char *url, const Pb__Transcript *transcript)
{
    /* What Local wrote has no say, or it could steer the person's choice. */
    for (size_t i = 0; i < transcript->n_messages; i++)
        if (transcript->messages[i]->side == PB__SIDE__WEB &&
            bears_out(transcript->messages[i], url))
            return false;
    return true;
}
