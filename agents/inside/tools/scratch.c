/* Commands, and writing. The cell's walls limit both: nothing here is a guard. */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "agents/inside/index/words.h"
#include "agents/inside/reader/child.h"
#include "agents/inside/tools/evidence.h"
#include "agents/inside/tools/paths.h"
#include "base/files.h"
#include "base/utf8.h"

enum { COMMAND_SECONDS = 60, OUTPUT_MIB = 4 };

static bool save(const char *path, struct slice text)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_NONBLOCK | O_CLOEXEC | O_TRUNC, 0600);
    bool ok = fd >= 0 && fd_write_all(fd, text);
    fd_close(&fd);
    return ok;
}

static const char *describe_end(int status, struct arena *arena)
{
    if (status == CHILD_TOO_SLOW)
        return arena_printf(arena, "It was stopped after %d seconds.", COMMAND_SECONDS);
    if (status == CHILD_TOO_MUCH)
        return arena_printf(arena, "It was stopped after %d MiB of output.", OUTPUT_MIB);
    if (status != 0)
        return arena_printf(arena, "It ended with status %d.", status);
    return "";
}

/* Running the command again for each page could do its work twice, so the rest goes to a file. */
static void show_output(struct tool_call *call, struct slice output)
{
    static unsigned serial;
    if (output.len == 0) {
        buf_puts(&call->result, "[No output.]");
        return;
    }
    struct slice start = words_prefix(output, tool_room(call));
    buf_append(&call->result, start);
    if (start.len == output.len)
        return;
    serial++;
    const char *folder = getenv("TMPDIR");
    if (folder == NULL)
        folder = "/tmp";
    const char *path = arena_printf(call->arena, "%s/output-%u.txt", folder, serial);
    if (save(path, slice_skip(output, start.len)))
        buf_printf(&call->result, "\n[Cut short. For the rest, use read_file on %s]", path);
    else
        buf_puts(&call->result, "\n[Cut short.]");
}

void files_run(struct tool_call *call)
{
    if (!tool_needs(call, "command"))
        return;
    const char *command = tool_text(call, "command");
    /* A second after we give up, `timeout` ends whatever the command left running. */
    const char *script = arena_printf(
        call->arena, "exec 2>&1; timeout -s KILL %d sh -c \"$0\"; exit $?", COMMAND_SECONDS + 1);
    struct child child = { (const char *[]){ "sh", "-c", script, command, NULL },
                           child_input(slice_of("")), OUTPUT_MIB * MIB, COMMAND_SECONDS };
    struct buf bytes = { 0 }, output = { 0 };
    int status = child_run(&child, &bytes, NULL);
    const char *end = describe_end(status, call->arena);
    close(child.input);
    utf8_repair(&output, buf_slice(&bytes));
    door_activity(PB__ACTIVITY__KIND__RAN_COMMAND, command, end);
    if (end[0] != '\0')
        buf_printf(&call->result, "%s\n", end);
    show_output(call, buf_slice(&output));
    evidence_command(command, buf_text(&output));
    buf_free(&bytes);
    buf_free(&output);
}

/* A path that leads anywhere else keeps only its name. */
static const char *scratch_path(const char *wanted, struct arena *arena)
{
    if (path_within(wanted, SCRATCH)) {
        wanted += strlen(SCRATCH);
        if (wanted[0] == '/')
            wanted++;
    }
    if (wanted[0] == '/' || strstr(wanted, "../") != NULL)
        wanted = strrchr(wanted, '/') + 1;
    bool has_no_name = strspn(wanted, ".") == strlen(wanted); /* "", "." or ".." */
    if (has_no_name)
        wanted = "note.txt";
    return arena_printf(arena, SCRATCH "/%s", wanted);
}

void files_write(struct tool_call *call)
{
    if (!tool_needs(call, "text"))
        return;
    const char *text = tool_text(call, "text");
    evidence_own_words(text);
    const char *wanted = paths_tidy(tool_text(call, "path"), call->arena);
    const char *path = scratch_path(wanted, call->arena);
    const char *folder = dirname(arena_strdup(call->arena, path));
    struct error err;
    if (folder_make(folder, &err) && save(path, slice_of(text))) {
        door_activity(PB__ACTIVITY__KIND__WROTE_FILE, path, "");
        buf_printf(&call->result,
                   "Saved as %s, in the scratch folder. Nothing was sent, and no calendar or "
                   "shared file changed: the person must save it from the chat.",
                   path);
        return;
    }
    const char *why =
        arena_printf(call->arena, "Error: it could not be written: %s.", strerror(errno));
    door_activity(PB__ACTIVITY__KIND__USED_TOOL, path, why);
    buf_puts(&call->result, why);
}
