#include "agents/warden/indexing.h"

#include "schemas/files_client.h"

static bool pass_on(void *context, Pb__Progress *progress, struct error *err)
{
    struct warden *warden = context;
    return warden_tell(warden, PROGRESS, progress, progress, err);
}

bool index_refresh(struct warden *warden, int seconds, struct error *err)
{
    struct index_request request = { seconds, .progress = pass_on, .context = warden };
    return files_refresh(&request, &warden->arena, err) != NULL;
}
