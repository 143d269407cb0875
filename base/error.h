/* Fail once, pass it up, show it at the edge. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdbool.h>

#include "base/memory.h"

/* The names of these codes are on the wire, in JSON and in the audit log. */
enum error_code {
    ERR_FAILED,
    ERR_USAGE,
    ERR_POLICY,
    ERR_LIMIT,
    ERR_NOT_FOUND,
    ERR_BUSY,
    ERR_SETTINGS,
    ERR_STORE,
    ERR_PROTOCOL,
    ERR_SERVICE,
    ERR_WALL,
    ERR_AGENT,
    ERR_CANCELLED,
    ERR_FILE,
    ERR_WEB,
    ERR_WEB_BLOCKED,
    ERR_MODEL,
    ERR_MODEL_DOWN,
    ERR_MODEL_SLOW,
    ERR_MODEL_LOADING,
    ERR_MODEL_CONTEXT,
    ERR_MODEL_CUT_OFF,
};

/* `message` is our own sentence, with the cause and the cure. It is always a literal, so that no
 * agent text rides along. Anyone's words go in `detail`, which is valid UTF-8 but is escaped where
 * it is shown. */
struct error {
    enum error_code code;
    char message[320];
    char detail[512];
};

void error_set(struct error *err, enum error_code code, const char *message, const char *detail);
PRINTF_LIKE(4, 5)
void error_format(struct error *err, enum error_code code, const char *message, const char *format,
                  ...);
void error_errno(struct error *err, enum error_code code, const char *message, const char *subject);

/* These are false, for `return fail(...)`; macros, so that analyzers can see that. */
#define fail(err, code, message) (error_set(err, code, "" message, ""), false)
#define fail_with(err, code, message, ...) (error_format(err, code, "" message, __VA_ARGS__), false)
/* The detail is "subject: what errno says". */
#define fail_errno(err, code, message, subject) (error_errno(err, code, "" message, subject), false)

const char *error_name(enum error_code code);
enum error_code error_from_name(const char *name);
/* 1 failed, 2 wrong usage, 3 refused by policy or a limit. */
int error_exit_status(enum error_code code);
/* For helper programs: writes the error to standard error, and gives the exit status. */
int error_report(const struct error *err);

#endif
