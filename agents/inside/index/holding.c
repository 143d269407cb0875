#include "agents/inside/index/holding.h"

#include <ctype.h>
#include <string.h>

#include "agents/inside/index/postings.h"
#include "agents/inside/index/words.h"

enum { PASSAGES_MAX = 200 }; /* for each line */

struct search {
    struct slice wanted;
    struct buf *runs;
};

static void add_runs(struct slice text, struct slice part, struct buf *runs)
{
    const char *end_of_text = text.ptr + text.len;
    for (;;) {
        const char *start = memmem(text.ptr, text.len, part.ptr, part.len);
        if (start == NULL)
            return;
        const char *end = start + part.len;
        while (start > text.ptr && !isspace((unsigned char)start[-1]))
            start--;
        while (end < end_of_text && !isspace((unsigned char)*end))
            end++;
        buf_printf(runs, "%.*s\n", (int)(end - start), start);
        text = slice_skip(text, (size_t)(end - text.ptr));
    }
}

static void find_line(struct database *index, struct slice line, struct buf *runs)
{
    struct arena arena = { 0 };
    struct buf words = { 0 };
    words_fold(&words, line);
    const char *phrase = arena_printf(&arena, "\"%s\"", arena_take(&arena, &words));
    struct postings places =
        postings_in_text(index, postings_begin(index, &arena), phrase, PASSAGES_MAX, &arena);
    for (size_t i = 0; i < places.count && i < PASSAGES_MAX; i++) {
        sqlite3_stmt *row = database_query(index, "SELECT text FROM passages WHERE id = ?", "i",
                                           places.items[i].id);
        if (database_step(index, row))
            add_runs(database_bytes(row, 0), line, runs);
    }
    arena_free(&arena);
}

static void find_lines(struct database *index, void *context)
{
    const struct search *search = context;
    struct slice rest = search->wanted;
    struct slice line;
    buf_truncate(search->runs, 0);
    while (slice_split(&rest, '\n', &line))
        if (line.len > 0)
            find_line(index, line, search->runs);
}

bool holding_find(struct slice wanted, struct buf *runs)
{
    return database_read(find_lines, &(struct search){ wanted, runs });
}
