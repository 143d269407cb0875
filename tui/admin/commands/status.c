#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/bound.h"
#include "base/files.h"
#include "tui/admin/commands/commands.h"
#include "tui/kit/as_json.h"
#include "tui/kit/command.h"
#include "tui/kit/index_words.h"
#include "tui/kit/phrases.h"
#include "tui/kit/service.h"

/* 0 if the process has ended. Its line in /proc begins "pid (name) state parent", and the name may
 * hold brackets of its own. */
static pid_t parent_of(pid_t pid, struct arena *arena)
{
    struct buf stat = { 0 };
    struct error gone;
    const char *path = arena_printf(arena, "/proc/%d/stat", (int)pid);
    const char *name_end = NULL;
    if (file_read(path, 4 * KIB, &stat, &gone))
        name_end = strrchr(buf_text(&stat), ')');
    pid_t parent = 0;
    if (name_end != NULL && strlen(name_end) > 4) {
        char state = name_end[2];
        if (state != 'Z')
            parent = (pid_t)strtol(name_end + 4, NULL, 10);
    }
    buf_free(&stat);
    return parent;
}

static bool descends_from(pid_t pid, pid_t ancestor, struct arena *arena)
{
    while (pid > 1 && pid != ancestor)
        pid = parent_of(pid, arena);
    return pid == ancestor;
}

/* The supervisor, then all that descends from it, oldest first. Ids start again from the bottom
 * when they run out, so those below the supervisor's are the youngest. */
static json_t *list_pids(pid_t supervisor, struct arena *arena)
{
    json_t *pids = json_array();
    if (supervisor == 0)
        return pids;
    DIR *all = opendir("/proc");
    if (all == NULL)
        return pids;
    json_t *youngest = json_array();
    for (const struct dirent *entry = readdir(all); entry != NULL; entry = readdir(all)) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (descends_from(pid, supervisor, arena))
            json_array_append_new(pid >= supervisor ? pids : youngest, json_integer(pid));
    }
    closedir(all);
    json_array_extend(pids, youngest);
    json_decref(youngest);
    return pids;
}

static void show_side(struct invocation *call, const struct settings *settings, const char *side)
{
    const char *model = settings_model_url(settings, side);
    if (model[0] == '\0')
        model = settings_text(settings, "model.file");
    if (model[0] == '\0')
        model = "none yet; get one with: airlock model get";
    say(call, "Model for %-6s %s\n", arena_printf(call->arena, "%s:", side), model);
}

static json_t *describe_index(const Pb__IndexStatus *status)
{
    json_t *absent = json_array();
    for (size_t i = 0; i < status->n_absent; i++)
        json_array_append_new(absent, json_string(status->absent[i]));
    json_t *index = json_object();
    json_object_set_new(index, "files", json_integer((json_int_t)status->files));
    json_object_set_new(index, "files_waiting", json_integer((json_int_t)status->files_waiting));
    json_object_set_new(index, "passages", json_integer((json_int_t)status->passages));
    json_object_set_new(index, "passages_waiting",
                        json_integer((json_int_t)status->passages_waiting));
    json_object_set_new(index, "absent", absent);
    json_object_set_new(index, "by_meaning", json_boolean(status->by_meaning));
    json_object_set_new(index, "embedder_failure", failure_as_json(status->embedder_failure));
    return index;
}

static void show_index(struct invocation *call)
{
    const Pb__IndexStatus *status = index_status(call->arena);
    json_object_set_new(call->result, "index", describe_index(status));
    say(call, "In the index:    %s, %s\n", counted(status->files, "file", call->arena),
        counted(status->passages, "passage", call->arena));
    const char *lines[] = { index_words_progress(status, call->arena),
                            index_words_absent(status, call->arena),
                            index_words_failure(status, call->arena),
                            index_words_no_embedder(status) };
    for (size_t i = 0; i < COUNT(lines); i++)
        if (lines[i] != NULL)
            say(call, "                 %s\n", lines[i]);
}

bool status_command(struct invocation *call, struct error *err)
{
    struct settings settings;
    pid_t supervisor = service_pid();
    call->result = json_pack("{sb so}", "running", supervisor != 0, "pids",
                             list_pids(supervisor, call->arena));
    say(call, "Airlock is %s.\n", supervisor != 0 ? "running" : "not running");
    if (!settings_load(&settings, call->arena, err))
        return false;
    show_side(call, &settings, "local");
    json_object_set_new(call->result, "web_machine", json_string(web_machine_name(&settings)));
    if (web_is_far(&settings))
        say(call, "Web runs on:     %s\n", web_machine_name(&settings));
    else
        show_side(call, &settings, "web");
    say(call, "Shared folders:  %zu\n", settings_list(&settings, "local.folders").count);
    show_index(call);
    if (supervisor == 0)
        return true;
    Pb__Reply *reply = client_call(call->client, REQUEST(STATUS, status, EMPTY), call->arena, err);
    if (reply == NULL)
        return false;
    json_object_update_new(call->result,
                           json_pack("{so ss sI sI}", "pids", list_pids(service_pid(), call->arena),
                                     "version", reply->status->version, "jobs",
                                     (json_int_t)reply->status->jobs, "monthly_bits",
                                     (json_int_t)reply->status->monthly_bits));
    say(call, "At work:         %u\nLast 30 days:    %" PRIu64 " bits of hidden room went out\n",
        reply->status->jobs, reply->status->monthly_bits);
    return true;
}
