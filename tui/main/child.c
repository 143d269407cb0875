#include "tui/main/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tui/main/foreground.h"

enum { SIGNAL_STATUS = 128, CANNOT_START = 126, NOT_FOUND = 127 };

static const int ending_signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };
static const int screen_signals[] = { SIGTSTP, SIGWINCH };

static int news_fd = -1;
static bool interrupt_was_ignored;
static volatile sig_atomic_t running;      /* the child that signals go to, or 0 */
static volatile sig_atomic_t asked_to_end; /* by this signal, which a paused child has not had */
static int ended_by;                       /* the signal that ended the last child, or 0 */

static void end_with(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

static void pass_on(int number, siginfo_t *info, void *unused)
{
    (void)unused;
    int saved_errno = errno;
    bool is_for_screens = number == SIGTSTP || number == SIGWINCH;
    /* The terminal's Ctrl-C reaches the whole group, and a plain command is in ours. */
    bool has_it_already = info->si_code == SI_KERNEL && number != SIGHUP && !foreground_has_begun();
    if (!is_for_screens)
        asked_to_end = number;
    if (running == 0 && !foreground_has_begun())
        end_with(number);
    else if (running != 0 && !has_it_already)
        kill(running, number);
    errno = saved_errno;
}

static void note_news(int unused)
{
    (void)unused;
    int saved_errno = errno;
    eventfd_write(news_fd, 1);
    /* A plain command that was interrupted takes us along at once, since we may be waiting for its
     * input, or for the service to start. */
    siginfo_t end = { 0 };
    if (running != 0 && !foreground_has_begun())
        waitid(P_PID, (id_t)running, &end, WEXITED | WNOHANG | WNOWAIT);
    if (end.si_pid != 0 && end.si_code != CLD_EXITED && end.si_status == asked_to_end)
        end_with(end.si_status);
    errno = saved_errno;
}

/* One that was ignored stays so, as under nohup. */
static void pass_on_signals(const int *numbers, size_t count)
{
    struct sigaction passing = { .sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART };
    for (size_t i = 0; i < count; i++) {
        struct sigaction before;
        sigaction(numbers[i], NULL, &before);
        if (before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &passing, NULL);
    }
}

bool child_watch_signals(struct error *err)
{
    news_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (news_fd < 0)
        return fail_errno(err, ERR_FAILED, "Too many files are open. Close some programs.",
                          "eventfd");
    struct sigaction noting = { .sa_handler = note_news, .sa_flags = SA_RESTART };
    sigaction(SIGCHLD, &noting, NULL);
    /* A script's job in the background starts with SIGINT ignored. It is passed on all the same,
     * since it still cancels a running request. */
    interrupt_was_ignored = signal(SIGINT, SIG_DFL) == SIG_IGN;
    pass_on_signals(ending_signals, COUNT(ending_signals));
    return true;
}

int child_news_fd(void)
{
    return news_fd;
}

/* By way of higher numbers, since one of them may have a number that another needs. */
static bool place_descriptors(const struct child_descriptors *ours)
{
    int moved[1 + ROUTER_LINES];
    for (int i = 0; i < 1 + ROUTER_LINES; i++) {
        int fd = i == 0 ? ours->channel : ours->bells[i - 1];
        moved[i] = fcntl(fd, F_DUPFD_CLOEXEC, FIRST_BELL_FD + ROUTER_LINES);
    }
    for (int i = 0; i < 1 + ROUTER_LINES; i++)
        if (dup2(moved[i], MONITOR_FD + i) < 0)
            return false;
    return true;
}

/* ZeroMQ has threads, so only calls that are safe in a signal handler belong here. */
static _Noreturn void become(const char *const *argv, const struct child_descriptors *ours,
                             pid_t monitor, const sigset_t *mask)
{
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != monitor)
        _exit(CANNOT_START);
    if (foreground_has_begun()) {
        if (setpgid(0, 0) != 0)
            _exit(CANNOT_START);
        foreground_give(getpid());
    }
    if (ours != NULL && !place_descriptors(ours))
        _exit(CANNOT_START);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    if (interrupt_was_ignored)
        signal(SIGINT, SIG_IGN);
    running = 0;
    sigprocmask(SIG_SETMASK, mask, NULL);
    execv(argv[0], (char *const *)argv);
    _exit(NOT_FOUND);
}

bool child_start(const char *const *argv, const struct child_descriptors *ours, pid_t *pid,
                 struct error *err)
{
    if (access(argv[0], X_OK) != 0)
        return fail_errno(err, ERR_FAILED, "A program that Airlock needs is missing. Install it.",
                          argv[0]);
    if (foreground_has_begun())
        pass_on_signals(screen_signals, COUNT(screen_signals));
    /* No signal is handled until it is known whom to pass it to. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    pid_t monitor = getpid();
    *pid = fork();
    if (*pid == 0)
        become(argv, ours, monitor, &before);
    if (*pid > 0)
        running = *pid;
    sigprocmask(SIG_SETMASK, &before, NULL);
    sched_yield(); /* or the child may queue behind us, though another processor is free */
    if (*pid < 0)
        return fail_errno(err, ERR_FAILED, "No more programs can start. Close some and try again.",
                          "fork");
    return true;
}

static void wake(pid_t pid)
{
    foreground_give(pid);
    kill(-pid, SIGCONT);
}

bool child_has_ended(pid_t pid, int *status)
{
    eventfd_t count;
    eventfd_read(news_fd, &count);
    int change;
    if (waitpid(pid, &change, WNOHANG | WUNTRACED) != pid)
        return false;
    if (WIFSTOPPED(change)) {
        if (foreground_has_begun()) { /* Ctrl-Z */
            foreground_suspend();
            wake(pid);
        }
        return false;
    }
    running = 0;
    ended_by = WIFSIGNALED(change) ? WTERMSIG(change) : 0;
    *status = WIFSIGNALED(change) ? SIGNAL_STATUS + ended_by : WEXITSTATUS(change);
    return true;
}

int child_wait(pid_t pid)
{
    struct pollfd news = { .fd = news_fd, .events = POLLIN };
    int status;
    while (!child_has_ended(pid, &status))
        poll(&news, 1, -1);
    return status;
}

bool child_pause(pid_t pid)
{
    siginfo_t change = { 0 };
    if (kill(pid, SIGSTOP) != 0)
        return false;
    if (waitid(P_PID, (id_t)pid, &change, WSTOPPED | WEXITED | WNOWAIT) != 0)
        return false;
    return change.si_code == CLD_STOPPED;
}

void child_resume(pid_t pid)
{
    running = pid;
    wake(pid);
    if (asked_to_end != 0)
        kill(pid, asked_to_end);
}

void child_end_alike(void)
{
    if (ended_by != 0)
        end_with(ended_by);
}
