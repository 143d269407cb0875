/* Getting the engine, the built-in model and the embedder, in the screens. */
#include <stdio.h>

#include "agents/engine/builtin_model.h"
#include "tui/admin/setup/configure.h"
#include "tui/admin/setup/settings_model.h"
#include "tui/kit/dialog.h"
#include "tui/kit/escape.h"
#include "tui/kit/waiting.h"

struct getting {
    struct app *app;
    const char *why; /* comes first; or "" */
    struct arena *arena;
};

static bool note_progress(void *context, const struct builtin_step *step, uint64_t done)
{
    enum { BAR = 24 };
    struct work_report *report = context;
    struct arena arena = { 0 };
    int filled = step->bytes > 0 ? (int)(done * BAR / step->bytes) : 0;
    snprintf(report->progress, sizeof report->progress, "%s%s %s: %s of %s",
             text_repeat("█", smaller(filled, BAR), &arena), text_repeat("░", BAR - filled, &arena),
             step->name, builtin_size(done, &arena), builtin_size(step->bytes, &arena));
    arena_free(&arena);
    return true;
}

struct part_of_plan {
    const struct builtin_plan *plan;
    enum builtin_part part;
};

static bool install_in_child(const void *context, struct work_report *report, struct arena *arena,
                             struct error *err)
{
    const struct part_of_plan *work = context;
    (void)arena;
    return builtin_install(work->plan, work->part, note_progress, report, err);
}

static bool install(void *context, const struct builtin_plan *plan, enum builtin_part part,
                    struct error *err)
{
    static const char *const words[] = {
        [PART_ENGINE] = "Getting the engine (you can stop, and go on later)",
        [PART_MODEL] = "Getting the model (you can stop, and go on later)",
        [PART_EMBEDDER] = "Getting the embedder (you can stop, and go on later)",
    };
    const struct getting *getting = context;
    struct part_of_plan work = { plan, part };
    return waiting_work(getting->app, words[part], install_in_child, &work, getting->arena, err) !=
           NULL;
}

/* The person may leave the list, and keep the model that was planned. */
static void pick_model(const struct getting *getting, const struct builtin_plan *plan,
                       struct builtin_wish *wish)
{
    struct dialog which = { "Which model?",
                            .text = "A larger one is right more often, and is slower." };
    const char **names = NULL;
    size_t count = 0;
    const struct catalogue_entry *model = catalogue_next(&plan->catalogue, "model", NULL);
    for (; model != NULL; model = catalogue_next(&plan->catalogue, "model", model)) {
        if (model == plan->model)
            which.selected = (int)count;
        rows_add(&which.choices, getting->arena, "%s",
                 builtin_describe(plan, model, getting->arena));
        ARENA_PUSH(getting->arena, names, count, model->name);
    }
    int chosen = dialog_choose(getting->app, which);
    if (chosen >= 0 && (size_t)chosen < count)
        wish->name = names[chosen];
}

/* An engine is explained only where one is on offer. */
static const char *offer_text(const struct getting *getting, const struct builtin_plan *plan)
{
    struct buf text = { 0 };
    if (getting->why[0] != '\0')
        buf_printf(&text, "%s\n", getting->why);
    bool has_engine = false;
    for (size_t i = 0; i < plan->step_count; i++)
        if (plan->steps[i].part == PART_ENGINE)
            has_engine = true;
    if (has_engine)
        buf_puts(&text, "An engine is the program that runs a model on this computer.\n");
    if (text.len > 0)
        buf_putc(&text, '\n');
    buf_puts(&text, plan->summary);
    return arena_take(getting->arena, &text);
}

static bool agree(void *context, const struct builtin_plan *plan, struct builtin_wish *wish,
                  bool *again, struct error *err)
{
    enum { DOWNLOAD, DECLINE, ANOTHER };
    const struct getting *getting = context;
    bool optional = plan->optional || wish->no_model;
    struct dialog question = { optional ? "A download would help" : "This needs a download",
                               .text = offer_text(getting, plan) };
    rows_add(&question.choices, getting->arena, "Download it");
    rows_add(&question.choices, getting->arena, "%s", optional ? "Go on without it" : "Go back");
    if (plan->model != NULL)
        rows_add(&question.choices, getting->arena, "Choose a larger or smaller model");
    int chosen = dialog_choose(getting->app, question);
    if (chosen == DOWNLOAD)
        return true;
    if (chosen == ANOTHER) {
        pick_model(getting, plan, wish);
        *again = true;
    }
    return fail(err, ERR_CANCELLED, "Stopped.");
}

static const char *with_reason(const struct error *why, const char *outcome, struct arena *arena)
{
    return arena_printf(arena, "%s\n" DIM "%s" PLAIN "\n\n%s", why->message,
                        escape_line(why->detail, arena), outcome);
}

static void setback(void *context, const struct error *why, const char *outcome)
{
    const struct getting *getting = context;
    if (why->code != ERR_CANCELLED)
        dialog_tell(getting->app, "That did not work", with_reason(why, outcome, getting->arena));
}

/* Declining leads back to the first question, which offers a file and a server. */
static bool offer_next(void *context, const struct builtin_plan *plan,
                       const struct catalogue_entry *next, struct error *why)
{
    const struct getting *getting = context;
    struct arena *arena = getting->arena;
    struct dialog question = { arena_printf(arena, "%s could not be downloaded", plan->model->name),
                               with_reason(why, "What would you like instead?", arena),
                               .style = TROUBLE };
    if (next != NULL)
        rows_add(&question.choices, arena, "%s", builtin_describe(plan, next, arena));
    rows_add(&question.choices, arena, "Go back, to use a file or a server, or to try again");
    int chosen = dialog_choose(getting->app, question);
    if (next != NULL && chosen == 0)
        return true;
    return fail(why, ERR_CANCELLED, "Stopped.");
}

static bool set_up(struct app *app, struct builtin_wish wish, const char *why, struct arena *arena)
{
    struct getting getting = { app, why, arena };
    struct builtin_guide guide = { agree, install, setback, offer_next, &getting };
    struct error err;
    if (builtin_set_up(wish, &guide, arena, &err))
        return true;
    dialog_error(app, &err);
    return false;
}

bool use_builtin(struct app *app, const char *file, struct arena *arena)
{
    if (!set_up(app, (struct builtin_wish){ .file = file }, "", arena))
        return false;
    struct error err;
    if (configure_models((struct model_choice){ "", "", "", "", false }, arena, &err))
        return true;
    dialog_error(app, &err);
    return false;
}

bool get_builtin_for_web(struct app *app, struct arena *arena)
{
    const char *why = "Local keeps your server. Web gets a model of its own.";
    return set_up(app, (struct builtin_wish){ 0 }, why, arena);
}

void offer_embedder(struct app *app, struct arena *arena)
{
    const char *why = "Your server still writes the answers. To search your files well, Airlock "
                      "uses a small model of its own, the embedder.";
    struct settings settings;
    if (settings_read(app, &settings, arena) && !builtin_has_embedder(&settings))
        set_up(app, (struct builtin_wish){ .embedder = true, .no_model = true }, why, arena);
}
