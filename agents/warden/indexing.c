/* Brings the index of the shared folders up to date, before a cell reads it. */
#include "agents/warden/indexing.h"

#include "ipc/files_client.h"

/* A turn waits this long for new text files. The rest is done between turns. */
enum { INDEXING_SECONDS = 3 };

static bool pass_on(void *context, Pb__Progress *progress, struct error *err)
{
    struct warden *warden = context;
    return warden_tell(warden, PROGRESS, progress, progress, err);
}

bool index_refresh(struct warden *warden, struct error *err)
{
    struct index_request request = { INDEXING_SECONDS, .progress = pass_on, .context = warden };
    return files_refresh(&request, &warden->arena, err) != NULL;
}

bool index_refresh_briefly(struct warden *warden)
{
    struct error err;
    struct index_request request = { .seconds = INDEXING_SECONDS,
                                     .patience = INDEXING_SECONDS + 2 };
    if (files_refresh(&request, &warden->arena, &err) != NULL)
        return true;
    error_report(&err);
    return false;
}
