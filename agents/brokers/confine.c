/* A broker's own walls. Landlock takes its files away, one seccomp filter narrows the sockets that
 * it may make, and a second leaves it only the system calls that it needs. */
#include "agents/brokers/confine.h"

#include <errno.h>
#include <netinet/in.h>
#include <seccomp.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include "base/landlock.h"
#include "base/syscalls.h"

/* clang-format off */
static const char *const readable[] = {
    "/usr", "/lib", "/lib64", "/etc/ld.so.cache",
    "/etc/hosts", "/etc/host.conf", "/etc/resolv.conf", "/etc/nsswitch.conf", "/etc/gai.conf",
    "/etc/ssl/certs", "/etc/ssl/openssl.cnf", "/etc/ca-certificates", "/etc/pki/ca-trust",
};

/* For libcurl, TLS and the resolver. No mode, owner or time can be changed, and nothing signalled,
 * traced or started. The rules below narrow the calls on sockets. */
static const char needed_calls[] =
    "socket socketpair bind connect shutdown getsockopt setsockopt getsockname getpeername sendmmsg "
    "readv pipe pipe2 eventfd2 select pselect6 ioctl open openat pread64 lseek fstat stat lstat "
    "newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64 uname sysinfo "
    "prlimit64 getuid geteuid getgid getegid rt_sigaction clone clone3";

#define NONE (1 << SOCKETS_NONE)
#define INTERNET (1 << SOCKETS_INTERNET)
#define ALL (NONE | INTERNET)
#define ALWAYS { 0, SCMP_CMP_GE, 0, 0 }
#define HAS_BITS(argument, bits) { argument, SCMP_CMP_MASKED_EQ, bits, bits }

/* System calls that fail, for whom, and when. A rule can test an argument only once, so families
 * and types are told apart by their bits: AF_INET is 2, AF_INET6 10, SOCK_STREAM 1, SOCK_DGRAM 2. */
static const struct {
    int kinds, call;
    struct scmp_arg_cmp when;
} refused[] = {
    { INTERNET, SCMP_SYS(socket),     { 0, SCMP_CMP_GT, AF_INET6, 0 } },
    { INTERNET, SCMP_SYS(socket),     { 0, SCMP_CMP_MASKED_EQ, 7, 0 } },
    { INTERNET, SCMP_SYS(socket),     HAS_BITS(0, 1) },
    { INTERNET, SCMP_SYS(socket),     HAS_BITS(0, 4) },
    { INTERNET, SCMP_SYS(socket),     HAS_BITS(1, SOCK_RAW) },
    { INTERNET, SCMP_SYS(socket),     HAS_BITS(1, 4) },
    { INTERNET, SCMP_SYS(socket),     HAS_BITS(1, 8) },
    { INTERNET, SCMP_SYS(socket),     { 2, SCMP_CMP_GT, IPPROTO_UDP, 0 } },
    { ALL,      SCMP_SYS(socketpair), HAS_BITS(1, 2) }, /* could send to a path */
    { NONE,     SCMP_SYS(socket),     ALWAYS },
    { NONE,     SCMP_SYS(bind),       ALWAYS },
    { NONE,     SCMP_SYS(sendto),     HAS_BITS(3, MSG_FASTOPEN) }, /* connects */
    { NONE,     SCMP_SYS(sendmsg),    HAS_BITS(2, MSG_FASTOPEN) },
    { NONE,     SCMP_SYS(sendmmsg),   ALWAYS },
};
/* clang-format on */

static bool add_refusals(scmp_filter_ctx filter, enum sockets sockets)
{
    int kind = 1 << sockets;
    for (size_t i = 0; i < COUNT(refused); i++) {
        if ((refused[i].kinds & kind) == 0)
            continue;
        if (seccomp_rule_add_array(filter, SCMP_ACT_ERRNO(EACCES), refused[i].call, 1,
                                   &refused[i].when) != 0)
            return false;
    }
    if (sockets != SOCKETS_NONE)
        return true;
    /* libcurl 7.88 connects even a socket that is connected, so the call is made to do nothing and
     * report success. */
    return seccomp_rule_add(filter, SCMP_ACT_ERRNO(0), SCMP_SYS(connect), 0) == 0;
}

static bool limit_sockets(enum sockets sockets, struct error *err)
{
    bool loaded = false;
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    if (filter != NULL && add_refusals(filter, sockets))
        loaded = seccomp_load(filter) == 0;
    seccomp_release(filter);
    if (!loaded)
        return fail(err, ERR_WALL,
                    "This system has seccomp turned off, so nothing was contacted. Use a kernel "
                    "that has it.");
    return true;
}

static bool limit_files(struct error *err)
{
    const char *certificates[] = { getenv("SSL_CERT_FILE"), getenv("SSL_CERT_DIR") };
    struct grant grants[COUNT(readable) + COUNT(certificates)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT(readable); i++)
        grants[count++] = (struct grant){ GRANT_READ, readable[i] };
    for (size_t i = 0; i < COUNT(certificates); i++)
        if (certificates[i] != NULL)
            grants[count++] = (struct grant){ GRANT_READ, certificates[i] };
    return landlock_enter(grants, count, err);
}

bool broker_confine(enum sockets sockets, struct error *err)
{
    prctl(PR_SET_DUMPABLE, 0); /* a crash reporter may ignore the limit on core files */
    if (!limit_files(err))
        return false;
    if (!limit_sockets(sockets, err))
        return false;
    return syscalls_keep(needed_calls, err);
}
