#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "base/cell.h"
#include "base/files.h"
#include "base/process.h"
#include "base/utf8.h"
#include "ipc/files_client.h"
#include "tui/admin/commands/commands.h"
#include "tui/kit/command.h"
#include "tui/kit/escape.h"

/* The cell gets pipes, never our terminal, and what it prints is only text. */
enum { TO_CELL, FROM_OUT, FROM_ERRORS, OUR_INPUT };
#define KEPT_MAX (16 * MIB) /* of each stream, under --json */

struct streams {
    struct pollfd items[4];
    struct buf pending[3];
};

/* `got` is what read() gave. */
static bool has_ended(ssize_t got)
{
    if (got < 0)
        return errno != EINTR;
    return got == 0;
}

static void take_output(struct invocation *call, struct streams *streams, int which)
{
    struct buf *text = &streams->pending[which];
    size_t before = text->len;
    ssize_t got = read(streams->items[which].fd, buf_reserve(text, 64 * KIB), 64 * KIB);
    if (got > 0 && before < KEPT_MAX)
        buf_commit(text, (size_t)got);
    else if (has_ended(got))
        fd_close(&streams->items[which].fd);
    if (call->json)
        return;
    /* The last character may be only partly here. */
    struct slice whole = buf_slice(text);
    if (got > 0 && (text->ptr[text->len - 1] & 0x80))
        whole = utf8_prefix(whole, whole.len - 1);
    escape_print(which == FROM_OUT ? stdout : stderr, whole);
    buf_drop_front(text, whole.len);
    if (fflush(stdout) != 0)
        fd_close(&streams->items[which].fd);
}

/* Our input is read only once the cell has taken all of the last piece. */
static void pass_input(struct streams *streams)
{
    struct buf *bytes = &streams->pending[TO_CELL];
    ssize_t moved;
    if (bytes->len == 0) {
        moved = read(STDIN_FILENO, buf_reserve(bytes, 64 * KIB), 64 * KIB);
        if (moved > 0)
            buf_commit(bytes, (size_t)moved);
    } else {
        moved = write(streams->items[TO_CELL].fd, bytes->ptr, bytes->len);
        if (moved > 0)
            buf_drop_front(bytes, (size_t)moved);
    }
    bool try_later = moved < 0 && errno == EAGAIN;
    if (has_ended(moved) && !try_later)
        fd_close(&streams->items[TO_CELL].fd);
}

static void relay(struct invocation *call, struct streams *streams)
{
    struct pollfd *items = streams->items;
    while (items[FROM_OUT].fd >= 0 || items[FROM_ERRORS].fd >= 0) {
        bool wants_input = items[TO_CELL].fd >= 0 && streams->pending[TO_CELL].len == 0;
        if (wants_input) {
            items[OUR_INPUT] = (struct pollfd){ STDIN_FILENO, POLLIN, 0 };
            items[TO_CELL].events = 0;
        } else {
            items[OUR_INPUT] = (struct pollfd){ .fd = -1 };
            items[TO_CELL].events = POLLOUT;
        }
        if (poll(items, COUNT(streams->items), -1) <= 0)
            continue;
        if (items[TO_CELL].revents & POLLERR)
            fd_close(&items[TO_CELL].fd);
        else if (items[TO_CELL].revents || items[OUR_INPUT].revents)
            pass_input(streams);
        for (int which = FROM_OUT; which <= FROM_ERRORS; which++)
            if (items[which].revents)
                take_output(call, streams, which);
    }
}

static json_t *describe_output(const struct buf *bytes)
{
    struct buf text = { 0 };
    utf8_repair(&text, buf_slice(bytes));
    json_t *value = json_string(buf_text(&text));
    buf_free(&text);
    return value;
}

static bool make_pipes(int in[static 2], int out[static 2], int errors[static 2])
{
    int *pipes[] = { in, out, errors };
    for (size_t i = 0; i < COUNT(pipes); i++)
        if (pipe2(pipes[i], O_CLOEXEC) != 0)
            return false;
    /* A cell that does not read its input must not stop us from reading its output. */
    return fcntl(in[1], F_SETFL, O_NONBLOCK) == 0;
}

bool exec_command(struct invocation *call, struct error *err)
{
    bool web = option(call, "web") != NULL;
    bool local = option(call, "local") != NULL;
    if (web == local)
        return wrong_usage(call, err, "Give one of --web and --local.");
    /* The cell can read the index, which may still hold a file that is now withheld. */
    struct index_request refresh = { .seconds = 1 };
    if (local && !files_refresh(&refresh, call->arena, err))
        return false;
    if (web && !call->json)
        fputs("This cell has the system's own programs, which local cells read too. A web turn "
              "has copies of its own.\n",
              stderr);
    int in[2], out[2], errors[2];
    if (!make_pipes(in, out, errors))
        return fail_errno(err, ERR_FAILED, "Too many files are open. Close some programs.", "pipe");
    struct cell cell = { .profile = web ? "web-exec" : "local",
                         .argv = call->args,
                         .in = in[0],
                         .out = out[1],
                         .errors = errors[1],
                         .door = -1 };
    pid_t pid;
    if (!cell_start(&cell, &pid, err))
        return false;
    close(in[0]);
    close(out[1]);
    close(errors[1]);
    struct streams streams = {
        .items = { { in[1], 0, 0 }, { out[0], POLLIN, 0 }, { errors[0], POLLIN, 0 } }
    };
    relay(call, &streams);
    fd_close(&streams.items[TO_CELL].fd);
    call->status = process_wait(pid);
    call->result = json_pack("{si so so}", "status", call->status, "stdout",
                             describe_output(&streams.pending[FROM_OUT]), "stderr",
                             describe_output(&streams.pending[FROM_ERRORS]));
    json_object_set_new(call->result, "system_programs", json_true());
    for (size_t i = 0; i < COUNT(streams.pending); i++)
        buf_free(&streams.pending[i]);
    return true;
}
