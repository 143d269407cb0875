#include "agents/inside/adapter/agent.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

#include "agents/inside/adapter/chat.h"
#include "agents/inside/adapter/turn.h"
#include "base/files.h"

#define TEMPLATE "/airlock-home"
#define HOME "/dev/shm/home" /* in memory, so it ends with the cell */
#define TEMPLATE_FILE_MAX (64 * MIB)
#define BANNER_MAX (64 * KIB)
enum { TICK_MS = 200, LOG_BYTES = 300 };

static int copy_entry(const char *path, const struct stat *info, int kind, struct FTW *place)
{
    (void)place;
    struct buf bytes = { 0 };
    struct error err;
    char *copy = xasprintf(HOME "%s", path + strlen(TEMPLATE));
    if (kind == FTW_D && !folder_make(copy, &err))
        turn_fail("its home could not be made: %s", err.detail);
    if (kind == FTW_F && S_ISREG(info->st_mode) &&
        !(file_read(path, TEMPLATE_FILE_MAX, &bytes, &err) &&
          file_replace(copy, buf_slice(&bytes), &err) && chmod(copy, info->st_mode | 0600) == 0))
        turn_fail("%s in the template of its home could not be copied; a file may have 64 MiB",
                  path + strlen(TEMPLATE "/"));
    buf_free(&bytes);
    free(copy);
    return 0;
}

static void make_home(void)
{
    mkdir(HOME, 0700);
    nftw(TEMPLATE, copy_entry, 16, 0); /* there may be no template */
    setenv("HOME", HOME, 1);
}

/* The key is a stand-in: most clients will not start without one. */
static void name_model(void)
{
    struct arena arena = { 0 };
    setenv("OPENAI_BASE_URL", arena_printf(&arena, "http://127.0.0.1:%d/v1", MODEL_PORT), 0);
    setenv("OPENAI_API_KEY", "none", 0);
    setenv("OPENAI_MODEL", CHAT_MODEL, 0);
    setenv("AIRLOCK_CONTEXT_TOKENS", arena_printf(&arena, "%u", turn.task->context_tokens), 1);
    arena_free(&arena);
}

/* Our own children need no preload, and an image has a C library of its own. */
static char **agent_environment(struct arena *arena)
{
    char **variables = NULL;
    size_t count = 0;
    for (char **variable = environ; *variable != NULL; variable++)
        ARENA_PUSH(arena, variables, count, *variable);
    if (getenv("LD_PRELOAD") == NULL && access("/host", F_OK) != 0)
        ARENA_PUSH(arena, variables, count,
                   arena_strdup(arena, "LD_PRELOAD=/airlock/main-stack.so"));
    ARENA_PUSH(arena, variables, count, NULL);
    return variables;
}

/* Gives our end of a pipe whose other end becomes the agent's descriptor `number`. */
static int plumb(posix_spawn_file_actions_t *actions, int number, int *theirs)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        turn_fail("it could not be started: %s", strerror(errno));
    int ours = ends[number == STDIN_FILENO];
    *theirs = ends[number != STDIN_FILENO];
    fcntl(ours, F_SETFL, O_NONBLOCK);
    posix_spawn_file_actions_adddup2(actions, *theirs, number);
    return ours;
}

void agent_start(struct agent *agent, const char *command)
{
    make_home();
    name_model();
    setenv("NO_COLOR", "1", 0); /* its complaints are shown as text */
    wordexp_t words;
    if (wordexp(command, &words, WRDE_NOCMD) != 0 || words.we_wordc == 0)
        turn_fail("the %s side's agent must be one command with its arguments, with no ; | & < >",
                  side_name(turn.task->side));
    int theirs[3];
    struct arena arena = { 0 };
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    *agent = (struct agent){ .in = plumb(&actions, STDIN_FILENO, &theirs[0]),
                             .out = plumb(&actions, STDOUT_FILENO, &theirs[1]),
                             .errors = plumb(&actions, STDERR_FILENO, &theirs[2]) };
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    posix_spawnattr_t own_group; /* so that what it starts can be ended with it */
    posix_spawnattr_init(&own_group);
    posix_spawnattr_setflags(&own_group, POSIX_SPAWN_SETPGROUP);
    int problem = posix_spawnp(&agent->pid, words.we_wordv[0], &actions, &own_group, words.we_wordv,
                               agent_environment(&arena));
    if (problem != 0)
        turn_fail("%s could not be started in its cell: %s; it and its interpreter must be under "
                  "/usr or in the %s side's agent_programs",
                  words.we_wordv[0], strerror(problem), side_name(turn.task->side));
    for (size_t i = 0; i < COUNT(theirs); i++)
        close(theirs[i]);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&own_group);
    wordfree(&words);
    arena_free(&arena);
}

void agent_end(const struct agent *agent)
{
    killpg(agent->pid, SIGKILL);
}

void agent_send(struct agent *agent, json_t *message)
{
    line_put(&agent->unsent, message);
}

static void trim_log(struct agent *agent)
{
    if (agent->log.len > LOG_BYTES)
        buf_drop_front(&agent->log, agent->log.len - LOG_BYTES);
}

static _Noreturn void fail_with_log(const struct agent *agent, const char *what)
{
    struct slice words = slice_trim(buf_slice(&agent->log));
    turn_fail("the agent %s%s%.*s", what, words.len > 0 ? "; it last printed: " : "",
              (int)words.len, words.ptr);
}

/* False if there was nothing to read. Closes `*fd` at its end. */
static bool read_some(int *fd, struct buf *into)
{
    ssize_t got = read(*fd, buf_reserve(into, 64 * KIB), 64 * KIB);
    buf_commit(into, got > 0 ? (size_t)got : 0);
    if (got == 0)
        fd_close(fd);
    return got > 0;
}

/* Leaves it unreaped, so that this can be asked again. */
static siginfo_t how_it_ended(const struct agent *agent)
{
    siginfo_t end = { 0 };
    waitid(P_PID, (id_t)agent->pid, &end, WEXITED | WNOHANG | WNOWAIT);
    return end;
}

/* Moves bytes both ways, so that neither we nor the agent can be stuck writing. */
static void exchange(struct agent *agent)
{
    struct pollfd items[] = { { agent->unsent.len > 0 ? agent->in : -1, POLLOUT, 0 },
                              { agent->out, POLLIN, 0 },
                              { agent->errors, POLLIN, 0 } };
    poll(items, COUNT(items), TICK_MS);
    siginfo_t end = how_it_ended(agent); /* asked first: all that it wrote is then there to read */
    ssize_t sent = items[0].revents ? write(agent->in, agent->unsent.ptr, agent->unsent.len) : 0;
    if (sent > 0)
        buf_drop_front(&agent->unsent, (size_t)sent);
    else if (items[0].revents & POLLERR)
        fd_close(&agent->in);
    read_some(&agent->errors, &agent->log);
    trim_log(agent);
    if (read_some(&agent->out, &agent->unread))
        return;
    if (end.si_pid != 0)
        fail_with_log(agent, end.si_code == CLD_EXITED
                                 ? xasprintf("ended early, with status %d", end.si_status)
                                 : xasprintf("crashed (%s)", strsignal(end.si_status)));
    if (turn_is_stalled())
        fail_with_log(agent, xasprintf("was silent for %u seconds (the setting is the "
                                       "agent's wait_seconds)",
                                       turn.task->agent_wait_seconds));
}

/* Borrows until the next call. */
static struct slice next_line(struct agent *agent)
{
    for (;;) {
        const char *start = buf_text(&agent->unread);
        const char *end =
            memchr(start + agent->searched, '\n', agent->unread.len - agent->searched);
        if (end != NULL) {
            struct slice line = { start + agent->taken, (size_t)(end - start) - agent->taken };
            agent->taken = agent->searched = (size_t)(end - start) + 1;
            return slice_trim(line);
        }
        if (agent->taken > 0)
            buf_drop_front(&agent->unread, agent->taken);
        agent->taken = 0;
        agent->searched = agent->unread.len;
        if (agent->unread.len > AGENT_MESSAGE_MAX)
            turn_fail("the agent printed a line of more than 4 MiB");
        exchange(agent);
    }
}

/* A wrapper may print a banner first. Later, a stray line may be a lost part of the answer. */
json_t *agent_receive(struct agent *agent)
{
    for (;;) {
        struct slice line = next_line(agent);
        json_t *message = object_parse(line);
        if (text_is(message, "jsonrpc", "2.0")) {
            agent->spoke = true;
            turn_note_life();
            return message;
        }
        json_decref(message);
        if (line.len > 0) {
            buf_truncate(&agent->log, 0);
            buf_append(&agent->log, line);
            trim_log(agent);
        }
        agent->noise += line.len + 1;
        if ((agent->spoke && line.len > 0) || agent->noise > BANNER_MAX)
            fail_with_log(agent, "printed something that is not the Agent Client Protocol");
    }
}
