/* Stands at a fetcher's door, and connects it to its account's one host and port.
 *
 * The fetcher never gets the real socket, which it could disconnect and aim elsewhere. It gets one
 * end of a pair, and we carry the bytes. TLS ends in the cell, so we cannot read them. */
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include "agents/brokers/target.h"
#include "agents/intake/carrying.h"
#include "agents/intake/intake.h"
#include "base/cell.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/handing.h"
#include "ipc/channel.h"

enum { CONNECTIONS_MAX = 12, CONNECT_SECONDS = 10, DOOR_SECONDS = 5, TICK_MS = 100 };
/* A first fetch of mail that takes longer goes on at the next one. */
enum { MAIL_MS = 3600000, CALENDAR_MS = 300000 };
#define REPORT_MAX (32 * KIB)

struct attendant {
    const Pb__Account *account;
    struct arena *arena;
    int door;
    int connections;
    int64_t deadline_ms;
    struct carrying carrying;
    Pb__FetchReport *untrusted_report; /* NULL until the fetch is over */
};

static int connect_to(struct address address, uint16_t port)
{
    struct sockaddr_storage to;
    socklen_t size = address_to_socket(address, port, &to);
    int fd = socket(to.ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -1;
    struct timeval patience = { .tv_sec = CONNECT_SECONDS };
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){ 1 }, sizeof(int));
    if (connect(fd, (struct sockaddr *)&to, size) != 0)
        fd_close(&fd);
    return fd;
}

/* -1 if none of the host's addresses answers. */
static int dial(const Pb__Account *account)
{
    struct target target = { .host = account->host };
    if (!target_resolve(&target))
        return -1;
    int fd = -1;
    for (size_t i = 0; fd < 0 && i < target.address_count; i++)
        fd = connect_to(target.addresses[i], (uint16_t)account->port);
    return fd;
}

static void end_with(struct attendant *self, Pb__FetchState__Problem problem)
{
    self->untrusted_report = codec_new(&pb__fetch_report__descriptor, self->arena);
    self->untrusted_report->state = codec_new(&pb__fetch_state__descriptor, self->arena);
    self->untrusted_report->state->problem = problem;
}

/* The fetcher has one connection at a time: a new one ends the last. */
static void give_connection(struct attendant *self)
{
    carrying_end(&self->carrying);
    if (self->connections == CONNECTIONS_MAX) {
        end_with(self, FETCH_PROBLEM(CUT_OFF));
        return;
    }
    self->connections++;
    int server = dial(self->account);
    int pair[2];
    if (server < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) != 0) {
        fd_close(&server);
        end_with(self, FETCH_PROBLEM(UNREACHABLE));
        return;
    }
    carrying_begin(&self->carrying, server, pair[0]);
    if (!hand_over(self->door, pair[1]))
        end_with(self, FETCH_PROBLEM(CUT_OFF));
    close(pair[1]);
}

static void hear_fetcher(struct attendant *self)
{
    struct error why;
    const Pb__FromFetcher *untrusted =
        channel_receive(self->door, &pb__from_fetcher__descriptor, REPORT_MAX, self->arena, &why);
    Pb__FromFetcher__BodyCase kind = PB__FROM_FETCHER__BODY__NOT_SET;
    if (untrusted != NULL)
        kind = untrusted->body_case;
    if (kind == PB__FROM_FETCHER__BODY_CONNECT)
        give_connection(self);
    else if (kind == PB__FROM_FETCHER__BODY_REPORT && untrusted->report->state != NULL)
        self->untrusted_report = untrusted->report;
    else
        end_with(self, FETCH_PROBLEM(CUT_OFF));
}

static void step(struct attendant *self)
{
    enum { DOOR = 2 };
    struct pollfd items[] = { [DOOR] = { .fd = self->door, .events = POLLIN } };
    carrying_prepare(&self->carrying, items);
    poll(items, COUNT(items), TICK_MS);
    carrying_step(&self->carrying);
    if (accounts_disk_is_full())
        end_with(self, FETCH_PROBLEM(DISK_FULL));
    else if (clock_ms() > self->deadline_ms || !account_is_wanted(self->account->name))
        end_with(self, FETCH_PROBLEM(CUT_OFF));
    else if (items[DOOR].revents != 0)
        hear_fetcher(self);
}

static bool start_fetcher(struct attendant *self, int lock, pid_t *pid, struct error *err)
{
    int door[2];
    if (!channel_pair(door, err))
        return false;
    self->door = door[0];
    struct timeval patience = { .tv_sec = DOOR_SECONDS }; /* for a message that is left half said */
    setsockopt(self->door, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    /* The cell's output is the lock, so that it stays held until a killed fetcher is truly gone. */
    struct cell cell = { .profile = "fetcher",
                         .conversation = self->account->name,
                         .argv = (const char *[]){ "/airlock/fetcher", NULL },
                         .in = -1,
                         .out = lock,
                         .errors = -1,
                         .door = door[1] };
    bool ok = cell_start(&cell, pid, err);
    close(door[1]);
    return ok;
}

Pb__FetchReport *attend_fetcher(const Pb__FetchOrder *order, int lock, struct arena *arena,
                                struct error *err)
{
    struct attendant self = {
        .account = order->account, .arena = arena, .door = -1, .carrying.sockets = { -1, -1 }
    };
    self.deadline_ms = clock_ms() + CALENDAR_MS;
    if (order->account->kind == PB__ACCOUNT__KIND__MAIL)
        self.deadline_ms = clock_ms() + MAIL_MS;
    pid_t pid = 0;
    if (start_fetcher(&self, lock, &pid, err) && channel_send(self.door, order, err))
        while (self.untrusted_report == NULL)
            step(&self);
    carrying_end(&self.carrying);
    fd_close(&self.door);
    process_end(&pid);
    return self.untrusted_report;
}
