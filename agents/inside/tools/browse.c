/* Listing and searching. Both go by the index, which has no withheld name in it. */
#include <stdlib.h>
#include <string.h>

#include "agents/inside/index/attached_ranking.h"
#include "agents/inside/index/lookup.h"
#include "agents/inside/index/search.h"
#include "agents/inside/tools/evidence.h"
#include "agents/inside/tools/paths.h"
#include "base/files.h"

enum { HITS_MAX = 30 };

static bool share_folder(const char *one, const char *other, size_t len)
{
    return one[len - 1] == '/' && strncmp(one, other, len) == 0;
}

/* The length of the deepest folder that holds them all, with its slash. */
static size_t common_folder(struct paths files)
{
    size_t len = strlen(files.items[0]);
    for (size_t i = 0; i < files.count; i++)
        while (len > 1 && !share_folder(files.items[0], files.items[i], len))
            len--;
    return len;
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static bool is_among(const char *path, struct file_names sorted)
{
    if (sorted.count == 0)
        return false;
    return bsearch((const void *)&path, (const void *)sorted.paths, sorted.count, sizeof path,
                   by_text) != NULL;
}

static void list_file(const char *path, struct file_names unreadable, struct buf *lines)
{
    buf_puts(lines, path);
    if (is_among(path, unreadable))
        buf_puts(lines, " (cannot be read)");
    buf_putc(lines, '\n');
}

/* How many files in a row, from the one at `first`, are in `folder`. */
static size_t count_in_folder(struct paths files, size_t first, struct slice folder)
{
    size_t end = first;
    while (end < files.count && strncmp(files.items[end], folder.ptr, folder.len) == 0)
        end++;
    return end - first;
}

/* Each folder below the common one gets one line. */
static void list_briefly(struct paths files, struct file_names unreadable, struct buf *lines)
{
    size_t base = common_folder(files);
    for (size_t i = 0; i < files.count;) {
        const char *path = files.items[i];
        const char *slash = strchr(path + base, '/');
        struct slice folder = { path, 0 };
        size_t count = 1;
        if (slash != NULL) {
            folder.len = (size_t)(slash + 1 - path);
            count = count_in_folder(files, i, folder);
        }
        if (count == 1) {
            list_file(path, unreadable, lines);
        } else {
            buf_append(lines, folder);
            buf_printf(lines, " (folder of %zu files)\n", count);
        }
        i += count;
    }
}

static void list_all(struct tool_call *call, struct paths files)
{
    struct file_names unreadable = lookup_files(true, SIZE_MAX, call->arena);
    struct buf lines = { 0 };
    for (size_t i = 0; i < files.count && lines.len <= tool_room(call); i++)
        list_file(files.items[i], unreadable, &lines);
    if (lines.len > tool_room(call)) {
        buf_truncate(&lines, 0);
        size_t shared = 0;
        while (shared < files.count && !path_within(files.items[shared], SCRATCH))
            shared++;
        if (shared > 0)
            list_briefly((struct paths){ files.items, shared }, unreadable, &lines);
        if (shared < files.count)
            list_briefly((struct paths){ files.items + shared, files.count - shared }, unreadable,
                         &lines);
    }
    tool_page(call, buf_slice(&lines));
    buf_free(&lines);
}

static struct paths files_within(struct paths known, struct paths places, struct arena *arena)
{
    struct paths files = { 0 };
    for (size_t i = 0; i < known.count; i++) {
        size_t place = 0;
        while (place < places.count && !path_within(known.items[i], places.items[place]))
            place++;
        if (place < places.count)
            ARENA_PUSH(arena, files.items, files.count, known.items[i]);
    }
    return files;
}

void files_list(struct tool_call *call)
{
    struct paths known = paths_known(call);
    struct paths files = known;
    const char *path = paths_tidy(tool_text(call, "path"), call->arena);
    bool asks_for_all = strspn(path, ".~*") == strlen(path);
    if (!asks_for_all) {
        struct paths places = paths_match(known, path, true, call->arena);
        if (places.count == 0)
            places = paths_match(known, path, false, call->arena);
        files = files_within(known, places, call->arena);
    }
    const char *listed = path[0] != '\0' ? path : "shared folders";
    door_activity(PB__ACTIVITY__KIND__LISTED_FILES, listed, "");
    if (known.count == 0) {
        buf_puts(&call->result,
                 "There are no files: no folder is shared, or all in it is withheld. "
                 "The person can see why with: airlock files");
        return;
    }
    if (files.count == 0) {
        buf_puts(&call->result, "No files are in a folder of that name. All that there is:\n");
        files = known;
    }
    list_all(call, files);
}

static void list_hits(const Pb__FileHits *hits, struct buf *lines)
{
    for (size_t i = 0; i < hits->n_hits; i++) {
        const Pb__FileHits__Hit *hit = hits->hits[i];
        buf_printf(lines, "%s\n", hit->path);
        if (hit->problem[0] != '\0')
            buf_printf(lines, "  Only its name matches, and it cannot be read. %s\n", hit->problem);
        if (hit->line == 0)
            continue;
        buf_printf(lines, "  line %u: %s\n", hit->line, hit->excerpt);
        Pb__Source source = PB__SOURCE__INIT;
        source.path = hit->path;
        source.text = hit->excerpt;
        source.line = hit->line;
        evidence_add(&source);
    }
}

/* They are in no index, so their best passages are put before its hits. */
static Pb__FileHits *with_attached(const Pb__FileHits *shared, const char *query,
                                   struct arena *arena)
{
    enum { ATTACHED_HITS = 3 };
    Pb__FileHits *hits = codec_new(&pb__file_hits__descriptor, arena);
    struct passages best = attached_rank(query, arena);
    for (size_t i = 0; i < best.count && i < ATTACHED_HITS && best.items[i]->score > 0; i++) {
        Pb__FileHits__Hit *hit = codec_new(&pb__file_hits__hit__descriptor, arena);
        hit->path = best.items[i]->document->path;
        hit->line = best.items[i]->line;
        hit->excerpt = arena_text(arena, slice_trim(slice_of(best.items[i]->text)));
        ARENA_PUSH(arena, hits->hits, hits->n_hits, hit);
    }
    for (size_t i = 0; i < shared->n_hits; i++)
        ARENA_PUSH(arena, hits->hits, hits->n_hits, shared->hits[i]);
    return hits;
}

void files_search(struct tool_call *call)
{
    if (!tool_needs(call, "query"))
        return;
    const char *query = tool_text(call, "query");
    struct search search = { query, HITS_MAX, .loose = true };
    const Pb__FileHits *hits = index_search(&search, call->arena);
    struct index_counts counts;
    if (hits == NULL || !lookup_counts(&counts)) {
        const char *why =
            "The index could not be read, so nothing was searched. Run: airlock files";
        door_activity(PB__ACTIVITY__KIND__SEARCHED_FILES, query, why);
        buf_puts(&call->result, why);
        return;
    }
    hits = with_attached(hits, query, call->arena);
    const char *note = "";
    if (counts.waiting > 0)
        note = arena_printf(call->arena,
                            "%jd files have not been read yet, and were searched by "
                            "name only.",
                            (intmax_t)counts.waiting);
    door_activity(PB__ACTIVITY__KIND__SEARCHED_FILES, query, note);
    if (note[0] != '\0')
        buf_printf(&call->result, "%s\n", note);
    if (hits->n_hits == 0 && counts.unreadable > 0)
        buf_printf(&call->result, "Unreadable files, searched by name only: %jd\n",
                   (intmax_t)counts.unreadable);
    if (hits->n_hits > 0)
        buf_puts(&call->result, "Best matches first. Use read_file to see a whole file.\n");
    else
        buf_puts(&call->result, "No file has those words. Try other words, or list_files.");
    struct buf lines = { 0 };
    list_hits(hits, &lines);
    tool_page(call, buf_slice(&lines));
    buf_free(&lines);
}

void files_read_best(struct tool_call *call, const char *question)
{
    struct search search = { question, 1, .loose = true };
    const Pb__FileHits *hits = index_search(&search, call->arena);
    if (hits == NULL || hits->n_hits == 0)
        return;
    call->arguments = json_pack("{ss}", "path", hits->hits[0]->path);
    files_read(call);
    json_decref(call->arguments);
}
