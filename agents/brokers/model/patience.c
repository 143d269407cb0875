/* How long to wait before asking a server again. */
#include <poll.h>
#include <stdlib.h>
#include <sys/param.h>

#include "agents/brokers/confine.h"
#include "agents/brokers/model/model.h"
#include "base/clock.h"

enum { LOADING_PAUSE_MS = 250, SHORT_PATIENCE_MS = 5000 };
/* 1, 2, 4, 8, 16 and 32 seconds outlast a limit that is counted by the minute. */
enum { BACK_OFFS_MAX = 6 };

/* If the channel closes meanwhile, the turn was cancelled, and nothing more is to be sent. */
static void pause_for(int64_t pause_ms)
{
    int64_t end_ms = clock_ms() + pause_ms;
    struct pollfd channel = { .fd = BROKER_CHANNEL_FD, .events = 0 };
    for (int64_t left_ms = pause_ms; left_ms > 0; left_ms = end_ms - clock_ms())
        if (poll(&channel, 1, (int)left_ms) > 0)
            exit(0);
}

static int64_t in_ms(long seconds)
{
    return 1000 * (int64_t)MIN(seconds, INT32_MAX);
}

bool patience_for_loading(struct model *model, const struct patience *patience, long asked_seconds)
{
    send_progress(model, PB__PROGRESS__STATE__MODEL_LOADING);
    int64_t pause_ms = MAX(in_ms(asked_seconds), LOADING_PAUSE_MS);
    int64_t allowed_ms = model->wait_ms;
    if (model->socket_file == NULL) /* only the built-in model is known to be on its way */
        allowed_ms = MIN(allowed_ms, SHORT_PATIENCE_MS);
    if (clock_ms() + pause_ms > patience->started_ms + allowed_ms)
        return false;
    pause_for(pause_ms);
    return true;
}

bool patience_for_busy(struct model *model, struct patience *patience, long asked_seconds)
{
    if (patience->back_offs == BACK_OFFS_MAX)
        return false;
    long seconds = MAX(asked_seconds, 1L << patience->back_offs);
    int64_t allowed_ms = model->wait_ms;
    if (model->quiet) /* nobody would see why nothing happens */
        allowed_ms = MIN(allowed_ms, SHORT_PATIENCE_MS);
    if (clock_ms() + in_ms(seconds) > patience->started_ms + allowed_ms)
        return false;
    patience->back_offs++;
    send_retry_notice(model, (uint32_t)seconds);
    pause_for(in_ms(seconds));
    send_progress(model, PB__PROGRESS__STATE__WAITING_FOR_MODEL);
    return true;
}
