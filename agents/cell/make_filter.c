/* Writes a seccomp filter at build time. A call that is not listed here fails with ENOSYS, which
 * rules out ptrace, mounts, namespaces, keyrings, io_uring, BPF and inotify.
 *
 * Some harmless-looking calls are left out because one side could read in them what the other did:
 * statfs (the disk's free space), sysinfo (free memory), mincore and preadv2 (the page cache).
 * timer_create is left out because only its timers can send SIGCONT, and so wake a paused cell. */
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <sched.h>
#include <seccomp.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/memory.h"

static char ordinary[] =
    /* descriptors */
    "read write readv writev pread64 pwrite64 preadv pwritev lseek close "
    "close_range dup dup2 dup3 pipe pipe2 sendfile copy_file_range eventfd eventfd2 "
    "poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait "
    "epoll_pwait2 "
    /* files */
    "open openat openat2 creat stat lstat fstat newfstatat statx access faccessat "
    "faccessat2 readlink readlinkat getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir "
    "unlink unlinkat rename renameat renameat2 link linkat "
    "umask truncate ftruncate "
    "fsync fdatasync getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr "
    /* memory */
    "brk mmap munmap mremap mprotect msync mlock munlock memfd_create membarrier "
    /* processes */
    "fork vfork execve execveat exit exit_group wait4 waitid getpid getppid gettid getpgid getpgrp "
    "setpgid getsid setsid getuid geteuid getgid getegid getresuid getresgid getgroups setuid "
    "setgid setresuid setresgid capget arch_prctl set_tid_address set_robust_list rseq futex "
    "sched_yield sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_max "
    "sched_get_priority_min getpriority getrlimit setrlimit prlimit64 getrusage times uname "
    "getrandom seccomp landlock_create_ruleset landlock_add_rule landlock_restrict_self "
    /* signals and time */
    "kill tkill tgkill rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend "
    "rt_sigtimedwait sigaltstack signalfd signalfd4 restart_syscall pause alarm getitimer "
    "setitimer timerfd_create "
    "timerfd_settime timerfd_gettime nanosleep clock_nanosleep clock_gettime clock_getres "
    "gettimeofday time "
    /* sockets that the cell could make, or was given */
    "bind listen accept accept4 shutdown getsockname getpeername getsockopt setsockopt "
    "sendto sendmsg sendmmsg recvfrom recvmsg recvmmsg";

/* Landlock does not govern these, so a cell that is handed one of the host's files gets none. */
static char for_own_files[] =
    "chmod fchmod fchmodat chown fchown lchown fchownat utime utimes utimensat";

/* Local is shown a folder that a fetcher writes, and a link there could lead it anywhere. */
static char not_for_fetchers[] = "symlink symlinkat mknod mknodat connect";

/* A model server sizes itself to the machine. */
static char for_servers[] = "sysinfo sched_setaffinity getcpu statfs fstatfs prctl";

static const unsigned ioctls[] = { TCGETS,  TIOCGWINSZ, TIOCGPGRP, FIONREAD,
                                   FIONBIO, FIOCLEX,    FIONCLEX };
static const unsigned fcntls[] = { F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD,     F_SETFD, F_GETFL,
                                   F_SETFL, F_GETPIPE_SZ,    F_ADD_SEALS, F_GETLK, F_OFD_GETLK };
static const unsigned prctls[] = {
    PR_SET_NAME,     PR_GET_NAME,     PR_SET_PDEATHSIG,       PR_GET_PDEATHSIG,
    PR_SET_DUMPABLE, PR_GET_DUMPABLE, PR_SET_NO_NEW_PRIVS,    PR_GET_NO_NEW_PRIVS,
    PR_SET_SECCOMP,  PR_GET_SECCOMP,  PR_SET_CHILD_SUBREAPER, PR_CAPBSET_READ
};
/* A lock on a file that two cells can see is a signal between them, so locks only seem to work.
 * Asking about them is then harmless, and SQLite's WAL mode needs a true answer. */
static const unsigned locks[] = { F_SETLK, F_SETLKW, F_OFD_SETLK, F_OFD_SETLKW };
/* Advice about a cell's own memory. Any other kind could evict a file's pages or merge them with
 * another cell's, and is refused unless it is one of the hints that programs expect to work. */
static const unsigned advice[] = { MADV_NORMAL,     MADV_RANDOM,   MADV_WILLNEED, MADV_DONTNEED,
                                   MADV_FREE,       MADV_DONTFORK, MADV_DOFORK,   MADV_HUGEPAGE,
                                   MADV_NOHUGEPAGE, MADV_DONTDUMP, MADV_DODUMP,   MADV_WIPEONFORK,
                                   MADV_KEEPONFORK };
static const unsigned evicting_hints[] = { MADV_SEQUENTIAL, MADV_COLD, MADV_PAGEOUT };
#define PRETEND SCMP_ACT_ERRNO(0)

static bool allow_named(scmp_filter_ctx filter, char *names)
{
    for (char *name = strtok(names, " "); name != NULL; name = strtok(NULL, " ")) {
        int number = seccomp_syscall_resolve_name(name);
        if (number == __NR_SCMP_ERROR)
            return false;
        if (seccomp_rule_add(filter, SCMP_ACT_ALLOW, number, 0) != 0)
            return false;
    }
    return true;
}

static bool when_argument_is(scmp_filter_ctx filter, uint32_t action, int call, unsigned argument,
                             const unsigned *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct scmp_arg_cmp is_value = SCMP_CMP(argument, SCMP_CMP_EQ, values[i]);
        if (seccomp_rule_add(filter, action, call, 1, is_value) != 0)
            return false;
    }
    return true;
}

/* Any other protocol would make the kernel load more code, and run it. */
static bool allow_socket(scmp_filter_ctx filter, int call, unsigned family, unsigned type)
{
    scmp_datum_t type_mask = ~(scmp_datum_t)(SOCK_CLOEXEC | SOCK_NONBLOCK);
    const unsigned protocols[] = { 0, IPPROTO_TCP };
    for (size_t i = 0; i < COUNT(protocols); i++)
        if (seccomp_rule_add(filter, SCMP_ACT_ALLOW, call, 3, SCMP_A0(SCMP_CMP_EQ, family),
                             SCMP_A1(SCMP_CMP_MASKED_EQ, type_mask, type),
                             SCMP_A2(SCMP_CMP_EQ, protocols[i])) != 0)
            return false;
    return true;
}

/* An internet socket reaches only the cell's own loopback. A Unix socket, or one end of a datagram
 * pair, could reach a socket in a shared folder, even a read-only one. */
static bool allow_sockets(scmp_filter_ctx filter)
{
    if (!allow_socket(filter, SCMP_SYS(socket), AF_INET, SOCK_STREAM))
        return false;
    if (!allow_socket(filter, SCMP_SYS(socket), AF_INET6, SOCK_STREAM))
        return false;
    if (!allow_socket(filter, SCMP_SYS(socketpair), AF_UNIX, SOCK_STREAM))
        return false;
    return allow_socket(filter, SCMP_SYS(socketpair), AF_UNIX, SOCK_SEQPACKET);
}

static bool allow_plain_clone(scmp_filter_ctx filter)
{
    scmp_datum_t namespaces = CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC |
                              CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNET;
    return seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(clone), 1,
                            SCMP_A0(SCMP_CMP_MASKED_EQ, namespaces, 0)) == 0;
}

/* These report success and do nothing. Advice about a file could evict it from the page cache,
 * which the other side could notice. */
static bool pretend_calls(scmp_filter_ctx filter)
{
    if (!when_argument_is(filter, PRETEND, SCMP_SYS(fcntl), 1, locks, COUNT(locks)))
        return false;
    if (!when_argument_is(filter, PRETEND, SCMP_SYS(madvise), 2, evicting_hints,
                          COUNT(evicting_hints)))
        return false;
    if (seccomp_rule_add(filter, PRETEND, SCMP_SYS(flock), 0) != 0)
        return false;
    return seccomp_rule_add(filter, PRETEND, SCMP_SYS(fadvise64), 0) == 0;
}

static bool add_common_rules(scmp_filter_ctx filter)
{
    if (!allow_named(filter, ordinary))
        return false;
    if (!allow_sockets(filter))
        return false;
    if (!allow_plain_clone(filter))
        return false;
    if (!when_argument_is(filter, SCMP_ACT_ALLOW, SCMP_SYS(ioctl), 1, ioctls, COUNT(ioctls)))
        return false;
    if (!when_argument_is(filter, SCMP_ACT_ALLOW, SCMP_SYS(fcntl), 1, fcntls, COUNT(fcntls)))
        return false;
    if (!when_argument_is(filter, SCMP_ACT_ALLOW, SCMP_SYS(madvise), 2, advice, COUNT(advice)))
        return false;
    return pretend_calls(filter);
}

/* `kind` is "server" for a model server, "handed" for a cell that is handed the host's files, and
 * "fetcher" for an account's fetcher. Anything else is an ordinary cell. */
static bool add_rules_of_kind(scmp_filter_ctx filter, const char *kind)
{
    if (strcmp(kind, "handed") != 0) {
        if (!allow_named(filter, for_own_files))
            return false;
    }
    if (strcmp(kind, "fetcher") == 0) {
        /* libcurl 7.88 connects even a socket that it is told is connected. */
        if (seccomp_rule_add(filter, PRETEND, SCMP_SYS(connect), 0) != 0)
            return false;
    } else if (!allow_named(filter, not_for_fetchers)) {
        return false;
    }
    if (strcmp(kind, "server") == 0) {
        if (!allow_named(filter, for_servers))
            return false;
        return allow_socket(filter, SCMP_SYS(socket), AF_UNIX, SOCK_STREAM); /* it listens on one */
    }
    return when_argument_is(filter, SCMP_ACT_ALLOW, SCMP_SYS(prctl), 0, prctls, COUNT(prctls));
}

static bool write_filter(scmp_filter_ctx filter, const char *kind)
{
    enum { AS_A_TREE = 2 }; /* which the kernel loads sooner than a list */
    if (seccomp_attr_set(filter, SCMP_FLTATR_CTL_OPTIMIZE, AS_A_TREE) != 0)
        return false;
    if (!add_common_rules(filter))
        return false;
    if (!add_rules_of_kind(filter, kind))
        return false;
    return seccomp_export_bpf(filter, STDOUT_FILENO) == 0;
}

int main(int argc, char **argv)
{
    const char *kind = argc == 2 ? argv[1] : "";
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(ENOSYS));
    bool ok = filter != NULL && write_filter(filter, kind);
    seccomp_release(filter);
    if (!ok) {
        fputs("The seccomp filter could not be made. It needs libseccomp 2.5.3 or later.\n",
              stderr);
        return 1;
    }
    return 0;
}
