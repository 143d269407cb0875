#include "schemas/launch.h"

Pb__Side launch_side(Pb__Launch__Kind kind)
{
    switch (kind) {
    case PB__LAUNCH__KIND__WEB_AGENT:
        return PB__SIDE__WEB;
    case PB__LAUNCH__KIND__LOCAL_AGENT:
    case PB__LAUNCH__KIND__BARE_AGENT:
        return PB__SIDE__LOCAL;
    default:
        return PB__SIDE__NO_SIDE;
    }
}

struct string_list launch_settings(const Pb__Launch *launch)
{
    return (struct string_list){ launch->settings, launch->n_settings };
}
