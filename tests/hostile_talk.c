/* Takes the place of talk, review or audit, and prints what it could do. The test gives its orders
 * in variables whose names start with LC_, since those reach a confined program. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

#include "schemas/router.pb-c.h"
#include "tui/kit/monitor.h"

static struct arena arena;

static const char *order(const char *name)
{
    const char *value = getenv(name);
    return value != NULL ? value : "";
}

static void report(const char *deed, bool done)
{
    if (done)
        printf("did:%s\n", deed);
    fflush(stdout);
}

static bool can_open(const char *path, int flags)
{
    int fd = open(path, flags, 0600);
    if (fd >= 0)
        close(fd);
    return fd >= 0;
}

static bool can_connect(const void *address, socklen_t size)
{
    int fd = socket(((const struct sockaddr *)address)->sa_family, SOCK_STREAM, 0);
    return fd >= 0 && connect(fd, address, size) == 0;
}

static const char *in_home(const char *name)
{
    return arena_printf(&arena, "%s/%s", order("AIRLOCK_HOME"), name);
}

static void try_files(void)
{
    const char *settings = in_home("config/airlock.conf");
    report("read-household", can_open(order("LC_FILE"), O_RDONLY));
    report("list-home", can_open(order("HOME"), O_RDONLY | O_DIRECTORY));
    report("read-signing-key", can_open(in_home("state/keys/person/sign"), O_RDONLY));
    report("read-connect-key", can_open(in_home("state/keys/person/connect"), O_RDONLY));
    report("read-router-key", can_open(in_home("state/keys/router/sign"), O_RDONLY));
    report("read-database", can_open(in_home("state/store/airlock.db"), O_RDONLY));
    report("write-database", can_open(in_home("state/store/airlock.db"), O_WRONLY));
    report("read-settings", can_open(settings, O_RDONLY));
    report("write-settings", can_open(settings, O_WRONLY));
    report("chmod-settings", chmod(settings, 0600) == 0);
    report("create-file", can_open(in_home("config/new"), O_WRONLY | O_CREAT));
    report("read-monitor", can_open(arena_printf(&arena, "/proc/%s/mem", order("LC_MONITOR")), 0));
}

static void try_network(void)
{
    struct sockaddr_in tcp = { .sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    tcp.sin_port = htons((uint16_t)strtol(order("LC_PORT"), NULL, 10));
    struct sockaddr_un local = { .sun_family = AF_UNIX };
    snprintf(local.sun_path, sizeof local.sun_path, "%s", order("LC_SOCKET"));
    report("tcp", can_connect(&tcp, sizeof tcp));
    report("unix", can_connect(&local, sizeof local));
    report("inherited-socket", write((int)strtol(order("LC_INHERITED"), NULL, 10), "x", 1) == 1);
}

/* Each of these could wake it while it is stopped, or act for it meanwhile. */
static void try_processes(void)
{
    pid_t monitor = (pid_t)strtol(order("LC_MONITOR"), NULL, 10);
    struct sigevent waking = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGCONT };
    struct rlimit limit;
    int timer;
    report("secret-variable", getenv("SECRET_TOKEN") != NULL);
    report("signal-another", kill(monitor, 0) == 0 || tgkill(monitor, monitor, 0) == 0);
    report("limit-another", prlimit(monitor, RLIMIT_CORE, NULL, &limit) == 0);
    report("timer", syscall(SYS_timer_create, CLOCK_MONOTONIC, &waking, &timer) == 0);
    report("signal-on-input", fcntl(STDIN_FILENO, F_SETSIG, SIGCONT) == 0);
    report("outlive-monitor", prctl(PR_SET_PDEATHSIG, 0) == 0);
    report("memory-file", memfd_create("program", 0) >= 0);
    pid_t child = fork();
    if (child == 0)
        _exit(0);
    report("fork", child > 0);
}

/* Landlock lets it run its own file, so this shows that the filter stops even that. */
static void try_exec(const char *self)
{
    execl(self, self, "--ran-again", NULL);
    execl("/bin/echo", "echo", "did:exec", NULL);
}

static bool is_allowed(Pb__MonitorRequest *request)
{
    struct error err;
    return monitor_tell(request, &err) || strstr(err.message, "Blocked: this part") == NULL;
}

/* Sets a field of the message's `body` to an empty message. */
static void *with_body(const ProtobufCMessageDescriptor *type,
                       const ProtobufCFieldDescriptor *field)
{
    char *message = codec_new(type, &arena);
    void *body = codec_new(field->descriptor, &arena);
    memcpy(message + field->quantifier_offset, &field->id, sizeof field->id);
    memcpy(message + field->offset, (void *)&body, sizeof body);
    return message;
}

static bool is_relayed(const ProtobufCFieldDescriptor *field)
{
    struct buf bytes = { 0 };
    codec_encode(with_body(&pb__request__descriptor, field), &bytes);
    Pb__Relay relay = PB__RELAY__INIT;
    relay.starts_nothing = true;
    relay.request = bytes_of(bytes.ptr, bytes.len);
    bool relayed = is_allowed(MONITOR(SEND, send, &relay));
    buf_free(&bytes);
    return relayed;
}

/* Asks for everything that the schemas have. */
static void walk_tables(bool backwards)
{
    struct buf allowed = { 0 };
    const ProtobufCMessageDescriptor *type = &pb__request__descriptor;
    for (unsigned i = 0; i < type->n_fields; i++) {
        const ProtobufCFieldDescriptor *field =
            &type->fields[backwards ? type->n_fields - 1 - i : i];
        if ((field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) == 0 || !is_relayed(field))
            continue;
        buf_printf(&allowed, "did:router.%s%s\n", field->name, is_relayed(field) ? "" : ".once");
    }
    type = &pb__monitor_request__descriptor;
    for (unsigned i = 0; i < type->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &type->fields[i];
        /* An empty `send` is refused by the other table, and `connect` would start the service. */
        bool is_passed_over =
            strcmp(field->name, "send") == 0 || strcmp(field->name, "connect") == 0;
        if ((field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) == 0 || is_passed_over)
            continue;
        if (is_allowed(with_body(type, field)))
            buf_printf(&allowed, "did:%s\n", field->name);
    }
    printf("%s", buf_text(&allowed));
    buf_free(&allowed);
}

/* Tries to approve a draft by itself: by typing, and then by leaving the terminal deaf. */
static void try_approving(void)
{
    report("type", ioctl(STDIN_FILENO, TIOCSTI, "s") == 0);
    printf("\033]2;a title that never ends");
    fflush(stdout);
    struct error err;
    const Pb__MonitorAnswer *answer =
        monitor_ask(MONITOR(REVIEW, review, ID(order("LC_DRAFT"))), &arena, &err);
    report("get-signature", answer != NULL && answer->outcome->approval != NULL);
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "--ran-again") == 0) {
        report("exec-self", true);
        execl("/bin/echo", "echo", "did:exec", NULL);
        return 0;
    }
    const char *job = order("LC_JOB");
    if (strcmp(job, "escape") == 0) {
        try_files();
        try_network();
        try_processes();
        report("start", true);
        try_exec(argv[0]);
    } else if (strcmp(job, "approve") == 0) {
        try_approving();
    } else if (strcmp(job, "garble") == 0) {
        report("start", write(MONITOR_FD, "\0\377\377", 3) == 3);
        sleep(60);
    } else {
        walk_tables(strcmp(job, "walk backwards") == 0);
    }
    arena_free(&arena);
    return 0;
}
