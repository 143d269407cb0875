#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "agents/inside/index/lookup.h"
#include "agents/inside/reader/reading.h"
#include "agents/inside/tools/evidence.h"
#include "agents/inside/tools/paths.h"
#include "base/files.h"

/* The index has the text of most files, which spares reading a scan again for each page. A
 * calendar's text there tells what is coming from the day when it was indexed. */
static bool read_indexed(const char *path, struct buf *text)
{
    if (!lookup_file_text(path, text) || slice_starts(buf_slice(text), READING_CALENDAR))
        buf_truncate(text, 0);
    return text->len > 0;
}

/* Gives NULL, or why there is no text. */
static const char *read_text(struct tool_call *call, const char *path, struct buf *text)
{
    if (read_indexed(path, text))
        return NULL;
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return "It is withheld from the assistant, or its permissions do not let it be opened.";
    Pb__Reading *reading = reading_of_file(fd, (struct reading_hints){ .name = path }, call->arena);
    close(fd);
    buf_puts(text, reading->text);
    return reading->problem ? reading_explain(reading, call->arena) : NULL;
}

static struct slice skip_lines(struct slice text, long count)
{
    for (struct slice line; count > 0 && slice_split(&text, '\n', &line);)
        count--;
    return text;
}

static void show_lines(struct tool_call *call, struct slice text)
{
    long from = tool_number(call, "from_line"), to = tool_number(call, "to_line");
    from = from < 1 ? 1 : from;
    struct slice range = skip_lines(text, from - 1);
    if (to >= from)
        range.len -= skip_lines(range, to - from + 1).len;
    if (range.len == 0)
        buf_printf(&call->result, "[The file ends before line %ld.]", from);
    else if (range.len < text.len)
        buf_printf(&call->result, "[Only a part of it, from line %ld.]\n", from);
    tool_page(call, range);
}

/* Only the part that the model is shown counts. What it wrote itself is no evidence. */
static void show_as_evidence(struct tool_call *call, const char *path, struct slice text)
{
    size_t start = call->result.len;
    show_lines(call, text);
    if (path_within(path, SCRATCH))
        return;
    struct slice shown = slice_skip(buf_slice(&call->result), start);
    struct slice our_note;
    if (slice_starts(shown, "[Only a part of it"))
        slice_split(&shown, '\n', &our_note);
    const char *last_note = memmem(shown.ptr, shown.len, "\n[Page ", strlen("\n[Page "));
    if (last_note != NULL)
        shown.len = (size_t)(last_note - shown.ptr);
    struct stat info;
    struct tm parts;
    char date[32] = "";
    if (stat(path, &info) == 0 && localtime_r(&info.st_mtime, &parts) != NULL)
        strftime(date, sizeof date, "%Y-%m-%d", &parts);
    Pb__Source source = PB__SOURCE__INIT;
    source.path = path;
    source.date = date;
    source.text = arena_text(call->arena, slice_trim(shown));
    evidence_add(&source);
}

static void explain_miss(struct tool_call *call, const char *path, struct paths matches)
{
    const char *why =
        matches.count > 0 ? "Several files have that name." : "No shared file has that name.";
    door_activity(PB__ACTIVITY__KIND__COULD_NOT_READ, path, why);
    buf_printf(&call->result, "Error: %s %s\n", why,
               matches.count > 0 ? "Call again with one of these paths:"
                                 : "Use search_files or list_files to find its path.");
    struct buf lines = { 0 };
    for (size_t i = 0; i < matches.count; i++) {
        buf_puts(&lines, matches.items[i]);
        buf_putc(&lines, '\n');
    }
    tool_page(call, buf_slice(&lines));
    buf_free(&lines);
}

/* NULL if it has answered the call in another way. */
static const char *find_file(struct tool_call *call, const char *path)
{
    const char *exact = path[0] == '/' ? path : arena_printf(call->arena, SCRATCH "/%s", path);
    struct stat info;
    bool exists = stat(exact, &info) == 0;
    if (exists && !S_ISDIR(info.st_mode))
        return exact;
    struct paths known = paths_known(call);
    struct paths matches =
        exists ? (struct paths){ 0 } : paths_match(known, path, false, call->arena);
    if (matches.count == 1)
        return matches.items[0];
    if (exists || (matches.count == 0 && paths_match(known, path, true, call->arena).count > 0)) {
        buf_puts(&call->result, "That is a folder. It holds:\n");
        files_list(call);
    } else {
        explain_miss(call, path, matches);
    }
    return NULL;
}

void files_read(struct tool_call *call)
{
    const char *wanted = paths_tidy(tool_text(call, "path"), call->arena);
    const char *path = tool_needs(call, "path") ? find_file(call, wanted) : NULL;
    if (path == NULL)
        return;
    struct buf text = { 0 };
    const char *problem = read_text(call, path, &text);
    door_activity(problem ? PB__ACTIVITY__KIND__COULD_NOT_READ : PB__ACTIVITY__KIND__OPENED_FILE,
                  path, problem ? problem : "");
    buf_printf(&call->result, "File: %s%s\n", path,
               strchr(wanted, '/') == NULL || slice_ends(slice_of(path), wanted)
                   ? ""
                   : " (the nearest to the path that you gave)");
    if (problem != NULL)
        buf_printf(&call->result, "Error: this file cannot be read. %s Tell the person so.",
                   problem);
    else
        show_as_evidence(call, path, buf_slice(&text));
    buf_free(&text);
}
