#include "agents/inside/tools/paths.h"

#include <fts.h>
#include <string.h>

#include "agents/inside/index/attachments.h"
#include "agents/inside/index/words.h"

/* How well a path fits what a model asked for, from worst to best. The examples are for
 * /files/Car/Old policy.pdf. */
enum fit {
    FIT_NONE,
    FIT_NAME_END,    /* policy.pdf */
    FIT_STEM,        /* old policy */
    FIT_NAME,        /* Boat/old policy.pdf */
    FIT_FOLDED_PATH, /* car/old policy.pdf */
    FIT_PATH,        /* Car/Old policy.pdf */
    FIT_WHOLE,
};

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void add_scratch_files(struct paths *known, struct arena *arena)
{
    char scratch[] = SCRATCH;
    char *roots[] = { scratch, NULL };
    FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, by_name);
    if (tree == NULL)
        return;
    for (FTSENT *item = fts_read(tree); item != NULL; item = fts_read(tree))
        if (item->fts_info == FTS_F)
            ARENA_PUSH(arena, known->items, known->count, arena_strdup(arena, item->fts_path));
    fts_close(tree);
}

struct paths paths_known(struct tool_call *call)
{
    struct paths known = { 0 };
    struct file_names shared = lookup_files(false, SIZE_MAX, call->arena);
    for (size_t i = 0; i < shared.count; i++)
        ARENA_PUSH(call->arena, known.items, known.count, shared.paths[i]);
    struct attachments attached = attachments_all();
    for (size_t i = 0; i < attached.count; i++)
        ARENA_PUSH(call->arena, known.items, known.count, attached.items[i]->document.path);
    add_scratch_files(&known, call->arena);
    return known;
}

static bool is_quoted(struct slice text)
{
    if (text.len < 2 || strchr("\"'`", text.ptr[0]) == NULL)
        return false;
    return text.ptr[text.len - 1] == text.ptr[0];
}

const char *paths_tidy(const char *wanted, struct arena *arena)
{
    static const char *const prefixes[] = { "file://", "@", "~/", "$HOME/", "./" };
    struct slice path = slice_trim(slice_of(wanted));
    if (is_quoted(path))
        path = (struct slice){ path.ptr + 1, path.len - 2 };
    for (size_t i = 0; i < COUNT(prefixes); i++)
        if (slice_starts(path, prefixes[i]))
            path = slice_skip(path, strlen(prefixes[i]));
    while (slice_ends(path, "/"))
        path.len--;
    return arena_text(arena, path);
}

static struct slice last_part(struct slice path)
{
    const char *slash = memrchr(path.ptr, '/', path.len);
    if (slash == NULL)
        return path;
    return slice_skip(path, (size_t)(slash + 1 - path.ptr));
}

static struct slice without_extension(struct slice name)
{
    const char *dot = memrchr(name.ptr, '.', name.len);
    if (dot != NULL)
        name.len = (size_t)(dot - name.ptr);
    return name;
}

struct wish {
    const char *path;
    struct buf folded_path, folded_name;
    struct buf other; /* what folded() gave last */
};

static struct slice folded(struct wish *wish, struct slice text)
{
    buf_truncate(&wish->other, 0);
    words_fold(&wish->other, text);
    return buf_slice(&wish->other);
}

static enum fit fit_of(struct wish *wish, struct slice path)
{
    if (slice_ends(path, wish->path)) {
        size_t before = path.len - strlen(wish->path);
        if (before == 0)
            return FIT_WHOLE;
        if (path.ptr[before - 1] == '/')
            return FIT_PATH;
    }
    struct slice wanted_name = buf_slice(&wish->folded_name);
    if (wanted_name.len == 0)
        return FIT_NONE;
    struct slice name = last_part(path);
    struct slice folded_name = folded(wish, name);
    if (slice_equal(folded_name, wanted_name)) {
        bool folders_fit = slice_ends(folded(wish, path), buf_text(&wish->folded_path));
        return folders_fit ? FIT_FOLDED_PATH : FIT_NAME;
    }
    bool has_extension = strchr(wish->path, '.') != NULL;
    if (has_extension && slice_ends(folded_name, wanted_name.ptr))
        return FIT_NAME_END;
    if (slice_equal(folded(wish, without_extension(name)), wanted_name))
        return FIT_STEM;
    return FIT_NONE;
}

/* Whether the first `len` bytes of a known path are a folder that the path before it is not in. */
static bool is_new_folder(struct paths known, size_t place, size_t len)
{
    const char *path = known.items[place];
    if (path[len] != '/')
        return false;
    return place == 0 || strncmp(known.items[place - 1], path, len + 1) != 0;
}

struct paths paths_match(struct paths known, const char *wanted, bool folders, struct arena *arena)
{
    struct wish wish = { .path = wanted };
    words_fold(&wish.folded_path, slice_of(wanted));
    words_fold(&wish.folded_name, last_part(slice_of(wanted)));
    struct paths best = { 0 };
    enum fit best_fit = FIT_NAME_END;
    for (size_t i = 0; i < known.count; i++) {
        const char *path = known.items[i];
        size_t whole = strlen(path);
        for (size_t len = 1; len <= whole; len++) {
            bool is_candidate = folders ? is_new_folder(known, i, len) : len == whole;
            if (!is_candidate)
                continue;
            enum fit fit = fit_of(&wish, (struct slice){ path, len });
            if (fit > best_fit)
                best = (struct paths){ 0 };
            if (fit < best_fit)
                continue;
            best_fit = fit;
            ARENA_PUSH(arena, best.items, best.count,
                       arena_text(arena, (struct slice){ path, len }));
        }
    }
    buf_free(&wish.folded_path);
    buf_free(&wish.folded_name);
    buf_free(&wish.other);
    return best;
}
