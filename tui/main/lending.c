/* Lending the terminal to another program. The asker is stopped meanwhile, so it can neither draw,
 * nor read the keys, nor wake itself. */
#include <termios.h>
#include <unistd.h>

#include "base/files.h"
#include "base/utf8.h"
#include "tui/main/child.h"
#include "tui/main/foreground.h"
#include "tui/main/session.h"

static bool take_terminal_from(const struct session *asker, struct error *err)
{
    if (!foreground_has_begun())
        return fail(err, ERR_POLICY, "Blocked: only a screen can lead to another.");
    if (!child_pause(asker->pid))
        return fail(err, ERR_FAILED, "The screen that asked for this has ended.");
    foreground_wipe();
    return true;
}

static enum program program_for(const Pb__MonitorRequest *errand)
{
    switch (errand->body_case) {
    case PB__MONITOR_REQUEST__BODY_REVIEW:
        return PROGRAM_REVIEW;
    case PB__MONITOR_REQUEST__BODY_AUDIT:
        return PROGRAM_AUDIT;
    default:
        return PROGRAM_ADMIN;
    }
}

bool answer_with_screen(struct exchange *exchange, struct error *err)
{
    struct session *asker = exchange->session;
    struct session screen = { .program = program_for(exchange->request),
                              .call = asker->call,
                              .errand = exchange->request };
    if (!take_terminal_from(asker, err))
        return false;
    /* The asker cannot type, but it can make the terminal answer a question. */
    Pb__MonitorRequest__BodyCase kind = exchange->request->body_case;
    bool takes_a_file_in =
        kind == PB__MONITOR_REQUEST__BODY_ATTACH || kind == PB__MONITOR_REQUEST__BODY_IMPORT_CHATS;
    if (screen.program == PROGRAM_REVIEW || takes_a_file_in)
        tcflush(STDIN_FILENO, TCIFLUSH);
    bool ran = session_run(&screen, err);
    child_resume(asker->pid);
    if (!ran)
        return false;
    if (screen.outcome == NULL)
        return fail(err, ERR_FAILED,
                    "That screen ended by itself, and nothing was sent. Try again.");
    ANSWER(exchange, OUTCOME, outcome, screen.outcome);
    return true;
}

static bool run_editor(const struct session *asker, const char *path, struct error *err)
{
    static const char script[] = "exec ${VISUAL:-${EDITOR:-nano}} \"$1\"";
    const char *argv[] = { "/bin/sh", "-c", script, "sh", path, NULL };
    if (!take_terminal_from(asker, err))
        return false;
    foreground_use_shell_settings();
    pid_t pid;
    bool edited = child_start(argv, NULL, &pid, err) && child_wait(pid) == 0;
    child_resume(asker->pid);
    if (!edited)
        return fail(
            err, ERR_FAILED,
            "The editor failed, so your text is as it was. Install nano, or check $EDITOR.");
    return true;
}

static bool edit_in_folder(struct exchange *exchange, const char *folder, struct error *err)
{
    const char *path = arena_printf(&exchange->arena, "%s/message.txt", folder);
    if (!file_replace(path, slice_of(exchange->request->edit->text), err))
        return false;
    if (!run_editor(exchange->session, path, err))
        return false;
    struct buf bytes = { 0 };
    bool read = file_read(path, MIB, &bytes, err);
    if (read)
        answer_with_text(exchange, utf8_repaired(&exchange->arena, slice_trim(buf_slice(&bytes))));
    buf_free(&bytes);
    return read;
}

/* The file has a folder of its own, so that the editor's backups go with it. */
bool answer_edit(struct exchange *exchange, struct error *err)
{
    const char *folder =
        arena_printf(&exchange->arena, "%s.%d", path_in(PLACE_STATE, "run/editing"), getpid());
    if (!folder_make(folder, err))
        return false;
    bool edited = edit_in_folder(exchange, folder, err);
    struct error second;
    bool removed = folder_remove(folder, edited ? err : &second);
    return edited && removed;
}
