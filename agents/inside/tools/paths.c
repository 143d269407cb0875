#include "agents/inside/tools/paths.h"

#include <fts.h>
#include <string.h>

#include "agents/inside/index/attachments.h"
#include "agents/inside/index/words.h"

enum fit { FIT_NONE, FIT_NAME_END, FIT_STEM, FIT_NAME, FIT_FOLDED_PATH, FIT_PATH, FIT_WHOLE };

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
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
    FTS *tree =
        fts_open((char *[]){ (char[]){ SCRATCH }, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, by_name);
    if (tree != NULL) {
        for (FTSENT *item = fts_read(tree); item != NULL; item = fts_read(tree))
            if (item->fts_info == FTS_F)
                ARENA_PUSH(call->arena, known.items, known.count,
                           arena_strdup(call->arena, item->fts_path));
        fts_close(tree);
    }
    return known;
}

const char *paths_tidy(const char *wanted, struct arena *arena)
{
    static const char *const prefixes[] = { "file://", "@", "~/", "$HOME/", "./" };
    struct slice path = slice_trim(slice_of(wanted));
    if (path.len > 1 && strchr("\"'`", path.ptr[0]) && path.ptr[path.len - 1] == path.ptr[0])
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
    return slash ? slice_skip(path, (size_t)(slash + 1 - path.ptr)) : path;
}

struct wish {
    const char *path;
    struct buf folded_path, folded_name, other;
};

static struct slice folded(struct wish *wish, struct slice text)
{
    buf_truncate(&wish->other, 0);
    words_fold(&wish->other, text);
    return buf_slice(&wish->other);
}

static enum fit fit_of(struct wish *wish, struct slice path)
{
    size_t len = strlen(wish->path);
    if (slice_ends(path, wish->path) && (len == path.len || path.ptr[path.len - len - 1] == '/'))
        return len == path.len ? FIT_WHOLE : FIT_PATH;
    struct slice name = last_part(path), wanted = buf_slice(&wish->folded_name);
    if (wanted.len == 0)
        return FIT_NONE;
    if (slice_equal(folded(wish, name), wanted))
        return slice_ends(folded(wish, path), buf_text(&wish->folded_path)) ? FIT_FOLDED_PATH
                                                                            : FIT_NAME;
    if (slice_ends(buf_slice(&wish->other), wanted.ptr) && strchr(wish->path, '.') != NULL)
        return FIT_NAME_END;
    const char *dot = memrchr(name.ptr, '.', name.len);
    name.len = dot ? (size_t)(dot - name.ptr) : name.len;
    return slice_equal(folded(wish, name), wanted) ? FIT_STEM : FIT_NONE;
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
        for (size_t len = 1, whole = strlen(path); len <= whole; len++) {
            bool seen = folders && i > 0 && strncmp(known.items[i - 1], path, len + 1) == 0;
            if (path[len] != (folders ? '/' : '\0') || seen)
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
