#include "agents/inside/fields/lines.h"

#include <string.h>

#include "agents/inside/check/tokens.h"

#define CELL_MARK " | "
enum { SHORT_BYTES = 60 };

/* As tokens are folded: with no case, accent, space or mark. */
static const char *const labels[] = {
    [LABEL_TITLE] = " title event eventtitle eventname name what summary titel termin titre titulo "
                    "evento событие название 标题 件名 ",
    [LABEL_DAY] = " date dates day when eventdate datetime dateandtime datum wann fecha дата когда "
                  "日期 日付 日時 ",
    [LABEL_START] = " start starts startdate beginn anfang debut inicio начало ",
    [LABEL_TIME] = " time starttime eventtime uhrzeit zeit heure hora время 时间 時間 ",
    [LABEL_END] = " end ends enddate endtime until ende fin конец ",
    [LABEL_PLACE] = " place location eventlocation where venue ort wo lieu lugar место 地点 場所 ",
    [LABEL_DETAILS] = " details description notes beschreibung detalles описание ",
};

static bool is_one_of(struct slice text, const char *list, struct arena *arena)
{
    if (text.len > SHORT_BYTES)
        return false;
    struct tokens tokens = tokens_of(text);
    const char *word = arena_printf(arena, " %s ", buf_text(&tokens.folded));
    tokens_free(&tokens);
    return strstr(list, word) != NULL;
}

static enum label label_named(struct slice name, struct arena *arena)
{
    for (enum label label = LABEL_TITLE; label < COUNT(labels); label++)
        if (is_one_of(name, labels[label], arena))
            return label;
    return LABEL_NONE;
}

const char *line_after_marker(const char *text)
{
    static const char *const bullets[] = { "• ", "– ", "- " };
    for (size_t i = 0; i < COUNT(bullets); i++)
        if (slice_starts(slice_of(text), bullets[i]))
            return text + strlen(bullets[i]);
    size_t digits = strspn(text, "0123456789");
    if (digits > 0 && slice_starts(slice_of(text + digits), ". "))
        return text + digits + strlen(". ");
    return text;
}

static void add_line(struct lines *lines, const char *text, struct arena *arena)
{
    struct line line = { text, LABEL_NONE, "" };
    const char *name = line_after_marker(text);
    const char *colon = "：";
    if (strstr(name, colon) == NULL)
        colon = ":";
    const char *name_end = strstr(name, colon);
    if (name_end != NULL)
        line.label = label_named((struct slice){ name, (size_t)(name_end - name) }, arena);
    if (line.label != LABEL_NONE) {
        struct slice value = slice_trim(slice_of(name_end + strlen(colon)));
        if (!is_one_of(value, " na none null unknown notspecified notprovided notstated tbd ",
                       arena))
            line.value = arena_text(arena, value);
    }
    ARENA_PUSH(arena, lines->items, lines->count, line);
}

static struct string_list cells_of(const char *row, struct arena *arena)
{
    struct string_list cells = { 0 };
    for (const char *end = strstr(row, CELL_MARK); end != NULL; end = strstr(row, CELL_MARK)) {
        ARENA_PUSH(arena, cells.items, cells.count,
                   arena_text(arena, (struct slice){ row, (size_t)(end - row) }));
        row = end + strlen(CELL_MARK);
    }
    ARENA_PUSH(arena, cells.items, cells.count, row);
    return cells;
}

/* "Event | Date | Place", but not "Date | 3 May 2027". */
static bool heads_events(struct string_list cells, struct arena *arena)
{
    bool has_day = false;
    for (size_t i = 0; i < cells.count; i++) {
        struct slice cell = slice_of(cells.items[i]);
        if (cell.len > SHORT_BYTES || strpbrk(cell.ptr, "0123456789") != NULL)
            return false;
        enum label label = label_named(cell, arena);
        if (label == LABEL_DAY || label == LABEL_START)
            has_day = true;
    }
    return has_day;
}

/* `headings` starts empty for each table. */
static void add_row(struct lines *lines, const char *row, struct string_list *headings,
                    struct arena *arena)
{
    struct string_list cells = cells_of(row, arena);
    if (headings->count > 0) {
        add_line(lines, "", arena);
        for (size_t i = 0; i < cells.count && i < headings->count; i++)
            add_line(lines, arena_printf(arena, "%s: %s", headings->items[i], cells.items[i]),
                     arena);
    } else if (heads_events(cells, arena)) {
        *headings = cells;
    } else if (cells.count == 2) {
        add_line(lines, arena_printf(arena, "%s: %s", cells.items[0], cells.items[1]), arena);
    } else {
        add_line(lines, row, arena);
    }
}

/* A line such as: "title": "Dentist", */
static const char *without_quotes(struct slice member, struct arena *arena)
{
    struct buf plain = { 0 };
    if (slice_ends(member, ","))
        member.len--;
    for (size_t i = 0; i < member.len; i++)
        if (member.ptr[i] != '"')
            buf_putc(&plain, member.ptr[i]);
    return arena_take(arena, &plain);
}

struct lines lines_of(const char *text, struct arena *arena)
{
    struct lines lines = { 0 };
    struct string_list headings = { 0 };
    struct slice rest = slice_of(text);
    struct slice part;
    while (slice_split(&rest, '\n', &part)) {
        const char *line = arena_text(arena, part);
        part = slice_trim(part);
        if (strstr(line, CELL_MARK) != NULL) {
            add_row(&lines, line, &headings, arena);
            continue;
        }
        headings = (struct string_list){ 0 };
        if (slice_starts(part, "\"") && strstr(line, "\":") != NULL)
            add_line(&lines, without_quotes(part, arena), arena);
        else if (part.len > 0 && strspn(part.ptr, "{}[],") >= part.len)
            add_line(&lines, "", arena);
        else
            add_line(&lines, arena_text(arena, part), arena);
    }
    return lines;
}
