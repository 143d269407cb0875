/* airlock-cell [--hopeful] PROFILE CONVERSATION COMMAND...
 *
 * Turns a profile into bubblewrap's command line, runs it and watches it. See base/cell.h. */
#include <fcntl.h>
#include <limits.h>
#include <linux/mount.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "agents/cell/watch.h"
#include "base/bound.h"
#include "base/cell.h"
#include "base/fetched.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/process.h"
#include "base/stage_settings.h"
#include "schemas/keys.h"

static bool find_bwrap(struct plan *plan, struct error *err)
{
    const char *program = program_find("bwrap", &plan->arena);
    if (program == NULL)
        return fail(err, ERR_WALL, "The program bwrap is missing. Install the package bubblewrap.");
    BWRAP(plan, program);
    return true;
}

/* No profile can change these. */
static void plan_isolation(struct plan *plan)
{
    BWRAP(plan, "--unshare-user", "--unshare-pid", "--unshare-net", "--unshare-ipc",
          "--unshare-uts", "--unshare-cgroup", "--disable-userns", "--cap-drop", "ALL",
          "--new-session", "--die-with-parent", "--uid", "1000", "--gid", "1000", "--hostname",
          "cell");
}

static bool plan_filter(struct plan *plan, struct error *err)
{
    const char *path =
        path_in(PLACE_SHARE, arena_printf(&plan->arena, "profiles/%s.bpf", plan->profile.filter));
    int fd = open(path, O_RDONLY); /* bubblewrap reads it and closes it */
    if (fd < 0)
        return fail_errno(err, ERR_WALL, "A filter is missing. Install Airlock again.", path);
    BWRAP(plan, "--seccomp", arena_printf(&plan->arena, "%d", fd));
    return true;
}

static const char *time_zone(struct plan *plan)
{
    char link[PATH_MAX] = { 0 };
    const char *chosen = getenv("TZ");
    if (chosen != NULL)
        return chosen;
    if (readlink("/etc/localtime", link, sizeof link - 1) <= 0)
        return "UTC";
    const char *name = strstr(link, "zoneinfo/");
    if (name == NULL)
        return "UTC";
    return arena_strdup(&plan->arena, name + strlen("zoneinfo/"));
}

static void plan_surroundings(struct plan *plan)
{
    const struct profile *profile = &plan->profile;
    for (size_t i = 0; i < profile->environment.count; i += 2)
        BWRAP(plan, "--setenv", profile->environment.items[i], profile->environment.items[i + 1]);
    if (profile->time_zone)
        BWRAP(plan, "--setenv", "TZ", time_zone(plan));
    for (size_t i = 0; i < profile->limits.count; i += 2)
        if (strcmp(profile->limits.items[i], "scratch_mb") != 0) /* the kernel has no such limit */
            ENTER(plan, profile->limits.items[i], profile->limits.items[i + 1]);
    BWRAP(plan, "--chdir", profile->start_in);
}

static bool write_own(const char *path, const char *text)
{
    int fd = open(path, O_WRONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool ok = fd_write_all(fd, slice_of(text));
    fd_close(&fd);
    return ok;
}

/* Our next child is the first process of a new PID namespace. When it dies, the kernel kills all
 * that it started, even a cell that is half built and does not yet watch its parent.
 *
 * Root may simply have one. Anyone else needs a user namespace too, in which they keep their ids.
 */
static bool make_pid_namespace(struct arena *arena)
{
    const char *user = arena_printf(arena, "%u %u 1", getuid(), getuid());
    const char *group = arena_printf(arena, "%u %u 1", getgid(), getgid());
    if (unshare(CLONE_NEWPID) == 0)
        return true;
    if (unshare(CLONE_NEWUSER | CLONE_NEWPID) != 0)
        return false;
    if (!write_own("/proc/self/uid_map", user))
        return false;
    if (!write_own("/proc/self/setgroups", "deny")) /* the kernel wants this before gid_map */
        return false;
    return write_own("/proc/self/gid_map", group);
}

static bool remount_devices(void)
{
    struct mount_attr read_only = { .attr_set = MOUNT_ATTR_RDONLY };
    return syscall(SYS_mount_setattr, AT_FDCWD, "/dev", AT_RECURSIVE, &read_only,
                   sizeof read_only) == 0;
}

/* bubblewrap looks its child up in /proc, which must therefore show the new PID namespace. */
static bool mount_own_proc(void)
{
    if (syscall(SYS_mount, NULL, "/proc", NULL, MS_PRIVATE, NULL) != 0) /* the host keeps its own */
        return false;
    return syscall(SYS_mount, "proc", "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, NULL) == 0;
}

static bool no_namespaces(struct error *err)
{
    return fail_errno(err, ERR_WALL,
                      "This system does not allow user namespaces. Set the sysctl "
                      "user.max_user_namespaces above 0; on Ubuntu, install Airlock's AppArmor "
                      "profile.",
                      "unshare");
}

/* A cell's /dev/null is the host's, and bubblewrap cannot mount a device read-only. An agent could
 * set its times as a signal, or under root its mode. So /dev becomes read-only here first, in a
 * mount namespace of our own. Devices can still be written. */
static bool prepare_mounts(struct error *err)
{
    if (unshare(CLONE_NEWNS) != 0)
        return no_namespaces(err);
    if (!remount_devices() || !mount_own_proc())
        return no_namespaces(err);
    return true;
}

/* Variables are set after `enter`, which one such as LD_PRELOAD would otherwise take over. */
static void plan_command(struct plan *plan, char **command)
{
    struct string_list variables = plan_setting(plan, plan->profile.agent, "agent_variables");
    BWRAP(plan, "--");
    if (plan->root != NULL)
        BWRAP(plan, "/host/loader", "--inhibit-cache", "--library-path", "/host/lib");
    BWRAP(plan, "/airlock/enter");
    ENTER(plan, "--");
    if (variables.count > 0)
        ENTER(plan, "/usr/bin/env");
    for (size_t i = 0; i < variables.count; i++)
        ENTER(plan, variables.items[i]);
    plan_add(plan, &plan->enter, (const char *const *)command);
    for (size_t i = 0; i < plan->enter.count; i++)
        BWRAP(plan, plan->enter.items[i]);
    ARENA_PUSH(&plan->arena, plan->bwrap.items, plan->bwrap.count, NULL);
}

static bool gets_copies(const struct plan *plan)
{
    if (plan->profile.copier[0] == '\0')
        return false;
    if (plan->profile.server)
        return web_model_has_copies(&plan->settings);
    return web_agent_has_copies(&plan->settings);
}

/* bubblewrap builds the cell, and then runs nothing until the gate is closed at our end. */
static bool plan_gate(struct plan *plan, struct error *err)
{
    int ends[2];
    if (pipe(ends) != 0 || fcntl(ends[1], F_SETFD, FD_CLOEXEC) != 0)
        return fail_errno(err, ERR_WALL, "Too many files are open. Close some programs.", "pipe");
    BWRAP(plan, "--block-fd", arena_printf(&plan->arena, "%d", ends[0]));
    plan->gate = ends[1];
    return true;
}

static bool open_gate(struct plan *plan)
{
    if (!plan_confirm_copies(plan))
        return false;
    fd_close(&plan->gate);
    return true;
}

static bool make_plan(struct plan *plan, char **argv, struct error *err)
{
    if (!profile_load(&plan->profile, argv[1], &plan->arena, err))
        return false;
    if (!settings_in_force(&plan->settings, &plan->arena, err))
        return false;
    if (!plan_check_settings(plan, err))
        return false;
    if (!find_bwrap(plan, err))
        return false;
    struct string_list root = plan_setting(plan, plan->profile.agent, "agent_root");
    if (root.count > 0)
        plan->root = plan_real(plan, root.items[0]);
    if (id_valid(argv[2])) {
        plan->scratch = path_in(PLACE_STATE, plan_join(plan, "scratch", argv[2]));
        plan->attached = path_in(PLACE_STATE, plan_join(plan, "attached", argv[2]));
    }
    if (account_name_valid(argv[2])) /* only the fetcher's profile asks for it */
        plan->account = fetched_folder(argv[2], &plan->arena);
    plan->name = argv[1];
    plan->has_copies = gets_copies(plan);
    plan->is_hopeful = plan->is_hopeful && plan->has_copies;
    if (plan->is_hopeful && !plan_gate(plan, err))
        return false;
    if (plan->profile.ahead && !ahead_ask_for_status(plan, err))
        return false;
    plan_isolation(plan);
    plan_surroundings(plan);
    if (!plan_filter(plan, err))
        return false;
    if (!plan_mounts(plan, err))
        return false;
    plan_command(plan, argv + 3);
    if (plan->profile.ahead)
        ahead_note_sources(plan);
    return true;
}

/* A cell never outlives its launcher, and goes first if the machine runs out of memory. */
static bool make_expendable(int launcher_pidfd)
{
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0)
        return false;
    struct pollfd ended = { .fd = launcher_pidfd, .events = POLLIN };
    if (poll(&ended, 1, 0) != 0)
        return false; /* it died before we asked */
    return write_own("/proc/self/oom_score_adj", "1000");
}

static _Noreturn void become_bwrap(struct plan *plan, int launcher_pidfd)
{
    struct error err;
    if (!prepare_mounts(&err))
        _exit(cell_report_not_built(&err));
    if (make_expendable(launcher_pidfd))
        /* With --clearenv alone, our environment would stay in bubblewrap's memory. */
        execve(plan->bwrap.items[0], (char *const *)plan->bwrap.items, (char *const[]){ NULL });
    error_errno(&err, ERR_WALL, "bubblewrap could not start. Install it again.", "bwrap");
    _exit(cell_report_not_built(&err));
}

int main(int argc, char **argv)
{
    static struct plan plan = { .status = -1 };
    struct error err;
    plan.is_hopeful = argc > 1 && strcmp(argv[1], CELL_HOPEFUL_OPTION) == 0;
    if (plan.is_hopeful) {
        argc--;
        argv++;
    }
    if (argc < 4) {
        error_set(&err, ERR_USAGE, "Usage: airlock-cell PROFILE CONVERSATION COMMAND...", "");
        return cell_report_not_built(&err);
    }
    if (!process_init(&err))
        return cell_report_not_built(&err);
    if (!make_plan(&plan, argv, &err))
        return cell_report_not_built(&err);
    if (!make_pid_namespace(&plan.arena)) {
        no_namespaces(&err);
        return cell_report_not_built(&err);
    }
    int launcher_pidfd = (int)syscall(SYS_pidfd_open, getpid(), 0);
    pid_t bwrap = -1;
    if (launcher_pidfd >= 0)
        bwrap = fork();
    if (bwrap < 0) {
        error_errno(&err, ERR_WALL, "No more programs can start. Close some.", "fork");
        _exit(cell_report_not_built(&err));
    }
    if (bwrap == 0)
        become_bwrap(&plan, launcher_pidfd);
    if (plan.is_hopeful && !open_gate(&plan)) {
        process_end(&bwrap);
        _exit(1);
    }
    _exit(watch_cell(&plan, bwrap));
}
