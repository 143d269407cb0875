/* Starts, awaits and ends programs. A child gets the descriptors that its caller lists and the
 * variables that are listed here, and nothing else of ours. */
#include "base/process.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/inheritance.h"
#include "base/paths.h"

static const char *const passed_variables[] = {
    "PATH",           "HOME",          "TZ",           "AIRLOCK_HOME",  "XDG_CONFIG_HOME",
    "XDG_STATE_HOME", "XDG_DATA_HOME", "SSL_CERT_DIR", "SSL_CERT_FILE", "AIRLOCK_INTERLOCK",
    "AIRLOCK_HOUSE",
#ifdef AIRLOCK_SANITIZE
    "ASAN_OPTIONS",   "UBSAN_OPTIONS",
#endif
};

/* As in a shell. */
enum { EXIT_NOT_STARTED = 126, EXIT_NOT_RUN = 127, EXIT_SIGNALLED = 128 };

/* A core dump would put private text and keys on the disk, or in a crash report. */
static bool forbid_core_dumps(struct error *err)
{
    const struct rlimit none = { 0, 0 };
    if (setrlimit(RLIMIT_CORE, &none) != 0)
        return fail_errno(err, ERR_FAILED, "Core dumps could not be turned off.", "setrlimit");

    /* A crash reporter may ignore that limit. This leaves all memory out, in children too. */
    int filter = open("/proc/self/coredump_filter", O_WRONLY | O_CLOEXEC);
    if (filter < 0)
        return true;
    bool ok = fd_write_all(filter, slice_of("0"));
    if (!ok)
        error_errno(err, ERR_FAILED, "Core dumps could not be turned off.", "coredump_filter");
    close(filter);
    return ok;
}

bool process_init(struct error *err)
{
    inheritance_accept();
    umask(077);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* a write past a quota is then an error that can be reported */
    if (!forbid_core_dumps(err))
        return false;
    return paths_init(err);
}

bool program_can_run(const char *path)
{
    struct stat info;
    if (stat(path, &info) != 0)
        return false;
    if (!S_ISREG(info.st_mode) || info.st_size == 0)
        return false;
    return access(path, X_OK) == 0;
}

const char *program_find(const char *name, struct arena *arena)
{
    const char *path = getenv("PATH");
    if (path == NULL)
        path = "/usr/bin";
    struct slice rest = slice_of(path);
    struct slice folder;
    while (slice_split(&rest, ':', &folder)) {
        if (!slice_starts(folder, "/"))
            continue; /* it would depend on where we were started */
        const char *program = arena_printf(arena, "%.*s/%s", (int)folder.len, folder.ptr, name);
        if (program_can_run(program))
            return program;
    }
    return NULL;
}

/* All are first copied out of the way, since one's new number may be another's old one. */
static bool place_descriptors(const struct spawn *spawn)
{
    int moved[SPAWN_FDS_MAX];
    for (int i = 0; i < spawn->fd_count; i++) {
        int fd = spawn->fds[i];
        if (fd < 0)
            fd = open("/dev/null", O_RDWR);
        moved[i] = fcntl(fd, F_DUPFD, SPAWN_FDS_MAX);
        if (moved[i] < 0)
            return false;
    }
    for (int i = 0; i < spawn->fd_count; i++)
        if (dup2(moved[i], i) < 0)
            return false;
    return close_range((unsigned)spawn->fd_count, ~0U, 0) == 0;
}

/* Returns only in a grandchild, which has no terminal and which nobody has to reap. */
static void detach(void)
{
    if (setsid() < 0 || chdir("/") != 0)
        _exit(1);
    pid_t grandchild = fork();
    if (grandchild < 0)
        _exit(1);
    if (grandchild > 0)
        _exit(0);
}

static void die_with(pid_t parent)
{
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0)
        _exit(EXIT_NOT_STARTED);
    if (getppid() != parent) /* it died before the signal was asked for */
        _exit(EXIT_NOT_STARTED);
}

/* Adds what every child inherits, if there is any, to the descriptors that this one is given. */
static struct spawn with_inheritance(struct spawn spawn)
{
    if (inheritance_fd() < 0)
        return spawn;
    assert(spawn.fd_count <= INHERITANCE_FD);
    for (int fd = spawn.fd_count; fd < INHERITANCE_FD; fd++)
        spawn.fds[fd] = -1;
    spawn.fds[INHERITANCE_FD] = inheritance_fd();
    spawn.fd_count = INHERITANCE_FD + 1;
    return spawn;
}

/* The parent may have threads, so only calls that are safe in a signal handler belong here. */
static _Noreturn void become(const struct spawn *spawn, pid_t parent, char *const *environment)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    signal(SIGCHLD, SIG_DFL);
    if (spawn->detached)
        detach();
    else
        die_with(parent);
    if (!place_descriptors(spawn))
        _exit(EXIT_NOT_RUN);
    struct pollfd demand = { .fd = 3, .events = POLLIN };
    if (spawn->on_demand)
        poll(&demand, 1, -1);
    execve(spawn->argv[0], (char *const *)spawn->argv, environment);
    _exit(EXIT_NOT_RUN);
}

/* vfork spares us a copy of our memory map. It stops us until the child runs its program, so one
 * that waits or forks first gets a copy after all. */
static pid_t start_child(const struct spawn *spawn, char *const *environment)
{
    pid_t parent = getpid();
    pid_t pid;
    if (spawn->detached || spawn->on_demand)
        pid = fork();
    else
        pid = vfork(); /* NOLINT(*.vfork) */
    if (pid == 0)
        become(spawn, parent, environment); /* NOLINT(*.Vfork): it writes only to its own frames */
    return pid;
}

bool process_spawn(const struct spawn *spawn, pid_t *pid, struct error *err)
{
    if (access(spawn->argv[0], X_OK) != 0)
        return fail_errno(err, ERR_FAILED, "A program that Airlock needs is missing. Install it.",
                          spawn->argv[0]);
    struct arena arena = { 0 };
    char *environment[COUNT(passed_variables) + 1] = { 0 };
    size_t count = 0;
    for (size_t i = 0; i < COUNT(passed_variables); i++) {
        const char *value = getenv(passed_variables[i]);
        if (value != NULL)
            environment[count++] = arena_printf(&arena, "%s=%s", passed_variables[i], value);
    }
    struct spawn heir = with_inheritance(*spawn);
    *pid = start_child(&heir, environment);
    arena_free(&arena);
    if (*pid < 0)
        return fail_errno(err, ERR_FAILED, "No more programs can start. Close some and try again.",
                          "fork");
    if (spawn->detached) {
        process_wait(*pid);
        *pid = 0;
    }
    return true;
}

int process_wait(pid_t pid)
{
    int status;
    while (waitpid(pid, &status, 0) < 0)
        if (errno != EINTR)
            return 1;
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    return EXIT_SIGNALLED + WTERMSIG(status);
}

void process_end(pid_t *pid)
{
    if (*pid > 0) {
        kill(*pid, SIGKILL);
        process_wait(*pid);
    }
    *pid = 0;
}
