/* The health check in the screens, and asking whether to keep a model that was tried. */
#include <stdio.h>
#include <string.h>

#include "tui/admin/setup/settings_model.h"
#include "tui/kit/dialog.h"
#include "tui/kit/escape.h"
#include "tui/kit/waiting.h"

static void show_step(void *context, const char *step)
{
    struct work_report *report = context;
    snprintf(report->progress, sizeof report->progress, "%s", step);
}

/* A server's own words and figures are shown only where they may explain a failure. */
static const char *line_for(const struct health_check *check, struct arena *arena)
{
    if (check->state == HEALTH_OK)
        return arena_printf(arena, ON_LOCAL "✓ " PLAIN "%s", check->words);
    if (check->state == HEALTH_WARNING)
        return arena_printf(arena, WARNING "! " PLAIN "%s " DIM "%s", check->words, check->fix);
    return arena_printf(arena, TROUBLE "✗ " PLAIN "%s %s " DIM "%s", check->words, check->fix,
                        escape_line(check->detail, arena));
}

/* The worst come first, where they are seen. A risk to secrets is worse than a weak model. */
enum rank { RANK_FAILED, RANK_RISK, RANK_WARNING, RANK_OK, RANKS };

static enum rank rank_of(const struct health_check *check)
{
    if (check->state == HEALTH_FAILED)
        return RANK_FAILED;
    if (check->state == HEALTH_OK)
        return RANK_OK;
    if (strcmp(check->id, "model.shared") == 0)
        return RANK_RISK;
    return RANK_WARNING;
}

static bool run_checks(const void *context, struct work_report *report, struct arena *arena,
                       struct error *err)
{
    static const char *const verdicts[] = {
        [HEALTH_OK] = ON_LOCAL "All is well.",
        [HEALTH_WARNING] = WARNING "It works, but note this:",
        [HEALTH_FAILED] = TROUBLE "Something needs fixing.",
    };
    const unsigned *parts = context;
    (void)err;
    struct health health = { .arena = arena, .announce = show_step, .context = report };
    health_run(&health, *parts);
    const char *text = arena_printf(arena, "%s\n", verdicts[health.worst]);
    for (enum rank rank = 0; rank < RANKS; rank++)
        for (size_t i = 0; i < health.count; i++)
            if (rank_of(health.checks[i]) == rank)
                text = arena_printf(arena, "%s\n%s", text, line_for(health.checks[i], arena));
    snprintf(report->text, sizeof report->text, "%s", text);
    return true;
}

const char *health_words(struct app *app, unsigned parts, struct arena *arena)
{
    const char *title = "Checking that all is in order";
    if (parts == HEALTH_MODELS)
        title = "This can take a few minutes";
    struct error err;
    const char *text = waiting_work(app, title, run_checks, &parts, arena, &err);
    if (text == NULL)
        dialog_error(app, &err);
    return text;
}

bool works_well_enough(struct app *app, struct arena *arena)
{
    enum { USE_IT, CHOOSE_ANOTHER };
    struct dialog question = { "The model",
                               .choices = CHOICES("Use this model", "Choose another") };
    question.text = health_words(app, HEALTH_MODELS, arena);
    if (question.text == NULL)
        question.text = TROUBLE "The model was not tried to the end, so it may not work.";
    if (question.text[0] == TROUBLE[0])
        question.selected = CHOOSE_ANOTHER;
    return dialog_choose(app, question) == USE_IT;
}
