/* airlock: the person's program. */
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/process.h"
#include "tui/command.h"
#include "tui/plain.h"
#include "tui/words.h"

/* ASCII only, and with slashes escaped, so that a terminal finds no control and no link in it. */
static void print_json(json_t *value)
{
    char *text = json_dumps(value, JSON_ENSURE_ASCII | JSON_ESCAPE_SLASH | JSON_ENCODE_ANY);
    if (text == NULL)
        out_of_memory();
    for (const char *at = text; *at != '\0'; at++) {
        if (*at == 0x7F)
            fputs("\\u007f", stdout);
        else
            putchar_unlocked(*at);
    }
    putchar('\n');
    free(text);
}

static void report(struct invocation *call, const struct error *err)
{
    struct buf line = { 0 };
    buf_printf(&line, "airlock: %s", err->message);
    if (err->detail[0] != '\0')
        buf_printf(&line, " (%s)", words_detail(err, call->arena));
    buf_putc(&line, '\n');
    fflush(stdout);
    plain_print(stderr, buf_slice(&line));
    buf_free(&line);
    if (!json_is_object(call->result)) {
        json_decref(call->result);
        call->result = json_object();
    }
    json_object_set_new(call->result, "error",
                        json_pack("{ss ss ss}", "code", error_name(err->code), "message",
                                  err->message, "detail", err->detail));
}

int main(int argc, char **argv)
{
    struct arena arena = { 0 };
    struct client client = { 0 };
    struct invocation call = { .arena = &arena, .client = &client };
    struct error err;
    setlocale(LC_CTYPE, "");
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
        call.json |= strcmp(argv[i], "--json") == 0;
    const char *const *words = (const char *const *)argv + 1;
    if (argc > 1 && strcmp(words[0], "--json") == 0)
        words++;

    bool ok = process_init(&err) &&
              command_run(&call, words[0] ? words : (const char *[]){ "chat", NULL }, &err);
    if (!ok)
        report(&call, &err);
    if (call.json)
        print_json(call.result ? call.result : (call.result = json_object()));
    if (fflush(stdout) != 0 && ok)
        ok = fail_errno(&err, ERR_FAILED, "The output could not be written.", "standard output");
    json_decref(call.result);
    client_close(&client);
    arena_free(&arena);
    return ok ? call.status : error_exit_status(err.code);
}
