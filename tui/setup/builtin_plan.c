/* What the built-in model still needs on this machine. */
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/files.h"
#include "base/paths.h"
#include "base/process.h"
#include "schemas/builtin.pb-c.h"
#include "schemas/codec.h"
#include "tui/setup/builtin_catalogue.h"
#include "tui/setup/builtin_model.h"

struct planner {
    struct builtin_plan *plan;
    struct settings settings;
    uint64_t disk; /* bytes that the steps will add */
    struct arena *arena;
    struct error *err;
};

static uint64_t file_size(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
}

bool builtin_ready(const struct settings *settings)
{
    return file_size(settings_text(settings, "model.file")) > 0 &&
           program_can_run(settings_text(settings, "model.server"));
}

const char *builtin_size(uint64_t bytes, struct arena *arena)
{
    if (bytes >= 1000000000)
        return arena_printf(arena, "%.1f GB", (double)bytes / 1e9);
    return arena_printf(arena, "%u MB", (unsigned)((bytes + 999999) / 1000000));
}

static struct builtin_step *add_step(struct planner *p, const struct catalogue_entry *entry,
                                     const char *source, const char *path)
{
    struct builtin_step *step = &p->plan->steps[p->plan->step_count++];
    *step = (struct builtin_step){ entry->name, source, entry->size, 0,
                                   codec_new(&pb__download__descriptor, p->arena) };
    step->job->path = path;
    return step;
}

static const char *full_url(const char *url, struct arena *arena)
{
    const char *chosen = getenv("HF_ENDPOINT");
    struct slice hub = slice_of(chosen && chosen[0] ? chosen : "https://huggingface.co");
    hub.len -= slice_ends(hub, "/");
    return url[0] == '/' ? arena_printf(arena, "%.*s%s", (int)hub.len, hub.ptr, url) : url;
}

static const char *host_of(const char *url, struct arena *arena)
{
    const char *slashes = strstr(url, "//"), *host = slashes ? slashes + 2 : url;
    return arena_text(arena, (struct slice){ host, strcspn(host, "/") });
}

/* Gives where the file will be, or NULL. Only a file that was checked ever has that name. */
static const char *plan_file(struct planner *p, const char *use)
{
    struct catalogue_entry entry;
    if (!catalogue_find(&entry, use, p->arena, p->err))
        return NULL;
    const char *url = full_url(entry.url, p->arena), *slash = strrchr(url, '/');
    const char *name = arena_printf(p->arena, "%.8s-%s", entry.sha256, slash ? slash + 1 : url);
    const char *path = path_in(PLACE_DATA, name);
    if (file_size(path) == entry.size)
        return path;
    struct builtin_step *step = add_step(p, &entry, host_of(url, p->arena), path);
    uint64_t earlier = file_size(arena_printf(p->arena, "%s.part", path));
    step->present = earlier <= entry.size ? earlier : 0;
    step->job->url = url;
    step->job->bytes = entry.size;
    step->job->sha256 = entry.sha256;
    step->job->executable = strcmp(use, "installer") == 0;
    p->disk += entry.size - step->present;
    return path;
}

static const char *plan_installer(struct planner *p)
{
    static const char *const names[] = { "micromamba", "mamba", "conda" };
    for (size_t i = 0; i < COUNT(names); i++) {
        const char *program = program_find(names[i], p->arena);
        if (program != NULL)
            return program;
    }
    return plan_file(p, "installer");
}

static bool plan_package(struct planner *p, const char *prefix)
{
    struct catalogue_entry entry;
    const char *installer = plan_installer(p);
    if (installer == NULL || !catalogue_find(&entry, "server", p->arena, p->err))
        return false;
    const char *command[] = { installer,    "create",      "--yes",
                              "--quiet",    "--prefix",    prefix,
                              "--channel",  "conda-forge", "--override-channels",
                              entry.package };
    Pb__Download *job = add_step(p, &entry, "conda-forge", prefix)->job;
    job->command = arena_copy(p->arena, command, sizeof command);
    job->n_command = COUNT(command);
    p->disk += entry.disk;
    return true;
}

static bool plan_server(struct planner *p)
{
    p->plan->server = settings_text(&p->settings, "model.server");
    if (program_can_run(p->plan->server) ||
        (p->plan->server = program_find("llama-server", p->arena)))
        return true;
    const char *prefix = path_in(PLACE_DATA, "llama.cpp");
    p->plan->server = path_in(PLACE_DATA, "llama.cpp/bin/llama-server");
    if (program_can_run(p->plan->server) &&
        access(arena_printf(p->arena, "%s/" BUILTIN_COMPLETE, prefix), F_OK) == 0)
        return true;
    return plan_package(p, prefix);
}

static bool take_named_file(struct planner *p, const char *file)
{
    char real[PATH_MAX], magic[5] = { 0 };
    int fd = realpath(file, real) ? open(real, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    if (fd < 0)
        return fail_errno(p->err, ERR_FILE,
                          "That model could not be opened. Check its name and permissions.", file);
    bool is_gguf = pread(fd, magic, 4, 0) == 4 && strcmp(magic, "GGUF") == 0;
    close(fd);
    if (!is_gguf)
        return fail_with(p->err, ERR_FILE,
                         "That is not a GGUF model. Name a file that ends in .gguf, and check "
                         "that it was downloaded in full.",
                         "%s", file);
    if (strstr(file, "-of-000") != NULL && !slice_ends(slice_of(file), "-of-00001.gguf"))
        return fail_with(p->err, ERR_FILE,
                         "That is one part of a split model. Join the parts with: "
                         "llama-gguf-split --merge",
                         "%s", file);
    p->plan->file = arena_strdup(p->arena, real);
    return true;
}

static bool plan_model(struct planner *p, const char *file)
{
    if (file != NULL)
        return take_named_file(p, file);
    p->plan->file = settings_text(&p->settings, "model.file");
    return file_size(p->plan->file) > 0 || (p->plan->file = plan_file(p, "model")) != NULL;
}

static bool check_space(struct planner *p)
{
    struct statvfs disk = { 0 };
    char *folder = arena_strdup(p->arena, path_in(PLACE_DATA, ""));
    while (statvfs(folder, &disk) != 0 && strlen(folder) > 1)
        folder = dirname(folder);
    uint64_t free_bytes = (uint64_t)disk.f_bavail * disk.f_frsize;
    return p->disk <= free_bytes ||
           fail_with(p->err, ERR_STORE,
                     "The disk has too little room for the built-in model. Free some space.",
                     "%s needed and %s free in %s", builtin_size(p->disk, p->arena),
                     builtin_size(free_bytes, p->arena), folder);
}

static const char *summarize(struct planner *p)
{
    struct buf text = { 0 };
    uint64_t total = 0;
    for (size_t i = 0; i < p->plan->step_count; i++) {
        const struct builtin_step *step = &p->plan->steps[i];
        buf_printf(&text, "%s: %s%s from %s", step->name, step->job->n_command ? "about " : "",
                   builtin_size(step->bytes, p->arena), step->source);
        if (step->present > 0)
            buf_printf(&text, " (%s is here already)", builtin_size(step->present, p->arena));
        buf_putc(&text, '\n');
        total += step->bytes - step->present;
    }
    if (p->plan->step_count == 0)
        buf_puts(&text, "There is nothing to download.");
    else
        buf_printf(&text, "That is %s to download, and %s of disk space in %s",
                   builtin_size(total, p->arena), builtin_size(p->disk, p->arena),
                   path_in(PLACE_DATA, ""));
    return arena_take(p->arena, &text);
}

bool builtin_plan(struct builtin_plan *plan, const char *file, struct arena *arena,
                  struct error *err)
{
    struct planner p = { .plan = plan, .arena = arena, .err = err };
    *plan = (struct builtin_plan){ 0 };
    if (!settings_load(&p.settings, arena, err) || !plan_server(&p) || !plan_model(&p, file) ||
        !check_space(&p))
        return false;
    plan->summary = summarize(&p);
    return true;
}
