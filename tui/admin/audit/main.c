/* airlock-audit: reads, searches and checks the audit log, which is full of agents' text. It is
 * confined as talk is, and may read the database and the public keys. */
#include "tui/admin/audit/audit_view.h"
#include "tui/admin/audit/command.h"
#include "tui/kit/errand.h"
#include "tui/kit/program.h"

static const struct command_handler handlers[] = { { "audit", audit_review_command }, { 0 } };

static void show_screen(struct app *app, const Pb__MonitorRequest *errand, Pb__Outcome *outcome,
                        struct arena *arena)
{
    (void)outcome;
    (void)arena;
    audit_view_open(app, errand->audit->text);
}

int main(int argc, char **argv)
{
    if (argc < 1 || !program_start())
        return 1;
    if (program_has_errand(argv))
        return errand_run(show_screen);
    return program_run_command(argv, handlers);
}
