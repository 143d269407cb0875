/* Erases the working files of forgotten conversations, at the router's word.
 *
 * A child does it. A local agent decides how many files its scratch folder holds, and so how long
 * this takes, and the web side's launches must not wait on anything that a local agent decides. */
#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/files.h"
#include "base/paths.h"
#include "ipc/attached.h"
#include "router/supervisor/supervisor.h"
#include "schemas/keys.h"

static bool erase_files_of(const char *id, struct arena *arena, struct error *err)
{
    const char *state = path_in(PLACE_STATE, "");
    const char *scratch = arena_printf(arena, "%s/scratch/%s", state, id);
    const char *attached = arena_printf(arena, "%s/" ATTACHED_IN_STATE "/%s", state, id);
    const char *unsent = arena_printf(arena, "%s/unsent/%s", state, id);
    const char *half_written = arena_printf(arena, "%s/unsent/.%s", state, id);
    if (unlink(half_written) != 0 && errno != ENOENT)
        return fail_errno(err, ERR_STORE, "Unsent text could not be erased.", half_written);
    if (unlink(unsent) != 0 && errno != ENOENT)
        return fail_errno(err, ERR_STORE, "Unsent text could not be erased.", unsent);
    if (!folder_remove(attached, err))
        return false;
    return folder_remove(scratch, err);
}

/* A chat that is killed leaves what it had given to the editor, in run/editing.PID. */
static bool erase_abandoned_edits(struct arena *arena, struct error *err)
{
    static const char prefix[] = "editing.";
    const char *run = path_in(PLACE_STATE, "run");
    DIR *folder = opendir(run);
    if (folder == NULL)
        return fail_errno(err, ERR_STORE, "Unsent text could not be erased.", run);
    bool ok = true;
    for (struct dirent *item = readdir(folder); ok && item != NULL; item = readdir(folder)) {
        if (!slice_starts(slice_of(item->d_name), prefix))
            continue;
        pid_t chat = (pid_t)strtol(item->d_name + strlen(prefix), NULL, 10);
        if (getpgid(chat) < 0)
            ok = folder_remove(arena_printf(arena, "%s/%s", run, item->d_name), err);
    }
    closedir(folder);
    return ok;
}

/* Gives the child's exit status. One failure does not spare the other conversations' files. */
static int erase_all(const Pb__Erase *order)
{
    struct arena arena = { 0 };
    struct error err;
    int status = 0;
    if (!erase_abandoned_edits(&arena, &err))
        status = error_report(&err);
    for (size_t i = 0; i < order->n_ids; i++) {
        if (!id_valid(order->ids[i])) /* only an id can name a folder, so no path leads elsewhere */
            continue;
        if (!erase_files_of(order->ids[i], &arena, &err))
            status = error_report(&err);
    }
    arena_free(&arena);
    return status;
}

static void tell_router(struct supervisor *self, bool succeeded)
{
    struct error why;
    error_set(&why, ERR_STORE,
              "It is forgotten, but its working files are not all erased. Check the disk, and "
              "forget it again. The cause is in Airlock's log.",
              path_in(PLACE_STATE, "service.log"));
    Pb__Failure failure = failure_from(&why);
    Pb__FromSupervisor news = PB__FROM_SUPERVISOR__INIT;
    news.news = PB__FROM_SUPERVISOR__NEWS__FILES_ERASED;
    if (!succeeded)
        news.failure = &failure;
    router_tell(self, &news);
}

void eraser_start(struct supervisor *self, const Pb__Erase *order)
{
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        close_range(STDERR_FILENO + 1, ~0U, 0); /* or the router would not see us hang up */
        _exit(erase_all(order));
    }
    if (child > 0)
        self->eraser = child;
    else
        tell_router(self, false);
}

void eraser_reaped(struct supervisor *self, pid_t pid, int status)
{
    if (pid != self->eraser)
        return;
    self->eraser = 0;
    tell_router(self, status == 0);
}
