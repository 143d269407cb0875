#include "tui/admin/setup/remote.h"

#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/bound.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/process.h"
#include "base/utf8.h"
#include "ipc/far_link.h"

#define KEY FAR_FOLDER "/key"
#define PORT FAR_FOLDER "/port"
#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
#define OUTPUT_BYTES (16 * KIB)
enum { NO_AIRLOCK = 90, OLD_AIRLOCK, DOCTOR_FAILED, NOT_WRITTEN };

/* The far machine's sh reads these, after lines that set `key` and `anyway`. */
static const char add_script[] =
    "PATH=$PATH:/usr/local/bin:$HOME/.local/bin\n"
    "program=$(command -v airlock) || exit 90\n"
    "case $program in *[!A-Za-z0-9/._+-]*) exit 90;; esac\n"
    "\"$program\" serve-web --help </dev/null >/dev/null 2>&1 || exit 91\n"
    "\"$program\" doctor </dev/null 2>&1 || $anyway || exit 92\n"
    "umask 077\n"
    "mkdir -p ~/.ssh || exit 93\n"
    "[ -z \"$(tail -c 1 ~/.ssh/authorized_keys 2>/dev/null)\" ] || echo >>~/.ssh/authorized_keys\n"
    "echo \"restrict,command=\\\"$program serve-web\\\" $key\" >>~/.ssh/authorized_keys || exit "
    "93\n";
static const char remove_script[] =
    "cd ~/.ssh && umask 077 || exit 93\n"
    "grep -vF \"$key\" authorized_keys >authorized_keys.airlock\n"
    "[ $? -le 1 ] && mv authorized_keys.airlock \"$(readlink -f authorized_keys)\" || exit 93\n";

/* Whatever the person's SSH settings say, a link forwards nothing and shares no connection. */
static const char *const plain_session[] = {
    "-T",
    "-oForwardAgent=no",
    "-oForwardX11=no",
    "-oClearAllForwardings=yes",
    "-oControlPath=none",
    "-oPermitLocalCommand=no",
    "-oRemoteCommand=none",
    "-oConnectTimeout=15",
};
static const char pinned_session[] =
    "-F/dev/null -oBatchMode=yes -oIdentitiesOnly=yes -oIdentityAgent=none "
    "-oStrictHostKeyChecking=yes "
    "-oHostKeyAlias=airlock-web -oGlobalKnownHostsFile=none -oUpdateHostKeys=no -oCheckHostIP=no "
    "-oVerifyHostKeyDNS=no -oServerAliveInterval=10 -oServerAliveCountMax=2 -oLogLevel=ERROR";

static const char *own(const char *name)
{
    return path_in(PLACE_CONFIG, name);
}

static bool is_made_of(const char *text, const char *allowed)
{
    return text[strspn(text, allowed)] == '\0';
}

/* "pi@pi.local:2222". An IPv6 address has more colons than one. */
static struct remote_wish with_port_apart(struct remote_wish wish, struct arena *arena)
{
    const char *colon = strchr(wish.target, ':');
    if (colon == NULL || strchr(colon + 1, ':') != NULL)
        return wish;
    wish.port = colon + 1;
    wish.target = arena_text(arena, (struct slice){ wish.target, (size_t)(colon - wish.target) });
    return wish;
}

/* These go into a shell's command and into ssh's options, so none may need quoting. */
static bool check_wish(struct remote_wish wish, struct error *err)
{
    if (!is_made_of(wish.target, LETTERS "@._-:") || strchr("-@", wish.target[0]) != NULL)
        return fail(err, ERR_USAGE, "Name the machine as you would to ssh, such as pi@pi.local.");
    if (!is_made_of(wish.port, "0123456789"))
        return fail(err, ERR_USAGE, "A port is a number, such as 22.");
    if (strpbrk(own(""), "'\"\\%$\n") != NULL)
        return fail_with(err, ERR_USAGE,
                         "ssh cannot be given a path with a quote, \\, % or $ in it. Move "
                         "Airlock's settings, or set web.remote_command yourself.",
                         "%s", own(""));
    return true;
}

/* With the person's whole environment and terminal, which ssh needs in order to log in. */
static bool run(const char *const *argv, const char *input, int *status,
                const char **untrusted_output, struct arena *arena, struct error *err)
{
    int in;
    if (!fd_from_bytes(&in, slice_of(input), err))
        return false;
    int out = fd_of_fixed_size(OUTPUT_BYTES);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, in, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, out, STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    pid_t pid;
    int problem = posix_spawnp(&pid, argv[0], &actions, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    char *said = arena_alloc(arena, OUTPUT_BYTES + 1);
    if (problem == 0)
        *status = process_wait(pid);
    if (pread(out, said, OUTPUT_BYTES, 0) < 0)
        said[0] = '\0';
    *untrusted_output = utf8_repaired(arena, slice_trim(slice_of(said)));
    fd_close(&in);
    fd_close(&out);
    if (problem != 0)
        return fail_with(err, ERR_NOT_FOUND,
                         "OpenSSH is missing. Install the package openssh-client.", "%s", argv[0]);
    return true;
}

/* Gives "" for a file that is missing. */
static const char *read_own(const char *name, struct arena *arena)
{
    struct buf text = { 0 };
    struct error missing;
    if (!file_read(own(name), 16 * KIB, &text, &missing))
        buf_truncate(&text, 0);
    return arena_text(arena, slice_trim(slice_of(arena_take(arena, &text))));
}

static bool make_key(struct arena *arena, struct error *err)
{
    if (!folder_remove(own(FAR_FOLDER), err) || !folder_make(own(FAR_FOLDER), err))
        return false;
    const char *argv[] = { "ssh-keygen", "-q",          "-t", "ed25519", "-N", "",
                           "-C",         "airlock-web", "-f", own(KEY),  NULL };
    int status = 0;
    const char *said;
    if (!run(argv, "", &status, &said, arena, err))
        return false;
    if (status != 0)
        return fail_with(err, ERR_FAILED, "No key could be made. Check that the disk has room.",
                         "%s", said);
    return true;
}

/* ssh hands the host's key to a KnownHostsCommand, and ours writes it down. If the person's ssh
 * then accepts the machine, that is the key which it accepted. */
static bool log_in(struct remote_wish wish, const char *script, int *status,
                   const char **untrusted_output, struct arena *arena, struct error *err)
{
    struct string_list argv = { 0 };
    ARENA_PUSH(arena, argv.items, argv.count, "ssh");
    for (size_t i = 0; i < COUNT(plain_session); i++)
        ARENA_PUSH(arena, argv.items, argv.count, plain_session[i]);
    if (wish.port[0] != '\0')
        ARENA_PUSH(arena, argv.items, argv.count, arena_printf(arena, "-p%s", wish.port));
    const char *pin = arena_printf(
        arena, "-oKnownHostsCommand=/bin/sh -c 'echo airlock-web $1 $2 >\"$0\"' '%s' %%t %%K",
        own(FAR_KNOWN_HOSTS));
    const char *rest[] = { pin, "--", wish.target, "sh", NULL };
    for (size_t i = 0; i < COUNT(rest); i++)
        ARENA_PUSH(arena, argv.items, argv.count, rest[i]);
    const char *input = arena_printf(arena, "key='%s'\nanyway=%s\n%s", read_own(KEY ".pub", arena),
                                     wish.anyway ? "true" : "false", script);
    return run(argv.items, input, status, untrusted_output, arena, err);
}

static bool explain(int status, const char *untrusted_output, struct error *err)
{
    switch (status) {
    case NO_AIRLOCK:
        return fail(
            err, ERR_NOT_FOUND,
            "That machine has no Airlock. Copy Airlock's folder to it, and run there: ./run "
            "package && sudo apt install ./build/airlock*.deb. Then run `airlock` there "
            "once, to choose its model and search, and add it again.");
    case OLD_AIRLOCK:
        return fail(
            err, ERR_FAILED,
            "That machine has an older Airlock. Install this version there, and add it again.");
    case DOCTOR_FAILED:
        return fail(err, ERR_FAILED,
                    "That machine's health check found a fault, so nothing was changed. Mend it "
                    "there, where `airlock` does the set-up. Or add it with --anyway.");
    case NOT_WRITTEN:
        return fail(err, ERR_FAILED,
                    "That machine's ~/.ssh/authorized_keys cannot be written. Mend that, and add "
                    "it again.");
    default:
        return fail_with(err, ERR_FAILED,
                         "ssh could not log in there, so nothing was changed. Get plain `ssh` to "
                         "that machine working first.",
                         "%s", untrusted_output);
    }
}

/* Gives "" unless `ssh -G` has listed the option with a plain value. */
static const char *listed(const char *listing, const char *name, struct arena *arena)
{
    const char *label = arena_printf(arena, "\n%s ", name);
    const char *line = strstr(listing, label);
    if (line == NULL)
        return "";
    const char *value = line + strlen(label);
    value = arena_text(arena, (struct slice){ value, strcspn(value, "\n") });
    return is_made_of(value, LETTERS "@._-:") ? value : "";
}

/* The link reads none of the person's SSH settings, or it would fall back on their own key. So we
 * ask once where those settings lead. */
static const char *link_command(struct remote_wish wish, struct arena *arena, struct error *err)
{
    const char *port_option = wish.port[0] != '\0' ? arena_printf(arena, "-p%s", wish.port) : "-T";
    const char *argv[] = { "ssh", "-G", port_option, "--", wish.target, NULL };
    int status = 0;
    const char *listing;
    if (!run(argv, "", &status, &listing, arena, err))
        return NULL;
    listing = arena_printf(arena, "\n%s", listing);

    struct buf command = { 0 };
    buf_puts(&command, "ssh");
    for (size_t i = 0; i < COUNT(plain_session); i++)
        buf_printf(&command, " %s", plain_session[i]);
    buf_printf(&command, " %s -i '%s'", pinned_session, own(KEY));
    buf_printf(&command, " '-oUserKnownHostsFile=\"%s\"'", own(FAR_KNOWN_HOSTS));
    buf_printf(&command, " -p '%s' -l '%s'", listed(listing, "port", arena),
               listed(listing, "user", arena));
    buf_printf(&command, " -- '%s' airlock serve-web", listed(listing, "hostname", arena));
    return arena_take(arena, &command);
}

static const char *try_command(const char *command, struct arena *arena, struct error *err)
{
    struct far_link link;
    if (!far_dial(command, &link, err))
        return NULL;
    const Pb__FarHello *untrusted = far_greet(&link, arena, err);
    far_hang_up(&link);
    if (untrusted == NULL)
        return NULL;
    return untrusted->release;
}

const char *remote_try(const struct settings *settings, struct arena *arena, struct error *err)
{
    return try_command(settings_text(settings, "web.remote_command"), arena, err);
}

static bool take_key_back(struct remote_wish wish, struct arena *arena)
{
    int status = 0;
    const char *said;
    struct error err;
    if (read_own(KEY ".pub", arena)[0] == '\0')
        return false;
    return log_in(wish, remove_script, &status, &said, arena, &err) && status == 0;
}

static bool switch_over(struct remote_wish wish, struct arena *arena, struct error *err)
{
    const char *command = link_command(wish, arena, err);
    if (command == NULL || try_command(command, arena, err) == NULL)
        return false;
    if (!file_replace(own(PORT), slice_of(wish.port), err))
        return false;
    if (!settings_store_one("web.remote", wish.target, err))
        return false;
    return settings_store_one("web.remote_command", command, err);
}

static bool enrol(struct remote_wish wish, const char **untrusted_report, struct arena *arena,
                  struct error *err)
{
    int status = 0;
    const char *said;
    if (!make_key(arena, err) || !log_in(wish, add_script, &status, &said, arena, err))
        return false;
    if (status == 0 || status == DOCTOR_FAILED)
        *untrusted_report = said;
    if (status != 0)
        return explain(status, said, err);
    if (switch_over(wish, arena, err))
        return true;
    take_key_back(wish, arena);
    return false;
}

bool remote_add(struct remote_wish wish, const char **untrusted_report, struct arena *arena,
                struct error *err)
{
    *untrusted_report = "";
    wish = with_port_apart(wish, arena);
    struct settings settings;
    if (!check_wish(wish, err) || !settings_load(&settings, arena, err))
        return false;
    if (web_is_far(&settings))
        return fail(err, ERR_USAGE,
                    "The web side is on another machine already. First run: airlock remote remove");
    if (enrol(wish, untrusted_report, arena, err))
        return true;
    struct error lesser;
    if (!folder_remove(own(FAR_FOLDER), &lesser))
        error_report(&lesser);
    return false;
}

bool remote_remove(bool *key_was_removed, struct arena *arena, struct error *err)
{
    struct settings settings;
    if (!settings_load(&settings, arena, err))
        return false;
    if (!web_is_far(&settings))
        return fail(err, ERR_NOT_FOUND,
                    "The web side runs on this machine, so there is nothing to remove.");
    struct remote_wish wish = { .target = settings_text(&settings, "web.remote"),
                                .port = read_own(PORT, arena) };
    struct error set_by_hand;
    *key_was_removed = check_wish(wish, &set_by_hand) && take_key_back(wish, arena);
    if (!settings_store_one("web.remote_command", "", err))
        return false;
    if (!settings_store_one("web.remote", "", err))
        return false;
    return folder_remove(own(FAR_FOLDER), err);
}
