#include "tui/files/report.h"

#include "tui/plain.h"

static const char *or_null(const char *text)
{
    return text[0] != '\0' ? text : NULL;
}

static void describe_group(struct invocation *call, const char *name, const Pb__FileGroup *group)
{
    json_t *items = json_array();
    for (size_t i = 0; i < group->n_files; i++)
        json_array_append_new(items, json_pack("{ss ss*}", "path", group->files[i]->path, "reason",
                                               or_null(group->files[i]->reason)));
    json_object_set_new(call->result, name, items);
    json_object_set_new(json_object_get(call->result, "counts"), name, json_integer(group->count));
}

static void print_group(struct invocation *call, const char *title, const Pb__FileGroup *group)
{
    size_t shown =
        option(call, "all") || group->n_files < FILES_SHOWN ? group->n_files : FILES_SHOWN;
    say(call, "%s: %u\n", title, group->count);
    for (size_t i = 0; i < shown; i++) {
        const char *reason = group->files[i]->reason;
        say(call, reason[0] ? "  %s  (%s)\n" : "  %s%s\n",
            plain_line(group->files[i]->path, call->arena), reason);
    }
    if (shown < group->count)
        say(call, "  and %zu more%s\n", group->count - shown,
            option(call, "all") ? "" : "; see them with: airlock files --all");
}

void print_files(struct invocation *call, const Pb__FilesReport *report)
{
    const struct {
        const char *name, *title;
        const Pb__FileGroup *group;
    } groups[] = {
        { "folders", "Shared folders", report->folders },
        { "readable", "\nFiles that the local assistant can read", report->readable },
        { "hidden", "\nHidden from it", report->hidden },
        { "unreadable", "\nShared, but unreadable", report->unreadable },
    };
    call->result = json_pack("{s{}}", "counts");
    for (size_t i = 0; i < COUNT(groups); i++) {
        if (call->json)
            describe_group(call, groups[i].name, groups[i].group);
        else if (report->folders->count > 0)
            print_group(call, groups[i].title, groups[i].group);
    }
    if (report->folders->count == 0)
        say(call, "No folder is shared. Share one with: airlock config set local.folders FOLDER\n");
}

void print_file_hits(struct invocation *call, const Pb__FileHits *untrusted_hits)
{
    call->result = json_array();
    for (size_t i = 0; i < untrusted_hits->n_hits; i++) {
        const Pb__FileHits__Hit *hit = untrusted_hits->hits[i];
        json_array_append_new(call->result,
                              json_pack("{ss ss sI ss*}", "path", hit->path, "excerpt",
                                        hit->excerpt, "line", (json_int_t)hit->line, "problem",
                                        or_null(hit->problem)));
        say(call, "%s\n  %s %s\n", plain_line(hit->path, call->arena), hit->problem[0] ? "!" : "|",
            plain_line(hit->problem[0] ? hit->problem : hit->excerpt, call->arena));
    }
    if (untrusted_hits->n_hits == 0)
        remark(call, "No file has all of those words. To see what is shared: airlock files\n");
    if (untrusted_hits->more)
        remark(call, "More files match. Add a word%s.\n", option(call, "all") ? "" : ", or --all");
}
