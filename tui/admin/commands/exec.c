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

static void take_output(struct invocation *call, struct streams *streams, int which)
{
    struct buf *text = &streams->pending[which];
    size_t before = text->len;
    ssize_t got = read(streams->items[which].fd, buf_reserve(text, 64 * KIB), 64 * KIB);
    if (got > 0 && before < KEPT_MAX)
        buf_commit(text, (size_t)got);
    else if (got == 0 || (got < 0 && errno != EINTR))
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

static void pass_input(struct streams *streams)
{
    struct buf *bytes = &streams->pending[TO_CELL];
    bool reading = bytes->len == 0;
    ssize_t moved = reading ? read(STDIN_FILENO, buf_reserve(bytes, 64 * KIB), 64 * KIB)
                            : write(streams->items[TO_CELL].fd, bytes->ptr, bytes->len);
    if (moved > 0)
        (reading ? buf_commit : buf_drop_front)(bytes, (size_t)moved);
    else if (moved == 0 || (errno != EINTR && errno != EAGAIN))
        fd_close(&streams->items[TO_CELL].fd);
}

static void relay(struct invocation *call, struct streams *streams)
{
    struct pollfd *items = streams->items;
    while (items[FROM_OUT].fd >= 0 || items[FROM_ERRORS].fd >= 0) {
        bool wants_input = items[TO_CELL].fd >= 0 && streams->pending[TO_CELL].len == 0;
        items[OUR_INPUT] = (struct pollfd){ wants_input ? STDIN_FILENO : -1, POLLIN, 0 };
        items[TO_CELL].events = wants_input ? 0 : POLLOUT;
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

bool exec_command(struct invocation *call, struct error *err)
{
    if ((option(call, "web") != NULL) == (option(call, "local") != NULL))
        return wrong_usage(call, err, "Give one of --web and --local.");
    /* The cell can read the index, which may still hold a file that is now withheld. */
    if (option(call, "local") &&
        !files_refresh(&(struct index_request){ .seconds = 1 }, call->arena, err))
        return false;
    int in[2], out[2], errors[2];
    if (pipe2(in, O_CLOEXEC) || pipe2(out, O_CLOEXEC) || pipe2(errors, O_CLOEXEC) ||
        fcntl(in[1], F_SETFL, O_NONBLOCK))
        return fail_errno(err, ERR_FAILED, "Too many files are open. Close some programs.", "pipe");
    struct cell cell = {
        option(call, "web") ? "web" : "local", NULL, call->args, in[0], out[1], errors[1], -1
    };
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
    for (size_t i = 0; i < COUNT(streams.pending); i++)
        buf_free(&streams.pending[i]);
    return true;
}
