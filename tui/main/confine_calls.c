/* A call that is not here fails with EPERM. So there is no socket, no new process or thread, no
 * signal to another process, and no timer that could wake a program that the monitor has stopped.
 */
#include "tui/main/confine_calls.h"

#include <errno.h>
#include <fcntl.h>
#include <seccomp.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/memory.h"

/* clang-format off */
static const int plain_calls[] = {
    /* Memory, and what the loader and the C library do at the start. */
    SCMP_SYS(brk), SCMP_SYS(mmap), SCMP_SYS(munmap), SCMP_SYS(mremap), SCMP_SYS(mprotect),
    SCMP_SYS(madvise), SCMP_SYS(futex), SCMP_SYS(arch_prctl), SCMP_SYS(set_tid_address),
    SCMP_SYS(set_robust_list), SCMP_SYS(rseq), SCMP_SYS(getrandom), SCMP_SYS(sysinfo),
    SCMP_SYS(exit), SCMP_SYS(exit_group),
    /* Descriptors that are open already. */
    SCMP_SYS(read), SCMP_SYS(pread64), SCMP_SYS(write), SCMP_SYS(writev), SCMP_SYS(lseek),
    SCMP_SYS(close), SCMP_SYS(fstat), SCMP_SYS(getdents64), SCMP_SYS(sendto), SCMP_SYS(sendmsg),
    SCMP_SYS(recvfrom), SCMP_SYS(recvmsg), SCMP_SYS(poll), SCMP_SYS(ppoll), SCMP_SYS(pselect6),
    SCMP_SYS(pipe2),
    /* Landlock decides on these. */
    SCMP_SYS(rename), SCMP_SYS(renameat), SCMP_SYS(unlink), SCMP_SYS(unlinkat),
    /* It does not decide on these: a program can learn that a file exists, and its size. */
    SCMP_SYS(newfstatat), SCMP_SYS(statx), SCMP_SYS(access), SCMP_SYS(faccessat),
    SCMP_SYS(readlink), SCMP_SYS(readlinkat), SCMP_SYS(getcwd), SCMP_SYS(umask),
    /* Itself, its own signals, and the time. */
    SCMP_SYS(getpid), SCMP_SYS(gettid), SCMP_SYS(getuid), SCMP_SYS(geteuid), SCMP_SYS(getgid),
    SCMP_SYS(getegid), SCMP_SYS(getpgrp), SCMP_SYS(rt_sigaction), SCMP_SYS(rt_sigprocmask),
    SCMP_SYS(rt_sigreturn), SCMP_SYS(sigaltstack), SCMP_SYS(restart_syscall), SCMP_SYS(alarm),
    SCMP_SYS(setitimer), SCMP_SYS(clock_gettime), SCMP_SYS(clock_nanosleep),
    SCMP_SYS(gettimeofday), SCMP_SYS(time),
};

/* Not TIOCSTI or TIOCLINUX, which type into a terminal, nor TIOCSPGRP, which takes it. */
static const unsigned long terminal_requests[] = {
    TCGETS, TCSETS, TCSETSW, TCSETSF, TCFLSH, TIOCGWINSZ, TIOCGPGRP, FIONREAD,
    /* The first four again, as newer C libraries spell them. Their struct has 44 bytes. */
    _IOC(_IOC_READ, 'T', 0x2A, 44), _IOC(_IOC_WRITE, 'T', 0x2B, 44),
    _IOC(_IOC_WRITE, 'T', 0x2C, 44), _IOC(_IOC_WRITE, 'T', 0x2D, 44),
};
/* clang-format on */

/* Not F_SETOWN or F_SETSIG, with which a key press could send any process any signal. The locks are
 * SQLite's. */
static const int fcntl_commands[] = { F_GETFD, F_SETFD, F_GETFL, F_GETLK, F_SETLK };

struct filter {
    scmp_filter_ctx rules;
    bool is_broken;
};

static void allow_when(struct filter *filter, int call, unsigned count,
                       const struct scmp_arg_cmp *conditions)
{
    if (seccomp_rule_add_array(filter->rules, SCMP_ACT_ALLOW, call, count, conditions) != 0)
        filter->is_broken = true;
}

static void allow_if(struct filter *filter, int call, struct scmp_arg_cmp condition)
{
    allow_when(filter, call, 1, &condition);
}

/* Before Linux 6.2, Landlock lets a file that is opened only for reading be emptied with O_TRUNC.
 */
static void allow_opening(struct filter *filter, int call, unsigned flags_at)
{
    allow_if(filter, call, SCMP_CMP(flags_at, SCMP_CMP_MASKED_EQ, O_TRUNC | O_ASYNC, 0));
    allow_if(filter, call, SCMP_CMP(flags_at, SCMP_CMP_MASKED_EQ, O_ACCMODE | O_ASYNC, O_WRONLY));
    allow_if(filter, call, SCMP_CMP(flags_at, SCMP_CMP_MASKED_EQ, O_ACCMODE | O_ASYNC, O_RDWR));
}

static void add_rules(struct filter *filter)
{
    for (size_t i = 0; i < COUNT(plain_calls); i++)
        allow_when(filter, plain_calls[i], 0, NULL);
    for (size_t i = 0; i < COUNT(terminal_requests); i++)
        allow_if(filter, SCMP_SYS(ioctl), SCMP_A1(SCMP_CMP_EQ, terminal_requests[i]));
    for (size_t i = 0; i < COUNT(fcntl_commands); i++)
        allow_if(filter, SCMP_SYS(fcntl), SCMP_A1(SCMP_CMP_EQ, (scmp_datum_t)fcntl_commands[i]));
    allow_opening(filter, SCMP_SYS(open), 1);
    allow_opening(filter, SCMP_SYS(openat), 2);
    allow_if(filter, SCMP_SYS(tgkill), SCMP_A0(SCMP_CMP_EQ, (scmp_datum_t)getpid()));
    allow_if(filter, SCMP_SYS(prlimit64), SCMP_A0(SCMP_CMP_EQ, 0));
}

void confine_calls_and_exec(char *const *argv, char *const *environment, struct error *err)
{
    /* One execve() must pass, and no later one. The call has three arguments, but the filter sees
     * six. So it asks for a random ticket in two of the spare ones. The ticket is lost with this
     * process's memory, and a filter cannot be read back. */
    unsigned long ticket[2];
    struct filter filter = { .rules = seccomp_init(SCMP_ACT_ERRNO(EPERM)) };
    if (filter.rules == NULL || getrandom(ticket, sizeof ticket, 0) != sizeof ticket) {
        filter.is_broken = true;
    } else {
        struct scmp_arg_cmp has_ticket[] = { SCMP_A3(SCMP_CMP_EQ, ticket[0]),
                                             SCMP_A4(SCMP_CMP_EQ, ticket[1]) };
        allow_when(&filter, SCMP_SYS(execve), COUNT(has_ticket), has_ticket);
        add_rules(&filter);
    }
    if (filter.is_broken || seccomp_load(filter.rules) != 0) {
        error_set(err, ERR_WALL,
                  "This system has seccomp turned off, so nothing was run. Use a kernel that has "
                  "it.",
                  "");
    } else {
        syscall(SYS_execve, argv[0], argv, environment, ticket[0], ticket[1]);
        error_errno(err, ERR_FAILED, "A program that Airlock needs is missing. Install it.",
                    argv[0]);
    }
    seccomp_release(filter.rules);
}
