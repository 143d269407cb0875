#include "router/supervisor_channel.h"

#include "ipc/channel.h"

static void send_order(const Pb__ToSupervisor *order)
{
    struct error err;
    if (!channel_send(SUPERVISOR_FD, order, &err))
        error_report(&err);
}

void supervisor_tell_ready(void)
{
    Pb__ToSupervisor news = PB__TO_SUPERVISOR__INIT;
    SET_BODY(news, PB__TO_SUPERVISOR__BODY_READY, ready, EMPTY);
    send_order(&news);
}

void supervisor_tell_failure(const struct error *why)
{
    Pb__Failure failure = failure_from(why);
    Pb__ToSupervisor news = PB__TO_SUPERVISOR__INIT;
    SET_BODY(news, PB__TO_SUPERVISOR__BODY_FAILURE, failure, &failure);
    struct error unsent;
    if (!channel_send(SUPERVISOR_FD, &news, &unsent))
        error_report(why);
}

void supervisor_launch(Pb__Launch *launch)
{
    Pb__ToSupervisor order = PB__TO_SUPERVISOR__INIT;
    SET_BODY(order, PB__TO_SUPERVISOR__BODY_LAUNCH, launch, launch);
    send_order(&order);
}

void supervisor_stop(uint64_t launch)
{
    Pb__ToSupervisor order = PB__TO_SUPERVISOR__INIT;
    SET_BODY(order, PB__TO_SUPERVISOR__BODY_STOP, stop, launch);
    send_order(&order);
}

void supervisor_pause(uint64_t launch)
{
    Pb__ToSupervisor order = PB__TO_SUPERVISOR__INIT;
    SET_BODY(order, PB__TO_SUPERVISOR__BODY_PAUSE, pause, launch);
    send_order(&order);
}

void supervisor_resume(uint64_t launch)
{
    Pb__ToSupervisor order = PB__TO_SUPERVISOR__INIT;
    SET_BODY(order, PB__TO_SUPERVISOR__BODY_RESUME, resume, launch);
    send_order(&order);
}

void supervisor_stop_local_model(void)
{
    Pb__ToSupervisor order = PB__TO_SUPERVISOR__INIT;
    SET_BODY(order, PB__TO_SUPERVISOR__BODY_STOP_LOCAL_MODEL, stop_local_model, EMPTY);
    send_order(&order);
}

void supervisor_erase(struct string_list ids)
{
    Pb__Erase erase = PB__ERASE__INIT;
    erase.ids = ids.items;
    erase.n_ids = ids.count;
    Pb__ToSupervisor order = PB__TO_SUPERVISOR__INIT;
    SET_BODY(order, PB__TO_SUPERVISOR__BODY_ERASE, erase, &erase);
    send_order(&order);
}
