#include "tui/talk/forget.h"

#include "tui/kit/phrases.h"
#include "tui/talk/stored_watches.h"

const char forget_warning[] =
    "This erases the conversation, what was moved into it, its drafts and its working files, and "
    "cannot be undone. What already went to the web stays in the audit log.";

static const char *describe(const Pb__Kept *kept, struct arena *arena)
{
    struct buf words = { 0 };
    buf_printf(&words,
               "Kept in the audit log, because they went to the web: %s and %s from it, and each "
               "draft that you approved.\n",
               counted(kept->messages, "message", arena),
               counted(kept->web_requests, "web request", arena));
    buf_puts(&words, "Kept too: when each thing happened, without the private words.\n");
    if (kept->copy_in[0] != '\0')
        buf_printf(&words,
                   "It was moved into conversation %s, which keeps its copy until you forget that "
                   "one too.\n",
                   kept->copy_in);
    buf_puts(&words,
             "Backups, exports and saved answers are not touched, nor what a restore set aside.\n");
    return arena_take(arena, &words);
}

const char *forget(struct client *client, const char *id, struct arena *arena, struct error *err)
{
    Pb__Request *request = REQUEST(FORGET, forget, ID(id));
    request->with_kept = true;
    const Pb__Reply *reply = client_call(client, request, arena, err);
    if (reply == NULL)
        return NULL;
    if (reply->kept == NULL) {
        error_set(err, ERR_PROTOCOL,
                  "The running Airlock did not say what it keeps. Restart it with: airlock down",
                  "");
        return NULL;
    }
    return arena_printf(arena, "%s%s", stored_watches_going_on(client, id, arena),
                        describe(reply->kept, arena));
}
