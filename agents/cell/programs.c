/* What a side's settings add for another agent: program folders, an image as the root, and the
 * template of its home. All of it is read-only, and none of it is private. */
#include <dirent.h>
#include <dlfcn.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "agents/cell/plan.h"
#include "base/files.h"
#include "base/paths.h"

/* What hosted.sh starts with this system's libraries, when the root is an image. */
static const char *const hosted[] = { "/airlock/adapter",    "/airlock/assistant",
                                      "/airlock/probe",      "/airlock/reader",
                                      "/airlock/flatten",    "/airlock/glance",
                                      "/airlock/pdf-reader", "/host/bin/heif-convert",
                                      "/host/bin/tesseract" };

/* A folder of the image gives way to what the cell must mount in it. */
static bool gives_way(struct plan *plan, const char *inside)
{
    if (strcmp(inside, "/tmp") == 0 || plan_is_reserved(inside))
        return true;
    struct string_list programs = plan_setting(plan, plan->profile.agent, "agent_programs");
    for (size_t i = 0; i < programs.count; i++)
        if (path_within(programs.items[i], inside))
            return true;
    return plan->profile.folders && plan_meets_shared(plan, inside);
}

static void show_image_entry(struct plan *plan, const char *name)
{
    const char *source = plan_join(plan, plan->root, name);
    const char *inside = plan_join(plan, "", name);
    if (name[0] == '.' || gives_way(plan, inside))
        return;
    if (!plan_copy_link(plan, source, inside))
        plan_show_at(plan, source, inside);
}

/* `enter` runs before the last walls stand, so it must load nothing from the image. */
static bool check_image(struct plan *plan, struct error *err)
{
    const char *etc = plan_join(plan, plan->root, "etc");
    const char *preload = plan_join(plan, plan->root, "etc/ld.so.preload");
    const char *shell = plan_join(plan, plan->root, "bin/sh");
    struct stat info;
    bool etc_is_link = lstat(etc, &info) == 0 && S_ISLNK(info.st_mode);
    if (etc_is_link || lstat(preload, &info) == 0)
        return fail_with(err, ERR_POLICY,
                         "An image may not have /etc/ld.so.preload, or a link as /etc. Remove it.",
                         "%s", plan->root);
    if (lstat(shell, &info) != 0)
        return fail_errno(err, ERR_WALL, "An image needs /bin/sh. Check the setting agent_root.",
                          plan->root);
    return true;
}

static bool show_image(struct plan *plan, struct error *err)
{
    if (!check_image(plan, err))
        return false;
    /* Our own programs need this system's dynamic loader, which is the one that loaded us. */
    Dl_info loader;
    DIR *listing = NULL;
    if (dladdr((void *)getauxval(AT_BASE), &loader) != 0)
        listing = opendir(plan->root);
    if (listing == NULL)
        return fail_errno(err, ERR_WALL, "The image cannot be read. Check this.", plan->root);
    for (const struct dirent *entry = readdir(listing); entry != NULL; entry = readdir(listing))
        show_image_entry(plan, entry->d_name);
    closedir(listing);
    const char *loader_path = plan_real(plan, loader.dli_fname);
    plan_show_at(plan, loader_path, "/host/loader");
    plan_show_at(plan, plan_parent(plan, loader_path), "/host/lib");
    plan_show_at(plan, "/usr", "/host/usr");
    plan_show_at(plan, path_in(PLACE_LIBEXEC, "cell"), "/host/airlock");
    for (size_t i = 0; i < COUNT(hosted); i++)
        plan_show_at(plan, path_in(PLACE_LIBEXEC, "cell/hosted.sh"), hosted[i]);
    return true;
}

static bool is_in_cell(const struct plan *plan, const char *path)
{
    if (plan_is_shown(plan, path))
        return true;
    if (plan->root != NULL)
        return false; /* the image stands in for the system's folders */
    for (size_t i = 0; i < plan->profile.system.count; i++)
        if (path_within(path, plan->profile.system.items[i]))
            return true;
    return false;
}

bool plan_programs(struct plan *plan, struct error *err)
{
    const char *side = plan->profile.agent;
    struct string_list programs = plan_setting(plan, side, "agent_programs");
    if (plan->root != NULL && !show_image(plan, err))
        return false;
    for (size_t i = 0; i < programs.count; i++) {
        if (access(programs.items[i], R_OK) != 0)
            return fail_errno(err, ERR_WALL,
                              "A folder in agent_programs is gone. Add the agent again, or "
                              "run: airlock agent remove",
                              programs.items[i]);
        if (!is_in_cell(plan, programs.items[i]))
            plan_show(plan, programs.items[i]);
        plan_want(plan, programs.items[i]);
    }
    if (side != NULL && access(plan_template(plan, side), R_OK) == 0) {
        plan_show_at(plan, plan_template(plan, side), "/airlock-home");
        plan_want(plan, "/airlock-home");
    }
    if (plan_setting(plan, side, "agent_variables").count > 0)
        plan_want(plan, "/usr/bin/env"); /* which sets them */
    return true;
}
