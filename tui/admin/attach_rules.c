#include "tui/admin/attach_rules.h"

#include <dirent.h>
#include <string.h>

#include "agents/cell/sharing/content.h"
#include "agents/cell/sharing/survey.h"

static enum withholding unless_overruled(const struct withhold_rules *rules, const char *path,
                                         enum withholding verdict)
{
    if (withhold_is_guess(verdict) && withhold_is_overruled(rules, path))
        return SHOWN;
    return verdict;
}

/* A browser's profile, or a copy of Airlock's state, is known by the names in it. A folder that
 * may be passed through but not listed, as /home often is, is neither. */
static enum withholding judge_names_in(const char *path)
{
    DIR *folder = opendir(path);
    if (folder == NULL)
        return SHOWN;
    enum withholding verdict = SHOWN;
    while (verdict == SHOWN) {
        const struct dirent *item = readdir(folder);
        if (item == NULL)
            break;
        verdict = withhold_by_marker(dirfd(folder), item->d_name);
    }
    closedir(folder);
    return verdict;
}

static enum withholding judge(const struct withhold_rules *rules, const char *path)
{
    struct stat info;
    if (lstat(path, &info) != 0)
        return WITHHELD_NO_ACCESS;
    enum withholding by_name = withhold_check(rules, path, &info);
    if (by_name != SHOWN)
        return by_name;
    if (S_ISDIR(info.st_mode))
        return unless_overruled(rules, path, judge_names_in(path));
    return unless_overruled(rules, path, content_judge(path, info.st_size));
}

static bool refuse(const struct entry *entry, struct arena *arena, struct error *err)
{
    const char *reason = entry_reason(entry, arena);
    if (entry->withholding == WITHHELD_NO_ACCESS)
        return fail_with(err, ERR_FILE, "That file cannot be read. Check its permissions.", "%s",
                         entry->path);
    return fail_with(err, ERR_POLICY,
                     "That may hold keys or passwords, so it was not attached. If it holds none, "
                     "attach a copy with an ordinary name, from an ordinary folder.",
                     "%s: %s", entry->path, reason);
}

bool attach_rules_allow(const char *path, struct arena *arena, struct error *err)
{
    struct settings settings;
    if (!settings_load(&settings, arena, err))
        return false;
    struct withhold_rules rules;
    withhold_rules_init(&rules, settings_list(&settings, "local.shown"), arena);

    /* Each folder on the way down, and then the file. */
    const char *end = path;
    while (*end != '\0') {
        end = strchrnul(end + 1, '/');
        struct entry entry = { .path = arena_text(arena,
                                                  (struct slice){ path, (size_t)(end - path) }) };
        entry.withholding = judge(&rules, entry.path);
        if (entry.withholding != SHOWN)
            return refuse(&entry, arena, err);
    }
    return true;
}
