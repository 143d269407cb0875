/* airlock: the person's program. */
#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "base/process.h"
#include "tui/kit/as_json.h"
#include "tui/kit/command.h"
#include "tui/kit/escape.h"
#include "tui/kit/phrases.h"

static void report(struct invocation *call, const struct error *err)
{
    struct buf line = { 0 };
    buf_printf(&line, "airlock: %s", err->message);
    if (err->detail[0] != '\0')
        buf_printf(&line, " (%s)", phrase_detail(err, call->arena));
    buf_putc(&line, '\n');
    fflush(stdout);
    escape_print(stderr, buf_slice(&line));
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
    if (call.json) {
        call.result = call.result ? call.result : json_object();
        print_json(stdout, call.result, JSON_ENCODE_ANY);
        putchar('\n');
    }
    if ((fflush(stdout) != 0 || ferror(stdout)) && ok) {
        ok = fail(&err, ERR_FAILED, "The output could not be written. Check where it is sent.");
        if (errno != EPIPE) /* a reader such as head has had enough */
            report(&call, &err);
    }
    json_decref(call.result);
    client_close(&client);
    arena_free(&arena);
    return ok ? call.status : error_exit_status(err.code);
}
