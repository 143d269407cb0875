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

#define UNIX (1 << SOCKETS_UNIX)
#define ONE_PORT (1 << SOCKETS_ONE_PORT)
#define INTERNET (1 << SOCKETS_INTERNET)
#define ALL (UNIX | ONE_PORT | INTERNET)
#define ALWAYS { 0, SCMP_CMP_GE, 0, 0 }
#define HAS_BITS(argument, bits) { argument, SCMP_CMP_MASKED_EQ, bits, bits }

/* System calls that fail, for whom, and when. A rule can test an argument only once, so families
 * and types are told apart by their bits: AF_INET is 2, AF_INET6 10, SOCK_STREAM 1, SOCK_DGRAM 2. */
static const struct {
    int kinds, call;
    struct scmp_arg_cmp when;
} refused[] = {
    { UNIX,                SCMP_SYS(socket),         { 0, SCMP_CMP_NE, AF_UNIX, 0 } },
    { ONE_PORT | INTERNET, SCMP_SYS(socket),         { 0, SCMP_CMP_GT, AF_INET6, 0 } },
    { ONE_PORT | INTERNET, SCMP_SYS(socket),         { 0, SCMP_CMP_MASKED_EQ, 7, 0 } },
    { ONE_PORT | INTERNET, SCMP_SYS(socket),         HAS_BITS(0, 1) },
    { ONE_PORT | INTERNET, SCMP_SYS(socket),         HAS_BITS(0, 4) },
    { ONE_PORT,            SCMP_SYS(socket),         HAS_BITS(1, 2) },
    { ALL,                 SCMP_SYS(socket),         HAS_BITS(1, SOCK_RAW) },
    { ALL,                 SCMP_SYS(socket),         HAS_BITS(1, 4) },
    { ALL,                 SCMP_SYS(socket),         HAS_BITS(1, 8) },
    { ALL,                 SCMP_SYS(socket),         { 2, SCMP_CMP_GT, IPPROTO_UDP, 0 } },
    { ALL,                 SCMP_SYS(socketpair),     HAS_BITS(1, 2) }, /* could send to a path */
    { ONE_PORT,            SCMP_SYS(sendto),         HAS_BITS(3, MSG_FASTOPEN) }, /* connects */
    { ONE_PORT,            SCMP_SYS(sendmsg),        HAS_BITS(2, MSG_FASTOPEN) },
    { ONE_PORT,            SCMP_SYS(sendmmsg),       ALWAYS },
    { ALL,                 SCMP_SYS(listen),         ALWAYS },
    { ALL,                 SCMP_SYS(io_uring_setup), ALWAYS },
    { ALL,                 SCMP_SYS(truncate),       ALWAYS }, /* older Landlock allows it */
    { ALL,                 SCMP_SYS(keyctl),         ALWAYS },
};
/* clang-format on */

static bool limit_calls(enum sockets sockets, struct error *err)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    bool ok = filter != NULL;
    for (size_t i = 0; ok && i < COUNT(refused); i++)
        if (refused[i].kinds & 1 << sockets)
            ok = seccomp_rule_add_array(filter, SCMP_ACT_ERRNO(EACCES), refused[i].call, 1,
                                        &refused[i].when) == 0;
    ok = ok && seccomp_load(filter) == 0;
    seccomp_release(filter);
    return ok || fail(err, ERR_WALL,
                      "This system has seccomp turned off, so nothing was contacted. Use a kernel "
                      "that has it.");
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

bool broker_confine(enum sockets sockets, uint16_t port, struct error *err)
{
    prctl(PR_SET_DUMPABLE, 0); /* a crash reporter may ignore the limit on core files */
    return limit_files(err) && (sockets != SOCKETS_ONE_PORT || landlock_keep_port(port, err)) &&
           limit_calls(sockets, err) && syscalls_keep(needed_calls, err);
}
