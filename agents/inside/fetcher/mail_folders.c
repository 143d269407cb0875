/* Keeps mail/, which Local reads, in step with mbsync's box. Each message has one name in both, so
 * a file with a single name is new if it is in the box, and gone from the server if it is not. */
#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "agents/inside/fetcher/mail.h"
#include "base/clock.h"
#include "base/fetched.h"
#include "base/files.h"

enum { SHOWING_REST_PER_WORK = 10 };

static struct string_list matching(const char *pattern, struct arena *arena)
{
    struct string_list paths = { 0 };
    glob_t found = { 0 };
    if (glob(pattern, GLOB_NOSORT | GLOB_BRACE, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            ARENA_PUSH(arena, paths.items, paths.count, arena_strdup(arena, found.gl_pathv[i]));
    globfree(&found);
    return paths;
}

bool has_other_boxes(struct fetch *fetch)
{
    return matching(BOXES "/*", &fetch->arena).count > 1;
}

bool remove_other_boxes(struct fetch *fetch, const struct mailbox *mailbox)
{
    struct string_list boxes = matching(BOXES "/*", &fetch->arena);
    struct error err;
    for (size_t i = 0; i < boxes.count; i++)
        if (strcmp(boxes.items[i], mailbox->box) != 0 && !folder_remove(boxes.items[i], &err))
            return give_up(fetch, FETCH_PROBLEM(NOT_STORED), err.detail);
    return true;
}

static bool has_one_name(const char *path, struct stat *info)
{
    return stat(path, info) == 0 && info->st_nlink == 1;
}

/* mbsync puts a number of its own in each name, and gives the file the time of its arrival. */
static const char *name_to_show(const char *path, time_t arrived, struct arena *arena)
{
    static const char label[] = ",U=";
    char day[32] = "";
    struct tm parts;
    if (localtime_r(&arrived, &parts) != NULL)
        strftime(day, sizeof day, "%Y-%m-%d", &parts);
    const char *number = strstr(path, label);
    if (number == NULL)
        return arena_printf(arena, FETCHED_MAIL "/%s-%s.eml", day, basename(path));
    unsigned long uid = strtoul(number + strlen(label), NULL, 10);
    return arena_printf(arena, FETCHED_MAIL "/%s-%lu.eml", day, uid);
}

/* Sets errno if it fails. */
static bool match_box(const struct mailbox *mailbox, uint32_t *count, struct arena *arena)
{
    struct stat info;
    if (mkdir(FETCHED_MAIL, 0700) != 0 && errno != EEXIST)
        return false;
    struct string_list shown = matching(FETCHED_MAIL "/*", arena);
    for (size_t i = 0; i < shown.count; i++)
        if (has_one_name(shown.items[i], &info) && unlink(shown.items[i]) != 0)
            return false;

    struct string_list whole = matching(arena_printf(arena, "%s/{cur,new}/*", mailbox->box), arena);
    for (size_t i = 0; i < whole.count; i++) {
        if (!has_one_name(whole.items[i], &info))
            continue;
        if (link(whole.items[i], name_to_show(whole.items[i], info.st_mtime, arena)) != 0)
            return false;
    }
    *count = (uint32_t)whole.count;
    return true;
}

bool show_messages(struct fetch *fetch, const struct mailbox *mailbox)
{
    if (!match_box(mailbox, &fetch->state.messages, &fetch->arena))
        return not_stored(fetch);
    return true;
}

int64_t show_messages_so_far(const struct mailbox *mailbox)
{
    int64_t began_ms = clock_ms();
    struct arena arena = { 0 };
    uint32_t count;
    match_box(mailbox, &count, &arena); /* a failure that lasts is told at the end */
    arena_free(&arena);
    int64_t now_ms = clock_ms();
    return now_ms + SHOWING_REST_MS + SHOWING_REST_PER_WORK * (now_ms - began_ms);
}
