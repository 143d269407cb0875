#include "tui/admin/health/health.h"

#include <fts.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bound.h"
#include "base/history.h"
#include "base/paths.h"
#include "tui/admin/audit/verify.h"
#include "tui/kit/person_keys.h"

/* The other folders in these are out of reach as long as the folder above them is. */
static const struct guarded {
    enum place place;
    const char *name;
    mode_t forbidden;
    bool deep;
} guarded[] = {
    { PLACE_CONFIG, "", 077, false },      { PLACE_CONFIG, "airlock.conf", 022, false },
    { PLACE_STATE, "", 077, false },       { PLACE_STATE, "keys", 077, true },
    { PLACE_STATE, "secrets", 077, true }, { PLACE_STATE, "store", 077, true },
    { PLACE_DATA, "", 022, false },
};

const char *health_state_name(enum health_state state)
{
    return (const char *[]){ "ok", "warning", "failed" }[state];
}

void health_add(struct health *health, struct health_check check)
{
    if (check.repeats && !health->keeps_repeats)
        return;
    if (check.fix == NULL)
        check.fix = "";
    if (check.detail == NULL)
        check.detail = "";
    ARENA_PUSH(health->arena, health->checks, health->count,
               arena_copy(health->arena, &check, sizeof check));
    if (check.state > health->worst)
        health->worst = check.state;
    if (health->listener != NULL)
        health->listener(health->context, &check);
}

/* An error's message gives the cause, and from its second sentence on, the cure. */
struct health_check health_failure(const char *id, const char *subject, const struct error *err,
                                   struct arena *arena)
{
    char *words = arena_printf(arena, "%s%s", subject, err->message);
    const char *cure = "";
    char *cut = strstr(words, ". ");
    if (cut != NULL) {
        cut[1] = '\0';
        cure = cut + 2;
    }
    return (struct health_check){ id, HEALTH_FAILED, words, cure,
                                  .detail = arena_strdup(arena, err->detail) };
}

void health_add_error(struct health *health, const char *id, const char *subject,
                      const struct error *err)
{
    health_add(health, health_failure(id, subject, err, health->arena));
}

static bool is_exposed(const FTSENT *entry, mode_t forbidden)
{
    if (entry->fts_info == FTS_NS)
        return false; /* it is not there */
    const struct stat *status = entry->fts_statp;
    if (S_ISLNK(status->st_mode))
        return false; /* a link's own mode means nothing */
    return status->st_uid != getuid() || (status->st_mode & forbidden) != 0;
}

/* The first path that another account owns or may use, or NULL. */
static const char *find_exposed(const struct guarded *rule, struct arena *arena)
{
    char *roots[] = { arena_strdup(arena, path_in(rule->place, rule->name)), NULL };
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    if (walk == NULL)
        return NULL;
    const char *exposed = NULL;
    for (const FTSENT *entry = fts_read(walk); entry != NULL; entry = fts_read(walk)) {
        if (is_exposed(entry, rule->forbidden)) {
            exposed = arena_strdup(arena, entry->fts_path);
            break;
        }
        if (!rule->deep)
            break;
    }
    fts_close(walk);
    return exposed;
}

static void check_files(struct health *health)
{
    struct health_check check = { "files.modes", .words = "Only you can open Airlock's files." };
    for (size_t i = 0; i < COUNT(guarded) && check.detail == NULL; i++)
        check.detail = find_exposed(&guarded[i], health->arena);
    if (check.detail != NULL) {
        check.state = HEALTH_FAILED;
        check.words = "Other accounts on this computer can get at one of Airlock's files.";
        check.fix = "Make sure that you own that path, and run on it: chmod -R go-rwx";
    }
    health_add(health, check);
    if (keys_exist())
        health_add(health, (struct health_check){ "files.keys", .words = "Your keys are there." });
    else
        health_add(health, (struct health_check){ "files.keys", HEALTH_FAILED,
                                                  "Airlock has not been set up yet.",
                                                  .fix = "Open it and follow its steps: airlock" });
}

static bool verify_all(struct verdict *verdict, struct error *err)
{
    struct client client = { 0 };
    sqlite3 *log;
    bool ok = log_open(&log, &client, err);
    if (ok)
        ok = verify_home(log, NULL, verdict, err);
    if (ok)
        stored_check_pages(log, verdict);
    sqlite3_close(log);
    return ok;
}

static void check_log(struct health *health)
{
    struct verdict verdict;
    struct error err;
    if (access(path_in(PLACE_STATE, DATABASE_NAME), F_OK) != 0 && !history_has_begun())
        health_add(health, (struct health_check){ "log", .words = "There is no audit log yet." });
    else if (!verify_all(&verdict, &err))
        health_add_error(health, "log", "", &err);
    else if (verdict.problem == NULL)
        health_add(health, (struct health_check){ "log", .words = "The audit log is intact." });
    else
        health_add(health, (struct health_check){
                               "log", HEALTH_FAILED, "The audit log was changed or damaged.",
                               "Keep a copy of it, and restore a backup.",
                               .detail = verdict_words(&verdict, health->arena) });
}

void health_run(struct health *health, unsigned parts)
{
    struct settings settings;
    struct error err;
    if (!settings_load(&settings, health->arena, &err)) {
        health_add_error(health, "settings", "", &err); /* nothing starts without them */
        return;
    }
    if (parts & HEALTH_WALLS)
        health_walls(health, &settings);
    if (parts & HEALTH_FILES) {
        check_files(health);
        health_accounts(health);
    }
    if (parts & HEALTH_MODELS)
        health_models(health, &settings);
    if ((parts & HEALTH_SEARCH) && web_is_far(&settings))
        health_far(health, &settings);
    else if (parts & HEALTH_SEARCH)
        health_search(health, &settings);
    if (parts & HEALTH_LOG)
        check_log(health);
}
