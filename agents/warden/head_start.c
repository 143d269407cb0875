#include "agents/warden/head_start.h"

#include <string.h>

#include "base/bound.h"
#include "base/files.h"
#include "base/hold.h"
#include "base/process.h"
#include "base/stage_settings.h"
#include "schemas/launch.h"

static bool start_held(struct warden *warden, const Pb__Launch *forecast, struct error *err)
{
    warden->side = PB__SIDE__WEB;
    if (!stage_settings_enter(launch_settings(forecast), err))
        return false;
    if (!settings_in_force(&warden->settings, &warden->arena, err))
        return false;
    if (web_is_far(&warden->settings))
        return false;
    return task_start_model_broker(warden, HELD_OPTION, err);
}

void head_start_take(struct warden *warden, const Pb__Launch *forecast)
{
    struct error later;
    head_start_give_up(warden);
    if (start_held(warden, forecast, &later))
        warden->forecast = forecast;
    else
        head_start_give_up(warden);
}

void head_start_give_up(struct warden *warden)
{
    process_end(&warden->model_broker);
    fd_close(&warden->model);
    warden->forecast = NULL;
}

static bool have_same_settings(const Pb__Launch *a, const Pb__Launch *b)
{
    if (a->n_settings != b->n_settings)
        return false;
    for (size_t i = 0; i < a->n_settings; i++)
        if (strcmp(a->settings[i], b->settings[i]) != 0)
            return false;
    return true;
}

void head_start_settle(struct warden *warden, const Pb__Launch *launch)
{
    if (launch->stage != PB__STAGE_KIND__WEB_AGENT || launch->link != PB__LAUNCH__LINK__NO_LINK) {
        head_start_give_up(warden);
        return;
    }
    if (warden->forecast == NULL || !have_same_settings(warden->forecast, launch))
        head_start_take(warden, launch);
    if (!hold_await_word(warden->model) || !hold_give_word(warden->model))
        head_start_give_up(warden);
}
