/* airlock-review: shows a draft, and signs it if the person says so. It is the only program that
 * reads the signing key in daily use, and it takes nothing from talk but a draft's id. */
#include "tui/kit/errand.h"
#include "tui/kit/program.h"
#include "tui/review/approve.h"
#include "tui/review/review.h"

static void show_draft(struct app *app, const Pb__MonitorRequest *errand, Pb__Outcome *outcome,
                       struct arena *arena)
{
    review_run(app, errand->review->id, outcome, arena);
}

/* It prints nothing, since the command's one result is talk's to print. */
static int sign_for_command(char *const *argv)
{
    struct arena arena = { 0 };
    struct client client = { 0 };
    struct invocation call = { .arena = &arena, .client = &client };
    struct error err;
    const char *const *words = command_begin(&call, argv);
    bool ok = command_parse(&call, words, &err) && approve_sign(&call, &err);
    arena_free(&arena);
    return ok ? 0 : monitor_report(&err);
}

int main(int argc, char **argv)
{
    if (argc < 1 || !program_start())
        return 1;
    if (program_has_errand(argv))
        return errand_run(show_draft);
    return sign_for_command(argv);
}
