#include "agents/warden/indexing.h"

#include "base/files.h"

bool index_refresh(struct warden *warden, struct error *err)
{
    return settings_list(&warden->settings, "local.folders").count == 0 ||
           folder_make(path_in(PLACE_STATE, "index"), err);
}
