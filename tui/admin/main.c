/* airlock-admin: set-up, settings, backups and checks. It has all of the person's rights, and shows
 * no conversation. */
#include "tui/admin/accounts/account_page.h"
#include "tui/admin/attach.h"
#include "tui/admin/audit/export_dialog.h"
#include "tui/admin/commands/commands.h"
#include "tui/admin/send_file.h"
#include "tui/admin/setup/settings_view.h"
#include "tui/kit/errand.h"
#include "tui/kit/program.h"

static const struct command_handler handlers[] = {
    { "accounts", accounts_command },
    { "agent", agent_command },
    { "ask", attach_command },
    { "audit", audit_command },
    { "backup", backup_command },
    { "config", config_command },
    { "doctor", doctor_command },
    { "down", down_command },
    { "exec", exec_command },
    { "files", files_command },
    { "import", import_command },
    { "init", init_command },
    { "model", model_command },
    { "never-send", never_send_command },
    { "normalize", normalize_command },
    { "passphrase", passphrase_command },
    { "remote", remote_command },
    { "restore", restore_command },
    { "serve-web", serve_web_command },
    { "status", status_command },
    { "up", up_command },
    { 0 },
};

static void show_screen(struct app *app, const Pb__MonitorRequest *errand, Pb__Outcome *outcome,
                        struct arena *arena)
{
    switch (errand->body_case) {
    case PB__MONITOR_REQUEST__BODY_SET_UP:
        set_up_run(app);
        break;
    case PB__MONITOR_REQUEST__BODY_SETTINGS:
        settings_view_open(app);
        break;
    case PB__MONITOR_REQUEST__BODY_HEALTH:
        health_view_open(app);
        break;
    case PB__MONITOR_REQUEST__BODY_UNREAD_FILES:
        settings_step_open(app, ask_unread);
        break;
    case PB__MONITOR_REQUEST__BODY_IMPORT_CHATS:
        settings_step_open(app, ask_import);
        break;
    case PB__MONITOR_REQUEST__BODY_ACCOUNT:
        account_page_open(app, errand->account->text, arena);
        break;
    case PB__MONITOR_REQUEST__BODY_SEND_FILE:
        outcome->draft = send_file_ask(app, errand->send_file->text, arena);
        break;
    case PB__MONITOR_REQUEST__BODY_ATTACH:
        attach_ask(app, errand->attach, outcome, arena);
        break;
    case PB__MONITOR_REQUEST__BODY_AUDIT_EXPORT:
        audit_export_ask(app, arena);
        break;
    default:
        break;
    }
}

int main(int argc, char **argv)
{
    if (argc < 1 || !program_start())
        return 1;
    if (program_has_errand(argv))
        return errand_run(show_screen);
    return program_run_command(argv, handlers);
}
