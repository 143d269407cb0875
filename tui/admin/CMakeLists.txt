file(GLOB migrations CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/schemas/migrations/*.sql)
list(LENGTH migrations version)

# Reading and checking the log, which both programs do.
add_library(audit_log STATIC
  audit/action.c audit/checkpoint.c audit/entry.c audit/lineage.c audit/lines.c audit/log.c
  audit/options.c audit/restores.c audit/stored.c audit/story.c audit/summary.c audit/verify.c)
target_link_libraries(audit_log PUBLIC kit_commands kit_keys PkgConfig::sqlite3)
target_compile_definitions(audit_log PUBLIC AIRLOCK_SCHEMA=${version})

confined_program(airlock-audit
  SOURCES audit/audit_dialogs.c audit/audit_pages.c audit/audit_view.c audit/command.c audit/main.c
          audit/description.c audit/match.c audit/picks.c audit/search.c
  LIBRARIES audit_log kit_screens)

add_library(accounts STATIC accounts/manage.c accounts/providers.c accounts/wish.c)
target_link_libraries(accounts PUBLIC ipc kit_text)
unit_test(providers accounts)

trusted_program(airlock-admin
  SOURCES audit/export_dialog.c audit/report.c audit/report_html.c backup/archive.c
          backup/archive_pack.c backup/archive_unpack.c backup/backup.c backup/backup_dialog.c
          backup/carry.c backup/log_writer.c backup/open_file.c backup/sealing.c
          accounts/account_page.c accounts/form.c
          accounts/accounts_dialog.c commands/accounts.c health/accounts.c
          commands/agent.c commands/audit.c
          commands/backup.c commands/config.c commands/doctor.c commands/down.c commands/exec.c
          commands/files.c commands/import.c commands/init.c commands/model.c
          commands/never_send.c commands/normalize.c commands/passphrase.c commands/restore.c
          commands/remote.c commands/serve_web.c health/far.c setup/remote.c setup/settings_remote.c
          commands/status.c commands/up.c gauge.c health/health.c health/servers.c health/walls.c
          main.c new_file.c send_file.c setup/agent_hermes.c setup/agent_install.c setup/agent_known.c
          health/search.c setup/configure.c setup/household.c setup/locked_files.c
          setup/context_advice.c setup/settings_search.c setup/settings_servers.c setup/settings_trial.c
          setup/never_send.c setup/settings_download.c setup/settings_model.c
          setup/settings_steps.c setup/settings_view.c setup/shown_files.c
          attach.c attach_rules.c
          import_dialog.c setup/unread_files.c
  LIBRARIES accounts audit_log builtin kit_host kit_screens never_send_list search_services survey)
