#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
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
    if (!reading->problem)
        return NULL;
    return reading_explain(reading, call->arena);
}

static struct slice skip_lines(struct slice text, long count)
{
    for (struct slice line; count > 0 && slice_split(&text, '\n', &line);)
        count--;
    return text;
}

static void show_lines(struct tool_call *call, struct slice text)
{
    long from = tool_number(call, "from_line");
    long to = tool_number(call, "to_line");
    from = MAX(from, 1);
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
    const char *why = "No shared file has that name.";
    const char *advice = "Use search_files or list_files to find its path.";
    if (matches.count > 0) {
        why = "Several files have that name.";
        advice = "Call again with one of these paths:";
    }
    door_activity(PB__ACTIVITY__KIND__COULD_NOT_READ, path, why);
    buf_printf(&call->result, "Error: %s %s\n", why, advice);
    struct buf lines = { 0 };
    for (size_t i = 0; i < matches.count; i++) {
        buf_puts(&lines, matches.items[i]);
        buf_putc(&lines, '\n');
    }
    tool_page(call, buf_slice(&lines));
    buf_free(&lines);
}

static void list_folder(struct tool_call *call)
{
    buf_puts(&call->result, "That is a folder. It holds:\n");
    files_list(call);
}

/* NULL if it has answered the call in another way. */
static const char *find_file(struct tool_call *call, const char *path)
{
    const char *exact = path;
    if (path[0] != '/')
        exact = arena_printf(call->arena, SCRATCH "/%s", path);
    struct stat info;
    if (stat(exact, &info) == 0) {
        if (!S_ISDIR(info.st_mode))
            return exact;
        list_folder(call);
        return NULL;
    }
    struct paths known = paths_known(call);
    struct paths files = paths_match(known, path, false, call->arena);
    if (files.count == 1)
        return files.items[0];
    if (files.count == 0 && paths_match(known, path, true, call->arena).count > 0)
        list_folder(call);
    else
        explain_miss(call, path, files);
    return NULL;
}

/* The model is told if it named a folder that the file is not in. */
static void name_file(struct tool_call *call, const char *path, const char *wanted)
{
    bool named_a_folder = strchr(wanted, '/') != NULL;
    buf_printf(&call->result, "File: %s", path);
    if (named_a_folder && !slice_ends(slice_of(path), wanted))
        buf_puts(&call->result, " (the nearest to the path that you gave)");
    buf_putc(&call->result, '\n');
}

void files_read(struct tool_call *call)
{
    if (!tool_needs(call, "path"))
        return;
    const char *wanted = paths_tidy(tool_text(call, "path"), call->arena);
    const char *path = find_file(call, wanted);
    if (path == NULL)
        return;
    struct buf text = { 0 };
    const char *problem = read_text(call, path, &text);
    name_file(call, path, wanted);
    if (problem != NULL) {
        door_activity(PB__ACTIVITY__KIND__COULD_NOT_READ, path, problem);
        buf_printf(&call->result, "Error: this file cannot be read. %s Tell the person so.",
                   problem);
    } else {
        door_activity(PB__ACTIVITY__KIND__OPENED_FILE, path, "");
        show_as_evidence(call, path, buf_slice(&text));
    }
    buf_free(&text);
}
