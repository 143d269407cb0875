/* What the built-in model still needs on this machine. */
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "agents/engine/builtin_engine.h"
#include "agents/engine/builtin_model.h"
#include "agents/engine/builtin_speed.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/process.h"
#include "schemas/builtin.pb-c.h"
#include "schemas/codec.h"

struct planner {
    struct builtin_plan *plan;
    struct builtin_wish wish;
    struct settings settings;
    uint64_t disk; /* bytes that the steps will add */
    struct arena *arena;
    struct error *err;
};

static uint64_t file_size(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return 0;
    return (uint64_t)status.st_size;
}

bool builtin_ready(const struct settings *settings)
{
    return file_size(settings_text(settings, "model.file")) > 0 &&
           program_can_run(settings_text(settings, "model.server"));
}

bool builtin_has_embedder(const struct settings *settings)
{
    const char *file = settings_text(settings, "model.embedding_file");
    if (file[0] != '\0')
        return file_size(file) > 0;
    return settings_model_url(settings, "local")[0] != '\0' &&
           settings_text(settings, "local.embedding_model")[0] != '\0';
}

const char *builtin_size(uint64_t bytes, struct arena *arena)
{
    if (bytes >= 1000000000)
        return arena_printf(arena, "%.1f GB", (double)bytes / 1e9);
    return arena_printf(arena, "%u MB", (unsigned)((bytes + 999999) / 1000000));
}

const char *builtin_describe(const struct builtin_plan *plan, const struct catalogue_entry *model,
                             struct arena *arena)
{
    const char *words =
        arena_printf(arena, "%s: %s", model->name, builtin_size(model->size, arena));
    double seconds = speed_estimate(model, plan->slow);
    if (seconds == 0)
        return words;
    return arena_printf(arena, "%s, %s for an answer", words, speed_words(seconds, arena));
}

static struct builtin_step *add_step(struct planner *p, enum builtin_part part,
                                     const struct catalogue_entry *entry, const char *source,
                                     const char *path)
{
    struct builtin_step *step = &p->plan->steps[p->plan->step_count++];
    *step = (struct builtin_step){
        .part = part, .name = entry->name, .source = source, .bytes = entry->size
    };
    step->job = codec_new(&pb__download__descriptor, p->arena);
    step->job->path = path;
    return step;
}

static const char *host_of(const char *url, struct arena *arena)
{
    const char *host = url;
    const char *slashes = strstr(url, "//");
    if (slashes != NULL)
        host = slashes + strlen("//");
    return arena_text(arena, (struct slice){ host, strcspn(host, "/") });
}

static uint64_t bytes_present(const struct catalogue_entry *entry, struct arena *arena)
{
    const char *path = catalogue_path(entry, arena);
    if (file_size(path) == entry->size)
        return entry->size;
    uint64_t part = file_size(arena_printf(arena, "%s.part", path));
    if (part > entry->size)
        return 0;
    return part;
}

/* Gives where the file will be. */
static const char *plan_file(struct planner *p, enum builtin_part part,
                             const struct catalogue_entry *entry)
{
    const char *path = catalogue_path(entry, p->arena);
    if (file_size(path) == entry->size)
        return path;
    const char *url = catalogue_url(entry, p->arena);
    struct builtin_step *step = add_step(p, part, entry, host_of(url, p->arena), path);
    step->present = bytes_present(entry, p->arena);
    step->job->url = url;
    step->job->bytes = entry->size;
    step->job->sha256 = entry->sha256;
    step->job->executable = strcmp(entry->use, "installer") == 0;
    p->disk += entry->size - step->present;
    if (part == PART_MODEL)
        p->disk += entry->size; /* the web side's own copy */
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
    const struct catalogue_entry *entry = catalogue_need(&p->plan->catalogue, "installer", p->err);
    if (entry == NULL)
        return NULL;
    return plan_file(p, PART_ENGINE, entry);
}

static bool plan_slow_engine(struct planner *p)
{
    const char *prefix = path_in(PLACE_DATA, ENGINE_CONDA_FOLDER);
    p->plan->server = arena_printf(p->arena, "%s/bin/llama-server", prefix);
    const char *mark = arena_printf(p->arena, "%s/" BUILTIN_COMPLETE, prefix);
    if (program_can_run(p->plan->server) && access(mark, F_OK) == 0)
        return true;
    const char *installer = plan_installer(p);
    if (installer == NULL)
        return false;
    const struct catalogue_entry *entry = catalogue_need(&p->plan->catalogue, "server", p->err);
    if (entry == NULL)
        return false;
    const char *command[] = { installer,     "create",      "--yes",
                              "--quiet",     "--prefix",    prefix,
                              "--channel",   "conda-forge", "--override-channels",
                              entry->package };
    Pb__Download *job = add_step(p, PART_ENGINE, entry, "conda-forge", prefix)->job;
    job->command = arena_copy(p->arena, command, sizeof command);
    job->n_command = COUNT(command);
    p->disk += entry->disk;
    return true;
}

static void plan_fast_engine(struct planner *p, const struct catalogue_entry *entry)
{
    const char *name = arena_printf(p->arena, ENGINE_FOLDER_PREFIX "%.8s", entry->sha256);
    const char *folder = path_in(PLACE_DATA, name);
    p->plan->server = arena_printf(p->arena, "%s/llama-server", folder);
    if (program_can_run(p->plan->server))
        return;
    p->plan->archive = plan_file(p, PART_ENGINE, entry);
    p->plan->folder = folder;
    p->disk += entry->disk;
}

/* The server that would be used with nothing downloaded, or NULL. */
static const char *server_at_hand(struct planner *p)
{
    const char *set = settings_text(&p->settings, "model.server");
    if (program_can_run(set))
        return set;
    return program_find("llama-server", p->arena);
}

static bool plan_engine(struct planner *p)
{
    bool embeds_outside = settings_text(&p->settings, "model.embedding_file")[0] == '\0' &&
                          builtin_has_embedder(&p->settings);
    if (p->wish.no_model && !p->wish.engine && embeds_outside)
        return true; /* nothing would use it */
    const char *at_hand = server_at_hand(p);
    const struct catalogue_entry *fast = catalogue_need(&p->plan->catalogue, "engine", p->err);
    if (fast == NULL && p->wish.engine)
        return false;
    /* The person's own comes first. One that set-up installed gives way to the one pinned today. */
    bool keep = at_hand != NULL && !engine_is_ours(at_hand) && !p->wish.engine;
    if (at_hand == NULL)
        p->plan->optional = false;
    if (fast != NULL && !keep && !p->wish.no_fast_engine) {
        plan_fast_engine(p, fast);
    } else if (at_hand != NULL) {
        p->plan->server = at_hand;
    } else {
        /* The slow one is of no use for the embedder alone. `err` says that no fast one suits. */
        if (p->wish.no_model)
            return false;
        if (!plan_slow_engine(p))
            return false;
    }
    p->plan->slow = engine_is_slow(p->plan->server, p->arena);
    return true;
}

static bool take_named_file(struct planner *p, const char *file)
{
    char real[PATH_MAX];
    int fd = -1;
    if (realpath(file, real) != NULL)
        fd = open(real, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return fail_errno(p->err, ERR_FILE,
                          "That model could not be opened. Check its name and permissions.", file);
    char magic[5] = { 0 };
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

static const struct catalogue_entry *named_model(struct planner *p, const char *name)
{
    const struct catalogue *catalogue = &p->plan->catalogue;
    const char *names = "";
    const struct catalogue_entry *model = catalogue_next(catalogue, "model", NULL);
    for (; model != NULL; model = catalogue_next(catalogue, "model", model)) {
        if (strcasecmp(model->name, name) == 0)
            return model;
        names = arena_printf(p->arena, "%s '%s'", names, model->name);
    }
    error_format(p->err, ERR_NOT_FOUND,
                 "No model of that name suits this computer's memory. Name one that does.",
                 "on offer:%s", names);
    return NULL;
}

/* The best that is quick enough here, or else the last. A download that was begun comes first,
 * since no two measurements are quite the same. */
static const struct catalogue_entry *best_model(struct planner *p)
{
    const struct catalogue *catalogue = &p->plan->catalogue;
    const struct catalogue_entry *first = catalogue_need(catalogue, "model", p->err);
    const struct catalogue_entry *model;
    for (model = first; model != NULL; model = catalogue_next(catalogue, "model", model))
        if (bytes_present(model, p->arena) > 0)
            return model;
    const struct catalogue_entry *last = NULL;
    for (model = first; model != NULL; model = catalogue_next(catalogue, "model", model)) {
        if (model->seconds_max == 0)
            return model;
        if (speed_estimate(model, p->plan->slow) <= (double)model->seconds_max)
            return model;
        last = model;
    }
    return last;
}

static bool plan_model(struct planner *p)
{
    if (p->wish.file != NULL)
        return take_named_file(p, p->wish.file);
    if (p->wish.name != NULL)
        p->plan->model = named_model(p, p->wish.name);
    else if (p->wish.no_model || file_size(settings_text(&p->settings, "model.file")) > 0)
        return true;
    else
        p->plan->model = best_model(p);
    if (p->plan->model == NULL)
        return false;
    size_t steps_before = p->plan->step_count;
    p->plan->file = plan_file(p, PART_MODEL, p->plan->model);
    if (p->plan->step_count > steps_before)
        p->plan->optional = false;
    return true;
}

static bool plan_embedder(struct planner *p)
{
    if (p->wish.no_embedder || builtin_has_embedder(&p->settings))
        return true;
    const struct catalogue_entry *entry = catalogue_need(&p->plan->catalogue, "embedder", p->err);
    if (entry == NULL)
        return !p->wish.embedder;
    /* The version that set-up gets from conda-forge lacks the embedder's tokenizer. */
    if (!p->plan->slow || !engine_is_ours(p->plan->server))
        p->plan->embedder = plan_file(p, PART_EMBEDDER, entry);
    else if (p->wish.embedder)
        return fail(p->err, ERR_SETTINGS,
                    "conda-forge's slow llama.cpp cannot run the embedder. Install a recent "
                    "llama-server, and name it with: airlock config set model.server PATH");
    return true;
}

static bool check_space(struct planner *p)
{
    struct statvfs disk = { 0 };
    char *folder = arena_strdup(p->arena, path_in(PLACE_DATA, ""));
    while (statvfs(folder, &disk) != 0 && strlen(folder) > 1)
        folder = dirname(folder);
    uint64_t free_bytes = (uint64_t)disk.f_bavail * disk.f_frsize;
    if (p->disk <= free_bytes)
        return true;
    return fail_with(p->err, ERR_STORE,
                     "The disk has too little room for the built-in model. Free some space.",
                     "%s needed and %s free in %s", builtin_size(p->disk, p->arena),
                     builtin_size(free_bytes, p->arena), folder);
}

static void describe_step(struct buf *text, const struct builtin_step *step, struct arena *arena)
{
    static const char *const roles[] = {
        [PART_ENGINE] = "Engine", [PART_MODEL] = "Model", [PART_EMBEDDER] = "Embedder"
    };
    buf_printf(text, "%-9s %s: %s%s from %s", roles[step->part], step->name,
               step->job->n_command > 0 ? "about " : "", builtin_size(step->bytes, arena),
               step->source);
    if (step->present > 0)
        buf_printf(text, " (%s is here already)", builtin_size(step->present, arena));
    buf_putc(text, '\n');
}

static void describe_outlook(struct buf *text, struct planner *p)
{
    const struct builtin_plan *plan = p->plan;
    const char *server_now = settings_text(&p->settings, "model.server");
    if (plan->slow)
        buf_puts(text, "\n" ENGINE_SLOW_WORDS);
    else if (engine_is_slow(server_now, p->arena))
        buf_puts(text, "\nThis engine is several times as fast as the slow one that you have.");
    if (plan->embedder != NULL)
        buf_puts(text, "\nThe embedder finds your files by meaning, not only by their words.");
    if (plan->model == NULL)
        return;
    double seconds = speed_estimate(plan->model, plan->slow);
    if (seconds > 0)
        buf_printf(text, "\nAn answer should take %s on this computer.",
                   speed_words(seconds, p->arena));
}

static const char *summarize(struct planner *p)
{
    if (p->plan->step_count == 0)
        return "There is nothing to download.";
    struct buf text = { 0 };
    uint64_t total = 0;
    for (size_t i = 0; i < p->plan->step_count; i++) {
        const struct builtin_step *step = &p->plan->steps[i];
        describe_step(&text, step, p->arena);
        total += step->bytes - step->present;
    }
    buf_printf(&text, "That is %s to download, and %s of disk space in %s",
               builtin_size(total, p->arena), builtin_size(p->disk, p->arena),
               path_in(PLACE_DATA, ""));
    describe_outlook(&text, p);
    return arena_take(p->arena, &text);
}

bool builtin_plan(struct builtin_plan *plan, struct builtin_wish wish, struct arena *arena,
                  struct error *err)
{
    struct planner p = { .plan = plan, .wish = wish, .arena = arena, .err = err };
    *plan = (struct builtin_plan){ .optional = !wish.engine && !wish.embedder };
    if (!settings_load(&p.settings, arena, err))
        return false;
    if (!catalogue_load(&plan->catalogue, arena, err))
        return false;
    if (!plan_engine(&p))
        return false;
    if (!plan_model(&p))
        return false;
    if (!plan_embedder(&p))
        return false;
    if (!check_space(&p))
        return false;
    plan->summary = summarize(&p);
    return true;
}
