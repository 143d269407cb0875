/* What a broker can still do once confined. Each probe aims at something that this test made. */
#include "tests/unit/unit.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/un.h>
#include <unistd.h>

#include "agents/brokers/confine.h"
#include "agents/brokers/dialer.h"
#include "base/files.h"
#include "base/process.h"

enum { READ = 1, WRITE = 2, UNIX_SOCKET = 4, MODEL_PORT = 8, OTHER_PORT = 16, UDP = 32, ALL = 63 };
enum { UNCONFINED = -1, NO_WALL = 255 };

static char folder[] = "/tmp/airlock-confine-XXXXXX";
static char file[64];
static struct sockaddr_un program = { .sun_family = AF_UNIX };
static struct sockaddr_in model, other;

static void listen_at(int family, void *address, socklen_t size)
{
    int fd = socket(family, SOCK_STREAM, 0);
    assert_int_equal(bind(fd, address, size), 0);
    assert_int_equal(listen(fd, 16), 0);
    assert_int_equal(getsockname(fd, address, &size), 0);
}

static int set_up(void **state)
{
    (void)state;
    struct error err;
    assert_non_null(mkdtemp(folder));
    snprintf(file, sizeof file, "%s/diary", folder);
    assert_true(file_replace(file, slice_of("private"), &err));
    snprintf(program.sun_path, sizeof program.sun_path, "%s/socket", folder);
    model.sin_family = AF_INET;
    model.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    other = model;
    listen_at(AF_UNIX, &program, sizeof program);
    listen_at(AF_INET, &model, sizeof model);
    listen_at(AF_INET, &other, sizeof other);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    struct error err;
    return folder_remove(folder, &err) ? 0 : 1;
}

static bool connects(int family, int type, const void *address, socklen_t size)
{
    int fd = socket(family, type, 0);
    return fd >= 0 && connect(fd, address, size) == 0;
}

static int probe(void)
{
    return (open(file, O_RDONLY) >= 0 ? READ : 0) | (open(file, O_WRONLY) >= 0 ? WRITE : 0) |
           (connects(AF_UNIX, SOCK_STREAM, &program, sizeof program) ? UNIX_SOCKET : 0) |
           (connects(AF_INET, SOCK_STREAM, &model, sizeof model) ? MODEL_PORT : 0) |
           (connects(AF_INET, SOCK_STREAM, &other, sizeof other) ? OTHER_PORT : 0) |
           (connects(AF_INET, SOCK_DGRAM, &other, sizeof other) ? UDP : 0);
}

static int what_works(int sockets)
{
    pid_t child = fork();
    struct error err;
    if (child == 0 && sockets != UNCONFINED && !broker_confine((enum sockets)sockets, &err))
        _exit(NO_WALL);
    if (child == 0)
        _exit(probe());
    return process_wait(child);
}

static void each_broker_keeps_only_what_it_needs(void **state)
{
    (void)state;
    assert_int_equal(what_works(UNCONFINED), ALL);
    assert_int_equal(what_works(SOCKETS_NONE), 0);
    assert_int_equal(what_works(SOCKETS_INTERNET), MODEL_PORT | OTHER_PORT | UDP);
}

static bool dials_only_the_model(void)
{
    struct target target = { .port = ntohs(model.sin_port), .address_count = 1 };
    struct sockaddr_in peer = { 0 };
    struct error err;
    if (!address_parse(&target.addresses[0], "127.0.0.1") || !dialer_start(&target, NULL, &err) ||
        !broker_confine(SOCKETS_NONE, &err))
        return false;
    int fd = dialer_connect(0);
    struct sockaddr nowhere = { .sa_family = AF_UNSPEC }; /* would free the socket for reuse */
    return fd >= 0 && connect(fd, &nowhere, sizeof nowhere) == 0 &&
           getpeername(fd, (struct sockaddr *)&peer, &(socklen_t){ sizeof peer }) == 0 &&
           peer.sin_port == model.sin_port && dialer_connect(1) < 0 && probe() == 0;
}

static void the_dialer_reaches_the_model_and_nothing_else(void **state)
{
    (void)state;
    pid_t child = fork();
    if (child == 0)
        _exit(!dials_only_the_model());
    assert_int_equal(process_wait(child), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_broker_keeps_only_what_it_needs),
        cmocka_unit_test(the_dialer_reaches_the_model_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
