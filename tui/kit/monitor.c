#include "tui/kit/monitor.h"

#include <unistd.h>

#include "ipc/channel.h"

Pb__MonitorAnswer *monitor_ask(Pb__MonitorRequest *request, struct arena *arena, struct error *err)
{
    if (!codec_well_formed(request)) {
        error_set(err, ERR_USAGE, "That text is not UTF-8. Set your terminal to UTF-8.", "");
        return NULL;
    }
    request->asker = (uint32_t)getpid();
    if (!channel_send(MONITOR_FD, request, err))
        return NULL;
    /* Set-up does slow work in a child process. If that was stopped while it waited for an answer,
     * its answer comes before ours. */
    Pb__MonitorAnswer *answer;
    do {
        answer = channel_receive(MONITOR_FD, &pb__monitor_answer__descriptor, MONITOR_MESSAGE_MAX,
                                 arena, err);
    } while (answer != NULL && answer->asker != request->asker);
    if (answer != NULL && answer->body_case == PB__MONITOR_ANSWER__BODY_FAILURE) {
        failure_to_error(answer->failure, err);
        return NULL;
    }
    return answer;
}

const char *monitor_ask_text(Pb__MonitorRequest *request, struct arena *arena, struct error *err)
{
    const Pb__MonitorAnswer *answer = monitor_ask(request, arena, err);
    return answer != NULL ? answer->text->text : NULL;
}

bool monitor_tell(Pb__MonitorRequest *request, struct error *err)
{
    struct arena arena = { 0 };
    bool done = monitor_ask(request, &arena, err) != NULL;
    arena_free(&arena);
    return done;
}

int monitor_report(const struct error *err)
{
    Pb__Failure failure = failure_from(err);
    struct error no_monitor;
    if (!monitor_tell(MONITOR(FAILED, failed, &failure), &no_monitor))
        return error_report(err);
    return error_exit_status(err->code);
}
