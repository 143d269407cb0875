/* Fills and reports errors. Their texts are always valid UTF-8, so any error can go in a message.
 */
#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/utf8.h"

static const char *const names[] = {
    [ERR_FAILED] = "failed",
    [ERR_USAGE] = "usage",
    [ERR_POLICY] = "policy",
    [ERR_LIMIT] = "limit",
    [ERR_NOT_FOUND] = "not_found",
    [ERR_BUSY] = "busy",
    [ERR_SETTINGS] = "settings",
    [ERR_STORE] = "store",
    [ERR_PROTOCOL] = "protocol",
    [ERR_SERVICE] = "service",
    [ERR_WALL] = "wall",
    [ERR_AGENT] = "agent",
    [ERR_CANCELLED] = "cancelled",
    [ERR_FILE] = "file",
    [ERR_WEB] = "web",
    [ERR_WEB_BLOCKED] = "web_blocked",
    [ERR_MODEL] = "model",
    [ERR_MODEL_DOWN] = "model_down",
    [ERR_MODEL_SLOW] = "model_slow",
    [ERR_MODEL_LOADING] = "model_loading",
    [ERR_MODEL_CONTEXT] = "model_context",
    [ERR_MODEL_CUT_OFF] = "model_cut_off",
};

/* We look this far past a limit, so that a character that straddles it is seen whole, and is
 * dropped rather than taken for a bad one. */
enum { LONGEST_CHARACTER = 4 };

static void copy_text(char *to, size_t size, const char *from)
{
    struct slice start = { from, strnlen(from, size + LONGEST_CHARACTER) };
    struct buf text = { 0 };
    utf8_repair(&text, start);
    struct slice fits = utf8_prefix(buf_slice(&text), size - 1);
    memcpy(to, fits.ptr, fits.len);
    to[fits.len] = '\0';
    buf_free(&text);
}

void error_set(struct error *err, enum error_code code, const char *message, const char *detail)
{
    err->code = code;
    copy_text(err->message, sizeof err->message, message);
    copy_text(err->detail, sizeof err->detail, detail);
}

void error_format(struct error *err, enum error_code code, const char *message, const char *format,
                  ...)
{
    char detail[sizeof err->detail + LONGEST_CHARACTER];
    va_list args;
    va_start(args, format);
    vsnprintf(detail, sizeof detail, format, args);
    va_end(args);
    error_set(err, code, message, detail);
}

void error_errno(struct error *err, enum error_code code, const char *message, const char *subject)
{
    error_format(err, code, message, "%s: %s", subject, strerror(errno));
}

const char *error_name(enum error_code code)
{
    return names[code];
}

enum error_code error_from_name(const char *name)
{
    for (size_t i = 0; i < COUNT(names); i++)
        if (strcmp(names[i], name) == 0)
            return (enum error_code)i;
    return ERR_FAILED;
}

int error_exit_status(enum error_code code)
{
    if (code == ERR_POLICY || code == ERR_LIMIT)
        return 3;
    if (code == ERR_USAGE)
        return 2;
    return 1;
}

int error_report(const struct error *err)
{
    if (err->detail[0] != '\0')
        fprintf(stderr, "%s (%s)\n", err->message, err->detail);
    else
        fprintf(stderr, "%s\n", err->message);
    return error_exit_status(err->code);
}
