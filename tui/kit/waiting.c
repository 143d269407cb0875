#include "tui/kit/waiting.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/process.h"
#include "tui/kit/dialog.h"
#include "tui/kit/phrases.h"

enum { TICK_MS = 250, CHILD_POLL_MS = 50 };

struct shared {
    struct work_report report;
    struct error err;
    bool ok;
};

struct waiting {
    struct view view;
    const char *title, *words, *progress;
    int64_t since_ms;
    struct arena *arena;
    struct listener listener;
    Pb__Reply *reply;
    pid_t child;
    progress_teller *tell;
};

const char *waiting_line(struct app *app, const char *words, int64_t since_ms)
{
    static const char *const dots[] = { "•··", "·•·", "··•", "·•·" };
    int64_t ms = clock_ms() - since_ms;
    app_wake_in(app, TICK_MS - (int)(ms % TICK_MS));
    return arena_printf(&app->frame, "%s %s, %d:%02d", dots[ms / TICK_MS % 4], words,
                        (int)(ms / 60000), (int)(ms / 1000 % 60));
}

static void draw(struct view *view, struct area screen)
{
    struct waiting *waiting = (struct waiting *)view;
    struct area in = draw_popup(screen, 4, BOLD, waiting->title, "");
    draw_text(in.y, in.x, in.width, waiting_line(view->app, waiting->words, waiting->since_ms));
    draw_text(in.y + 1, in.x, in.width, waiting->progress ? waiting->progress : "");
    if (waiting->child > 0)
        app_wake_in(view->app, CHILD_POLL_MS);
}

static void update(struct view *view)
{
    struct waiting *waiting = (struct waiting *)view;
    if (waiting->child > 0 && waitpid(waiting->child, NULL, WNOHANG) != 0)
        waiting->child = 0;
    view->closed = waiting->child == 0 && waiting->listener.tag == 0;
}

static const struct action actions[] = { { K_ESCAPE, NULL, "Stop", "", view_close, NULL }, { 0 } };
static const struct view_type type = { actions, .floats = true, .draw = draw, .update = update };

static void hear(void *context, const Pb__Reply *reply)
{
    struct waiting *waiting = context;
    if (reply_is_final(reply))
        waiting->reply = codec_copy(reply, waiting->arena);
    else if (reply->body_case == PB__REPLY__BODY_PROGRESS)
        waiting->progress = phrase_progress(reply->progress, waiting->arena);
}

Pb__Reply *waiting_call(struct app *app, const char *title, const char *words, Pb__Request *request,
                        struct arena *arena, struct error *err)
{
    struct waiting waiting = {
        .title = title, .words = words, .since_ms = clock_ms(), .arena = arena
    };
    waiting.listener = (struct listener){ .hear = hear, .context = &waiting };
    if (!app_listen(app, &waiting.listener, request, err))
        return NULL;
    view_run(app, &waiting.view, &type);
    app_cancel(app, &waiting.listener);
    app_ignore(app, &waiting.listener);
    if (waiting.reply == NULL)
        error_set(err, ERR_CANCELLED, "Stopped.", "");
    else if (waiting.reply->body_case == PB__REPLY__BODY_FAILURE)
        failure_to_error(waiting.reply->failure, err);
    else
        return waiting.reply;
    return NULL;
}

Pb__Draft *waiting_for_draft(struct app *app, Pb__MakeDraft *wanted, struct arena *arena)
{
    struct error err;
    Pb__Reply *reply = waiting_call(app, "Airlock: nothing is sent yet", "Preparing the message",
                                    REQUEST(MAKE_DRAFT, make_draft, wanted), arena, &err);
    if (reply == NULL) {
        dialog_error(app, &err);
        return NULL;
    }
    return reply->draft;
}

static void ask_for_progress(struct view *view)
{
    struct waiting *waiting = (struct waiting *)view;
    arena_free(waiting->arena);
    waiting->progress = waiting->tell(waiting->arena);
    view->closed = waiting->progress == NULL;
}

bool waiting_until(struct app *app, const char *title, const char *words, progress_teller *tell)
{
    static const struct view_type polling = { actions, .floats = true, .draw = draw,
                                              .update = ask_for_progress };
    struct arena arena = { 0 };
    struct waiting waiting = { .title = title,
                               .words = words,
                               .progress = "",
                               .since_ms = clock_ms(),
                               .arena = &arena,
                               .tell = tell };
    view_run(app, &waiting.view, &polling);
    bool done = waiting.progress == NULL;
    arena_free(&arena);
    return done;
}

static _Noreturn void be_child(blocking_work *work, const void *context, struct shared *shared,
                               struct arena *arena)
{
    for (int number = 1; number < SIGSYS; number++)
        signal(number, number == SIGPIPE || number == SIGXFSZ ? SIG_IGN : SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    shared->ok = work(context, &shared->report, arena, &shared->err);
    _exit(0);
}

const char *waiting_work(struct app *app, const char *words, blocking_work *work,
                         const void *context, struct arena *arena, struct error *err)
{
    struct shared *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        out_of_memory();
    error_set(&shared->err, ERR_FAILED, "The work could not run to its end. Try again.", "");
    struct waiting waiting = { .title = "Please wait",
                               .words = words,
                               .progress = shared->report.progress,
                               .since_ms = clock_ms() };
    waiting.child = fork();
    if (waiting.child == 0)
        be_child(work, context, shared, arena);
    if (waiting.child > 0)
        view_run(app, &waiting.view, &type);
    bool stopped = waiting.child > 0;
    process_end(&waiting.child);
    *err = shared->err;
    if (stopped)
        error_set(err, ERR_CANCELLED, "Stopped.", "");
    const char *text = shared->ok ? arena_strdup(arena, shared->report.text) : NULL;
    munmap(shared, sizeof *shared);
    return text;
}
