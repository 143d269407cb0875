/* Set-up on the first run, and the same questions later as settings. */
#ifndef TUI_ADMIN_SETUP_SETTINGS_VIEW_H
#define TUI_ADMIN_SETUP_SETTINGS_VIEW_H

#include "tui/admin/health/health.h"
#include "tui/kit/view.h"

/* The person may leave before the keys are made. */
void set_up_run(struct app *app);
void settings_view_open(struct app *app);
void health_view_open(struct app *app);

/* Each asks about one matter and stores the answer. False if the person went back. */
typedef bool settings_step(struct app *app, struct arena *arena);
settings_step ask_model, ask_folders, ask_search, ask_household, ask_passphrase, ask_never_send,
    ask_accounts, ask_backup, ask_withheld, ask_locked, ask_remote, ask_other;
settings_step ask_unread, ask_import;
/* Opens one of them by itself, for the menu. */
void settings_step_open(struct app *app, settings_step *step);

/* What the checks found, in sentences; NULL if they were stopped. */
const char *health_words(struct app *app, unsigned parts, struct arena *arena);
/* These show a failure to the person. */
bool settings_read(struct app *app, struct settings *settings, struct arena *arena);
bool settings_write(struct app *app, const char *key, const char *value, struct arena *arena);
bool settings_write_list(struct app *app, const char *key, struct string_list values,
                         struct arena *arena);
/* A copy that has `value` once, at its end, and one that lacks it. */
struct string_list list_with(struct string_list before, const char *value, struct arena *arena);
struct string_list list_without(struct string_list before, const char *value, struct arena *arena);

#endif
