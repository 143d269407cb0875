/* The words after `airlock audit`. Two programs share them: the confined one reads and checks, and
 * admin writes exports and checkpoints. */
#ifndef TUI_ADMIN_AUDIT_ACTION_H
#define TUI_ADMIN_AUDIT_ACTION_H

#include "tui/admin/audit/verify.h"
#include "tui/kit/command.h"

struct audit_run {
    struct invocation *call;
    const char *argument; /* NULL if there is none */
    sqlite3 *log;
    struct log_filter filter;
    uint64_t printed; /* items of a JSON array, or rows */
};

#define AUDIT_FILTERS " since until direction kind conversation before "

struct audit_action {
    const char *name;
    int min_args, max_args;
    bool opens_log;
    const char *options; /* those that it takes, each between spaces */
    bool (*run)(struct audit_run *run, struct error *err);
};

/* `actions` ends with { 0 }. Its first is for a command line that names none. */
MUST_CHECK bool audit_action_run(struct invocation *call, const struct audit_action *actions,
                                 struct error *err);
/* Ends the JSON array that was being printed, which is the command's one value. */
void audit_end_array(struct audit_run *run);
/* Verifies an export, or this home's log if `file` is NULL, and sets the result. `checkpoint_path`
 * may be NULL. A log that is not intact is a failure. */
MUST_CHECK bool audit_check(struct audit_run *run, const char *file, const char *checkpoint_path,
                            struct verdict *verdict, struct error *err);

#endif
