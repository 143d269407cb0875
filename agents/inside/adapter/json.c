#include "agents/inside/adapter/json.h"

#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"

enum { ESCAPE_LEN = 6, METHOD_NOT_FOUND = -32601 };
static const char replacement[ESCAPE_LEN] = { '\\', 'u', 'f', 'f', 'f', 'd' };

/* The value of the \uXXXX at `at`, or -1. */
static long escaped_unit(const char *at)
{
    char digits[5] = { 0 };
    if (at[0] != '\\' || at[1] != 'u' || strnlen(at, ESCAPE_LEN) < ESCAPE_LEN)
        return -1;
    return strtol(memcpy(digits, at + 2, 4), NULL, 16);
}

/* A tool's output may hold NUL, and JavaScript cuts strings in the middle of a surrogate pair. */
static void mend_escapes(char *text)
{
    char *at = strchr(text, '\\');
    while (at != NULL && at[1] != '\0') {
        long unit = escaped_unit(at);
        if (unit >> 10 == 0xD800 >> 10 && escaped_unit(at + ESCAPE_LEN) >> 10 == 0xDC00 >> 10)
            at += ESCAPE_LEN;
        else if (unit == 0 || unit >> 11 == 0xD800 >> 11)
            memcpy(at, replacement, sizeof replacement);
        at = strchr(at + 2, '\\');
    }
}

json_t *object_parse(struct slice untrusted_bytes)
{
    struct buf text = { 0 };
    utf8_repair(&text, untrusted_bytes);
    if (text.len > 0)
        mend_escapes(text.ptr);
    json_t *value = json_loads(buf_text(&text), 0, NULL);
    buf_free(&text);
    if (json_is_object(value))
        return value;
    json_decref(value);
    return NULL;
}

bool text_is(const json_t *object, const char *key, const char *wanted)
{
    return strcmp(text_at(object, key), wanted) == 0;
}

void line_put(struct buf *out, json_t *value)
{
    char *text = json_dumps(value, JSON_COMPACT);
    if (text == NULL)
        out_of_memory();
    buf_printf(out, "%s\n", text);
    free(text);
    json_decref(value);
}

json_t *rpc_answer(const json_t *request, json_t *result)
{
    json_t *id = json_object_get(request, "id");
    if (result != NULL)
        return json_pack("{ss sO so}", "jsonrpc", "2.0", "id", id, "result", result);
    return json_pack("{ss sO s{si ss}}", "jsonrpc", "2.0", "id", id, "error", "code",
                     METHOD_NOT_FOUND, "message", "Method not found");
}
