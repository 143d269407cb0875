#include <string.h>
#include <unistd.h>

#include "tui/admin/commands/commands.h"
#include "tui/admin/setup/never_send.h"
#include "tui/kit/command.h"
#include "tui/kit/input.h"

/* The words on the command line are one entry. Standard input has one a line, and keeps them out of
 * the shell's history. */
static const char *entries_of(struct invocation *call, struct error *err)
{
    const char *entry = args_joined(call, 1);
    if (call->arg_count > 1 && strcmp(entry, "-") != 0)
        return entry;
    if (isatty(STDIN_FILENO))
        remark(call, "Type one name or number a line, and then press Ctrl-D.\n");
    return input_text("-", call->arena, err);
}

static bool change_each(struct invocation *call, never_send_changer *change, struct error *err)
{
    const char *text = entries_of(call, err);
    if (text == NULL)
        return false;
    struct string_list entries = { 0 };
    size_t *line_numbers = NULL;
    size_t numbered = 0;
    struct slice rest = slice_of(text);
    struct slice line;
    for (size_t number = 1; slice_line(&rest, &line); number++) {
        if (slice_trim(line).len == 0)
            continue;
        ARENA_PUSH(call->arena, entries.items, entries.count, arena_text(call->arena, line));
        ARENA_PUSH(call->arena, line_numbers, numbered, number);
    }
    if (entries.count == 0)
        return wrong_usage(call, err, "No entry was given, so nothing changed.");

    size_t done;
    if (change(entries, &done, err))
        return true;
    if (line_numbers[done] > 1)
        remark(call, "Stopped at line %zu. The lines before it are done.\n", line_numbers[done]);
    return false;
}

static bool act(struct invocation *call, struct error *err)
{
    const char *action = call->args[0];
    if (strcmp(action, "add") == 0)
        return change_each(call, never_send_add_lines, err);
    if (strcmp(action, "remove") == 0)
        return change_each(call, never_send_remove_lines, err);
    if (call->arg_count == 1 && strcmp(action, "clear") == 0)
        return never_send_clear(err);
    if (call->arg_count == 1 && strcmp(action, "count") == 0)
        return true; /* every action ends by giving the count */
    return wrong_usage(
        call, err,
        "Say add, remove, count or clear. The list cannot be shown: it holds only hashes.");
}

bool never_send_command(struct invocation *call, struct error *err)
{
    size_t count;
    if (!act(call, err))
        return false;
    if (!never_send_count(&count, err))
        return false;
    call->result = json_pack("{sI}", "count", (json_int_t)count);
    say(call, "The never-send list has %zu %s.\n", count, count == 1 ? "entry" : "entries");
    return true;
}
