/* Listing, searching and reading the shared folders. */
#include <fcntl.h>
#include <fts.h>
#include <string.h>
#include <unistd.h>

#include "agents/inside/assistant/tool.h"
#include "agents/inside/reader/reading.h"

static Pb__Reading *read_path(const char *path, struct arena *arena)
{
    int fd = open(path, O_RDONLY | O_NONBLOCK);
    if (fd < 0)
        return NULL;
    Pb__Reading *reading = reading_of_file(fd, (struct reading_hints){ .name = path }, arena);
    close(fd);
    return reading;
}

/* Lists the files whose name or text holds `query`, or all of them for NULL. */
static void walk(struct tool_call *call, const char *query)
{
    struct buf found = { 0 };
    for (size_t i = 0; i < call->task->n_folders; i++) {
        FTS *tree = fts_open((char *[]){ (char *)call->task->folders[i], NULL },
                             FTS_PHYSICAL | FTS_NOCHDIR, NULL);
        for (FTSENT *entry; tree != NULL && (entry = fts_read(tree)) != NULL;) {
            Pb__Reading *reading =
                entry->fts_info == FTS_F && query ? read_path(entry->fts_path, call->arena) : NULL;
            if (entry->fts_info == FTS_F && (query == NULL || strcasestr(entry->fts_name, query) ||
                                             (reading && strcasestr(reading->text, query))))
                buf_printf(&found, "%s\n", entry->fts_path);
        }
        if (tree != NULL)
            fts_close(tree);
    }
    tool_page(call, found.len > 0 ? buf_slice(&found) : slice_of("No files."),
              tool_number(call, "page"));
    buf_free(&found);
}

static void list_files(struct tool_call *call)
{
    door_activity(PB__ACTIVITY__KIND__LISTED_FILES, "shared folders", "");
    walk(call, NULL);
}

static void search_files(struct tool_call *call)
{
    if (!tool_needs(call, "query"))
        return;
    door_activity(PB__ACTIVITY__KIND__SEARCHED_FILES, tool_text(call, "query"), "");
    walk(call, tool_text(call, "query"));
}

static void read_file(struct tool_call *call)
{
    const char *path = tool_text(call, "path");
    Pb__Reading *reading = read_path(path, call->arena);
    if (reading == NULL || reading->problem != PB__READING__PROBLEM__NO_PROBLEM) {
        const char *why =
            reading ? reading_explain(reading, call->arena) : "There is no such file.";
        door_activity(PB__ACTIVITY__KIND__COULD_NOT_READ, path, why);
        buf_printf(&call->result, "Error: %s", why);
        return;
    }
    door_activity(PB__ACTIVITY__KIND__OPENED_FILE, path, "");
    tool_page(call, slice_of(reading->text), tool_number(call, "page"));
}

const struct tool local_tools[] = {
    { "list_files", "List the household's files.", "{\"type\":\"object\",\"properties\":{}}",
      list_files },
    { "search_files", "Find the files that hold some words.",
      "{\"type\":\"object\",\"properties\":{\"query\":{\"type\":\"string\"}},\"required\":["
      "\"query\"]}",
      search_files },
    { "read_file", "Read a file.",
      "{\"type\":\"object\",\"properties\":{\"path\":{\"type\":\"string\"},\"page\":{\"type\":"
      "\"integer\"}},\"required\":[\"path\"]}",
      read_file },
    { 0 },
};
