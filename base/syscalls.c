#include "base/syscalls.h"

#include <errno.h>
#include <seccomp.h>

#include "base/arena.h"

static const char always[] =
    "read write writev recvfrom recvmsg sendto sendmsg close fcntl poll ppoll pause epoll_ctl "
    "epoll_wait epoll_pwait brk mmap munmap mremap mprotect madvise futex sched_yield getpid "
    "gettid "
    "getrandom clock_gettime clock_nanosleep gettimeofday time rt_sigprocmask rt_sigreturn "
    "restart_syscall exit exit_group"
    /* for ZeroMQ's threads, which may still be starting */
    " rseq set_robust_list prctl sched_getparam sched_getscheduler sched_setscheduler"
#ifdef AIRLOCK_SANITIZE
    /* for its reports, and the leak check */
    " clone wait4 ptrace sched_getaffinity getppid getdents getdents64 sigaltstack rt_sigaction "
    "pipe pipe2"
#endif
    ;

bool syscalls_keep(const char *more, struct error *err)
{
    struct arena arena = { 0 };
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(ENOSYS));
    bool ok = filter != NULL && seccomp_attr_set(filter, SCMP_FLTATR_CTL_TSYNC, 1) == 0;
    struct slice rest = slice_of(arena_printf(&arena, "%s %s", always, more)), name;
    while (ok && slice_split(&rest, ' ', &name))
        ok = seccomp_rule_add(filter, SCMP_ACT_ALLOW,
                              seccomp_syscall_resolve_name(arena_text(&arena, name)), 0) == 0;
    ok = ok && seccomp_load(filter) == 0;
    seccomp_release(filter);
    arena_free(&arena);
    return ok || fail(err, ERR_WALL,
                      "This system has seccomp turned off, so nothing was run. Use a kernel that "
                      "has it.");
}
