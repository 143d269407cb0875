/* The broker writes one byte, the number of an address. The dialer connects to that address and
 * hands the socket back, or says that it has none. */
#include "agents/brokers/dialer.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "agents/brokers/confine.h"
#include "base/files.h"
#include "base/handing.h"
#include "ipc/channel.h"

enum { CONNECT_MS = 10000 }; /* for all of a target's addresses together */

static int channel = -1;

static int connect_within(const void *address, socklen_t size, size_t ms)
{
    const struct sockaddr *to = address;
    struct timeval limit = { .tv_sec = (time_t)(ms / 1000),
                             .tv_usec = (suseconds_t)(ms % 1000 * 1000) };
    int fd = socket(to->sa_family, SOCK_STREAM, 0);
    if (fd < 0)
        return -1;
    if (setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit) != 0)
        goto failed;
    if (connect(fd, to, size) != 0)
        goto failed;
    return fd;
failed:
    close(fd);
    return -1;
}

/* A cell writes that folder. Connecting through a descriptor leaves it no moment to put a link in
 * the socket's place. */
static int dial_file(const char *socket_file)
{
    int file = open(socket_file, O_PATH | O_NOFOLLOW);
    if (file < 0)
        return -1;
    int fd = -1;
    struct stat info;
    if (fstat(file, &info) == 0 && S_ISSOCK(info.st_mode)) {
        struct sockaddr_un address = { .sun_family = AF_UNIX };
        snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d", file);
        fd = connect_within(&address, sizeof address, CONNECT_MS);
    }
    close(file);
    return fd;
}

static int dial_address(const struct target *target, size_t number)
{
    if (number >= target->address_count)
        return -1;
    struct sockaddr_storage address;
    socklen_t size = address_to_socket(target->addresses[number], target->port, &address);
    return connect_within(&address, size, CONNECT_MS / target->address_count);
}

static _Noreturn void serve(int broker, const struct target *target, const char *socket_file)
{
    uint8_t number;
    while (read(broker, &number, 1) == 1) {
        int fd;
        if (socket_file != NULL)
            fd = dial_file(socket_file);
        else
            fd = dial_address(target, number);
        if (!hand_over(broker, fd))
            break;
        fd_close(&fd);
    }
    _exit(0);
}

bool dialer_start(const struct target *target, const char *socket_file, struct error *err)
{
    int ends[2];
    if (!channel_pair(ends, err))
        return false;
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        close(ends[0]);
        if (ends[1] != BROKER_CHANNEL_FD)
            close(BROKER_CHANNEL_FD);
        serve(ends[1], target, socket_file);
    }
    close(ends[1]);
    channel = ends[0];
    if (child < 0)
        return fail_errno(err, ERR_FAILED, "No more programs can start. Close some.", "fork");
    return true;
}

bool dialer_started(void)
{
    return channel >= 0;
}

int dialer_connect(size_t number)
{
    uint8_t byte = (uint8_t)number;
    if (write(channel, &byte, 1) != 1)
        return -1;
    int fd;
    if (!hand_take(channel, &fd))
        return -1;
    return fd;
}
