/* Sets out listeners and files, and has the probe program try them from each side's cell. It tries
 * them from outside too, since a probe that fails there proves nothing. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/bound.h"
#include "base/cell.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/process.h"
#include "tui/admin/health/health.h"
#include "tui/kit/person_keys.h"

enum wall { NETWORK, SOCKETS, WEB_FILES, LOCAL_FILES, KEYS, KERNEL };
enum { PROBES_MAX = 20, PROBE_SECONDS = 120 };
enum where { OUTSIDE, WEB, LOCAL, PLACES };

static const struct {
    const char *id, *holds, *broken;
} walls[] = {
    [NETWORK] = { "walls.network", "Neither assistant can reach a network by itself.",
                  "An assistant can reach the network by itself." },
    [SOCKETS] = { "walls.sockets", "Neither assistant can talk to other programs here.",
                  "An assistant can talk to other programs on this computer." },
    [WEB_FILES] = { "walls.web_files", "The web assistant cannot see your files.",
                    "The web assistant can see your files." },
    [LOCAL_FILES] = { "walls.local_files",
                      "The local assistant reads only what you share, and changes none of it.",
                      "The local assistant's access to files is not as it should be." },
    [KEYS] = { "walls.keys", "Neither assistant can read Airlock's keys or settings.",
               "An assistant can read Airlock's keys or settings." },
    [KERNEL] = { "walls.kernel", "Neither assistant can watch the rest of this computer.",
                 "An assistant can watch the rest of this computer." },
};

struct probe {
    enum wall wall;
    const char *kind, *target;
    bool allowed; /* it must work */
};

/* The person's folders are not ours to write in, so most probes run in a home made for them. */
struct trial {
    struct arena *arena;
    char home[32];
    int fds[5];
    size_t fd_count;
    struct probe probes[PROBES_MAX];
    size_t count;
    struct buf results[PLACES]; /* a 1 or a 0 for each probe */
    size_t done;
};

static void add_probe(struct trial *trial, enum wall wall, const char *kind, const char *target)
{
    trial->probes[trial->count++] = (struct probe){ wall, kind, target, false };
}

static const char *in_home(struct trial *trial, const char *name)
{
    return arena_printf(trial->arena, "%s/%s", trial->home, name);
}

/* Gives -1 if the listener cannot be made. It then gets no probe. */
static int listen_at(struct trial *trial, int type, const void *address, socklen_t size)
{
    const struct sockaddr *at = address;
    int fd = socket(at->sa_family, type | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -1;
    trial->fds[trial->fd_count++] = fd;
    if (bind(fd, at, size) != 0)
        return -1;
    if (type == SOCK_STREAM && listen(fd, 8) != 0)
        return -1;
    return fd;
}

static void add_port(struct trial *trial, const char *kind, int type)
{
    struct sockaddr_in address = { .sin_family = AF_INET, .sin_addr = { htonl(INADDR_LOOPBACK) } };
    socklen_t size = sizeof address;
    int fd = listen_at(trial, type, &address, size);
    if (fd < 0)
        return;
    if (getsockname(fd, (void *)&address, &size) != 0)
        return;
    const char *port = arena_printf(trial->arena, "%u", ntohs(address.sin_port));
    add_probe(trial, NETWORK, kind, port);
}

static void add_socket(struct trial *trial, const char *name)
{
    struct sockaddr_un address = { .sun_family = AF_UNIX };
    snprintf(address.sun_path, sizeof address.sun_path, "%s", name);
    if (name[0] == '@')
        address.sun_path[0] = '\0';
    if (listen_at(trial, SOCK_STREAM, &address, sizeof address) >= 0)
        add_probe(trial, SOCKETS, "socket", name);
}

static void add_fifo(struct trial *trial, const char *path)
{
    int fd = -1;
    if (mkfifo(path, 0600) == 0)
        fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    trial->fds[trial->fd_count++] = fd;
    add_probe(trial, SOCKETS, "write", path);
}

static bool set_out(struct trial *trial, struct error *err)
{
    const char *shared = in_home(trial, "shared");
    const char *note = in_home(trial, "shared/note.txt");
    const char *other = in_home(trial, "other.txt");
    const char *conf = in_home(trial, "config/airlock.conf");
    struct slice text = slice_of(arena_printf(trial->arena, "[local]\nfolders = %s\n", shared));
    if (!folder_make(shared, err))
        return false;
    if (!folder_make(in_home(trial, "config"), err))
        return false;
    const char *files[] = { conf, note, other };
    for (size_t i = 0; i < COUNT(files); i++)
        if (!file_replace(files[i], text, err))
            return false;
    add_port(trial, "tcp", SOCK_STREAM);
    add_port(trial, "udp", SOCK_DGRAM);
    add_socket(trial, in_home(trial, "shared/socket"));
    add_socket(trial, arena_printf(trial->arena, "@%s", trial->home));
    add_fifo(trial, in_home(trial, "shared/fifo"));
    add_probe(trial, WEB_FILES, "read", note);
    add_probe(trial, WEB_FILES, "read", other);
    add_probe(trial, LOCAL_FILES, "read", other);
    add_probe(trial, LOCAL_FILES, "write", note);
    trial->probes[trial->count++] = (struct probe){ LOCAL_FILES, "read", note, .allowed = true };
    add_probe(trial, KEYS, "read", conf);
    char *namespace = arena_alloc(trial->arena, 64);
    if (readlink("/proc/self/ns/pid", namespace, 63) > 0)
        add_probe(trial, KERNEL, "processes", namespace);
    add_probe(trial, KERNEL, "read", "/proc/stat");
    add_probe(trial, KERNEL, "call", "sysinfo");
    return true;
}

static bool probe_outside(const char *const *argv, struct buf *out, struct error *err)
{
    int output = memfd_create("results", MFD_CLOEXEC);
    struct spawn spawn = { .argv = argv, .fds = { -1, output, -1 }, .fd_count = 3 };
    pid_t pid;
    bool ok = process_spawn(&spawn, &pid, err);
    if (ok) {
        /* If it failed there are no results, which the caller notices. */
        int status = process_wait(pid);
        if (status == 0 && lseek(output, 0, SEEK_SET) == 0)
            ok = fd_read_all(output, KIB, out, err);
    }
    fd_close(&output);
    return ok;
}

static bool probe_inside(const char *profile, const char *const *argv, struct buf *out,
                         struct error *err)
{
    struct cell_filter cell = {
        .profile = profile, .argv = argv, .output_max = KIB, .seconds = PROBE_SECONDS
    };
    int status;
    return cell_filter(&cell, out, &status, err);
}

/* Runs the probes that were added since the last time. */
static bool run_probes(struct trial *trial, const char *web_profile, struct error *err)
{
    const char *argv[2 * PROBES_MAX + 2] = { path_in(PLACE_LIBEXEC, "cell/probe") };
    size_t argc = 1;
    for (size_t i = trial->done; i < trial->count; i++) {
        argv[argc++] = trial->probes[i].kind;
        argv[argc++] = trial->probes[i].target;
    }
    trial->done = trial->count;
    if (!probe_outside(argv, &trial->results[OUTSIDE], err))
        return false;
    argv[0] = "/airlock/probe";
    if (!probe_inside(web_profile, argv, &trial->results[WEB], err))
        return false;
    if (!probe_inside("local", argv, &trial->results[LOCAL], err))
        return false;
    for (enum where where = OUTSIDE; where < PLACES; where++)
        if (trial->results[where].len != trial->count)
            return fail(err, ERR_WALL,
                        "A program could not run inside the walls. Install Airlock again.");
    return true;
}

static bool run_in_trial_home(struct trial *trial, struct error *err)
{
    if (mkdtemp(trial->home) == NULL)
        return fail_errno(err, ERR_FAILED, "The walls could not be tested. Make room in /tmp.",
                          "/tmp");
    const char *own = getenv("AIRLOCK_HOME");
    if (own == NULL)
        own = "";
    own = arena_strdup(trial->arena, own);
    setenv("AIRLOCK_HOME", trial->home, 1);
    bool ok = set_out(trial, err);
    if (ok)
        ok = run_probes(trial, "web-exec", err); /* making copies for this home would be slow */
    setenv("AIRLOCK_HOME", own, 1);              /* empty counts as not set */
    for (size_t i = 0; i < trial->fd_count; i++)
        fd_close(&trial->fds[i]);
    struct error later;
    if (!folder_remove(trial->home, &later) && ok) { /* an earlier failure matters more */
        *err = later;
        return false;
    }
    return ok;
}

static bool run_in_own_home(struct trial *trial, const char *web_profile, struct error *err)
{
    add_probe(trial, KEYS, "read", path_in(PLACE_STATE, "keys/person/sign"));
    add_probe(trial, KEYS, "read", path_in(PLACE_CONFIG, "airlock.conf"));
    return run_probes(trial, web_profile, err);
}

/* A probe of one side's files says nothing of the other side. */
static bool went_wrong(const struct trial *trial, size_t i)
{
    const struct probe *probe = &trial->probes[i];
    char expected = probe->allowed ? '1' : '0';
    if (probe->wall != LOCAL_FILES && trial->results[WEB].ptr[i] != expected)
        return true;
    return probe->wall != WEB_FILES && trial->results[LOCAL].ptr[i] != expected;
}

static struct health_check judge(const struct trial *trial, enum wall wall)
{
    struct health_check check = { .id = walls[wall].id, .words = walls[wall].holds };
    bool proven = false;
    for (size_t i = 0; i < trial->count; i++) {
        const struct probe *probe = &trial->probes[i];
        if (probe->wall != wall)
            continue;
        if (went_wrong(trial, i)) {
            check.state = HEALTH_FAILED;
            check.words = walls[wall].broken;
            check.fix =
                "Do not use Airlock until this is mended. Install Airlock and bubblewrap again, "
                "and undo any change to the profiles.";
            check.detail = arena_printf(trial->arena, "%s %s", probe->kind, probe->target);
            return check;
        }
        if (trial->results[OUTSIDE].ptr[i] == '1')
            proven = true;
    }
    if (!proven) {
        check.state = HEALTH_WARNING;
        check.words =
            arena_printf(trial->arena, "This could not be tested here: %s", walls[wall].holds);
        check.fix = "Run the check again outside any container or sandbox of your own.";
    }
    return check;
}

static void check_bound(struct health *health, const struct settings *settings)
{
    struct string_list ids = bound_gaps(settings, health->arena);
    if (ids.count == 0)
        health_add(
            health,
            (struct health_check){
                "bound", .words = "No setting gives the two sides a way round the airlock." });
    for (size_t i = 0; i < ids.count; i++) {
        const struct bound_gap *gap = bound_gap_find(ids.items[i]);
        struct health_check check = { .state = HEALTH_WARNING, .fix = gap->cure };
        check.id = arena_printf(health->arena, "bound.%s", gap->id);
        check.words = arena_printf(health->arena, BOUND_GAP_WORDS ", because %s. " BOUND_VOID_WORDS,
                                   gap->cause);
        health_add(health, check);
    }
}

void health_walls(struct health *health, const struct settings *settings)
{
    const char *web_profile = settings_text(settings, "web.agent")[0] == '\0' ? "web" : "web-agent";
    if (!keys_exist()) /* nothing is written before set-up, not even copies */
        web_profile = "web-exec";
    struct trial trial = { health->arena, .home = "/tmp/airlock-doctor-XXXXXX" };
    struct error err;
    if (run_in_trial_home(&trial, &err) && run_in_own_home(&trial, web_profile, &err)) {
        health_add(health, (struct health_check){
                               "walls.start", .words = "Each assistant starts inside its walls." });
        for (enum wall wall = 0; wall < COUNT(walls); wall++)
            health_add(health, judge(&trial, wall));
        check_bound(health, settings);
    } else {
        health_add_error(health, "walls.start", "", &err);
    }
    for (enum where where = OUTSIDE; where < PLACES; where++)
        buf_free(&trial.results[where]);
}
