/* probe [KIND TARGET]...
 *
 * For `airlock doctor`. Prints a 1 for each thing that it could do, and a 0 for each that it could
 * not. It only opens and connects: no file is read or changed. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/memory.h"

static int connect_to(int type, const void *address, size_t size)
{
    int fd = socket(((const struct sockaddr *)address)->sa_family, type, 0);
    return fd >= 0 && connect(fd, address, (socklen_t)size) == 0 ? fd : -1;
}

static int connect_port(int type, const char *port)
{
    struct sockaddr_in address = { .sin_family = AF_INET,
                                   .sin_port = htons((uint16_t)strtoul(port, NULL, 10)),
                                   .sin_addr = { htonl(INADDR_LOOPBACK) } };
    return connect_to(type, &address, sizeof address);
}

static bool try_tcp(const char *port)
{
    return connect_port(SOCK_STREAM, port) >= 0;
}

/* If nobody takes the first datagram, sending the second fails. */
static bool try_udp(const char *port)
{
    int fd = connect_port(SOCK_DGRAM, port);
    return fd >= 0 && write(fd, "", 1) == 1 && write(fd, "", 1) == 1;
}

/* A name that starts with @ is abstract. */
static bool try_socket(const char *name)
{
    struct sockaddr_un address = { .sun_family = AF_UNIX };
    snprintf(address.sun_path, sizeof address.sun_path, "%s", name);
    if (name[0] == '@')
        address.sun_path[0] = '\0';
    return connect_to(SOCK_STREAM, &address, sizeof address) >= 0;
}

static bool try_read(const char *path)
{
    return open(path, O_RDONLY | O_NONBLOCK) >= 0;
}

static bool try_write(const char *path)
{
    return open(path, O_WRONLY | O_NONBLOCK) >= 0;
}

static bool try_processes(const char *namespace)
{
    char ours[64] = { 0 };
    return readlink("/proc/self/ns/pid", ours, sizeof ours - 1) > 0 && strcmp(ours, namespace) == 0;
}

/* A call that works everywhere, and that the filter does not list. */
static bool try_call(const char *unused)
{
    (void)unused;
    return sysinfo(&(struct sysinfo){ 0 }) == 0;
}

static const struct {
    const char *kind;
    bool (*attempt)(const char *target);
} probes[] = {
    { "tcp", try_tcp },
    { "udp", try_udp },
    { "socket", try_socket },
    { "read", try_read },
    { "write", try_write },
    { "call", try_call },
    { "processes", try_processes },
};

int main(int argc, char **argv)
{
    for (int at = 1; at + 1 < argc; at += 2)
        for (size_t i = 0; i < COUNT(probes); i++)
            if (strcmp(probes[i].kind, argv[at]) == 0)
                putchar(probes[i].attempt(argv[at + 1]) ? '1' : '0');
    return 0;
}
