#include "tui/talk/stored_watches.h"

#include <string.h>

#include "tui/kit/as_json.h"
#include "tui/kit/phrases.h"

const char watch_needs[] =
    "A watch runs while this computer is awake and Airlock's service is running. That goes on when "
    "you leave Airlock, but not after a restart, until you use Airlock again. A missed run is then "
    "made up, once. To start the service at login: systemctl --user enable airlock";

const Pb__StoredWatches *stored_watches_fetch(struct client *client, struct arena *arena,
                                              struct error *err)
{
    const Pb__Reply *reply =
        client_call(client, REQUEST(LIST_WATCHES, list_watches, EMPTY), arena, err);
    if (reply == NULL)
        return NULL;
    return reply->watches;
}

const Pb__Failure *stored_watch_failure(const Pb__StoredWatch *watch)
{
    if (watch->held_up != NULL)
        return watch->held_up;
    if (watch->latest != NULL)
        return watch->latest->failure;
    return NULL;
}

static const char *when(int64_t time, struct arena *arena)
{
    return arena_text(arena, slice_trim(slice_of(phrase_time(time, arena))));
}

const char *stored_watch_plan(const Pb__StoredWatch *watch, struct arena *arena)
{
    const char *schedule = phrase_schedule(watch->schedule, arena);
    switch (watch->state) {
    case PB__STORED_WATCH__STATE__ACTIVE:
        if (watch->next == 0)
            return arena_printf(arena, "Asked %s. It has had its last run.", schedule);
        if (watch->latest == NULL)
            return arena_printf(arena, "Asked %s.", schedule);
        return arena_printf(arena, "Asked %s. Next: %s.", schedule, when(watch->next, arena));
    case PB__STORED_WATCH__STATE__EXPIRED:
        return arena_printf(arena, "It has ended, as planned: %s.", schedule);
    case PB__STORED_WATCH__STATE__REMOVED:
        return "You ended it.";
    case PB__STORED_WATCH__STATE__WITHDRAWN:
        return "A restore ended it. Sign it again if you still want it.";
    default:
        return "It was ended, because its record is not what you signed. Run: airlock audit verify";
    }
}

const char *stored_watch_last_run(const Pb__StoredWatch *watch, struct arena *arena)
{
    const Pb__WatchRun *run = watch->latest;
    if (watch->held_up != NULL)
        return arena_printf(arena, "It cannot run. %s", watch->held_up->message);
    if (run == NULL && watch->next != 0)
        return "Its first run is about to begin.";
    if (run == NULL)
        return "It never ran.";
    if (run->busy)
        return "The web side is answering now.";
    if (run->failure != NULL)
        return arena_printf(arena, "Failed on %s. %s", when(run->time, arena),
                            run->failure->message);
    if (watch->answered != NULL)
        return arena_printf(arena, "Answered on %s.", when(watch->answered->time, arena));
    return arena_printf(arena, "Asked on %s. No answer is kept.", when(run->time, arena));
}

json_t *stored_watch_as_json(const Pb__StoredWatch *watch)
{
    enum { DAY = 86400 };
    struct arena arena = { 0 };
    const char *state =
        codec_enum_name(&pb__stored_watch__state__descriptor, watch->state, '_', &arena);
    const char *every = "week";
    if (watch->schedule->period == DAY)
        every = "day";
    int64_t last_run = 0;
    bool busy = false;
    if (watch->latest != NULL) {
        last_run = watch->latest->time;
        busy = watch->latest->busy;
    }
    const char *conversation = NULL;
    if (watch->answered != NULL)
        conversation = watch->answered->conversation;
    json_t *object =
        json_pack("{ss ss ss ss so so so}", "watch", watch->id, "text", watch->text, "state", state,
                  "every", every, "start", time_as_json(watch->schedule->start), "until",
                  time_as_json(watch->schedule->until), "next", time_as_json(watch->next));
    json_object_update_new(object,
                           json_pack("{si si so sb ss? so}", "bits", (int)watch->bits, "runs",
                                     (int)watch->runs, "last_run", time_as_json(last_run), "busy",
                                     busy, "conversation", conversation, "failure",
                                     failure_as_json(stored_watch_failure(watch))));
    arena_free(&arena);
    return object;
}

void stored_watches_mark_read(struct client *client, const char *id, struct arena *arena)
{
    struct error stays_news;
    const Pb__StoredWatches *watches = stored_watches_fetch(client, arena, &stays_news);
    for (size_t i = 0; watches != NULL && i < watches->n_items; i++) {
        Pb__WatchRun *run = watches->items[i]->answered;
        if (run == NULL || run->told || strcmp(run->conversation, id) != 0)
            continue;
        Pb__WatchNews news = PB__WATCH_NEWS__INIT;
        news.records = &run->record;
        news.n_records = 1;
        if (!client_call(client, REQUEST(WATCH_NEWS_TOLD, watch_news_told, &news), arena,
                         &stays_news))
            return;
    }
}

static bool came_from(const Pb__StoredWatch *watch, const char *id)
{
    if (strcmp(watch->source, id) == 0 || strcmp(watch->id, id) == 0)
        return true;
    return watch->latest != NULL && strcmp(watch->latest->conversation, id) == 0;
}

const char *stored_watches_going_on(struct client *client, const char *id, struct arena *arena)
{
    struct error unknown;
    const Pb__StoredWatches *watches = stored_watches_fetch(client, arena, &unknown);
    for (size_t i = 0; watches != NULL && i < watches->n_items; i++) {
        const Pb__StoredWatch *watch = watches->items[i];
        if (watch->state == PB__STORED_WATCH__STATE__ACTIVE && came_from(watch, id))
            return "Its watch goes on sending the words that you signed. To end it, use /watches "
                   "or: airlock watch list\n";
    }
    return "";
}
