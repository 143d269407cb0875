/* JSON in one layout, with \u escapes decoded so that a search finds the words. Numbers keep their
 * spelling, which printing the parsed value would lose. */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "agents/inside/reader/formats.h"

#define LAID_OUT_MAX (4 * MIB)
enum { INDENT_MAX = 16 };

static json_t *parse(struct slice text)
{
    size_t flags = JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL;
    return json_loadb(text.ptr, text.len, flags, NULL);
}

/* Gives the length of the string that starts at `at`, which is known to be well formed. */
static size_t write_string(struct buf *out, const char *at)
{
    size_t len = 1;
    while (at[len] != '"')
        len += at[len] == '\\' ? 2 : 1;
    len++; /* the closing quote */
    json_t *value = parse((struct slice){ at, len });
    char *plain = json_dumps(value, JSON_ENCODE_ANY);
    if (plain == NULL)
        out_of_memory();
    buf_puts(out, plain);
    free(plain);
    json_decref(value);
    return len;
}

static void new_line(struct buf *out, int depth)
{
    lines_break(out, 1);
    buf_printf(out, "%*s", 2 * (depth < INDENT_MAX ? depth : INDENT_MAX), "");
}

static void lay_out(struct buf *out, const char *at)
{
    int depth = 0;
    for (;;) {
        at += strspn(at, " \t\r\n");
        if (*at == '\0')
            return;
        if (*at == '"') {
            at += write_string(out, at);
            continue;
        }
        char mark = *at;
        at++;
        if (mark == '}' || mark == ']') {
            depth--;
            new_line(out, depth);
        }
        buf_putc(out, mark);
        if (mark == ':')
            buf_putc(out, ' ');
        if (mark == '{' || mark == '[')
            depth++;
        if (mark == '{' || mark == '[' || mark == ',')
            new_line(out, depth);
    }
}

/* JSON Lines, JSON with comments, and large files are still good text, and are kept as written. */
bool read_json(const struct source *source, struct result *result)
{
    json_t *value = source->bytes.len <= LAID_OUT_MAX ? parse(source->bytes) : NULL;
    if (value != NULL)
        lay_out(&result->text, source->bytes.ptr);
    else
        buf_append(&result->text, source->bytes);
    json_decref(value);
    return true;
}
