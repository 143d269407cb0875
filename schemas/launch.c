#include "schemas/launch.h"

Pb__Side launch_side(Pb__StageKind kind)
{
    switch (kind) {
    case PB__STAGE_KIND__WEB_AGENT:
        return PB__SIDE__WEB;
    case PB__STAGE_KIND__LOCAL_AGENT:
    case PB__STAGE_KIND__BARE_AGENT:
        return PB__SIDE__LOCAL;
    default:
        return PB__SIDE__NO_SIDE;
    }
}

struct string_list launch_settings(const Pb__Launch *launch)
{
    return (struct string_list){ launch->settings, launch->n_settings };
}
