/* Events from an ordinary answer, since a small model can write no file. */
#include <string.h>

#include "agents/inside/check/tokens.h"
#include "agents/inside/fields/lines.h"
#include "agents/inside/fields/when.h"

/* "at the Natural History Museum": two words or more, since "at Easter" is no place. */
static const char *named_place(const struct tokens *tokens, struct arena *arena)
{
    for (size_t at = 0; at < tokens->count; at++) {
        if (!token_is(tokens, at, "at") &&
            !(token_is(tokens, at, "to") && token_is(tokens, at + 1, "the")))
            continue;
        size_t first = at + 1;
        if (token_is(tokens, first, "the"))
            first++;
        size_t end = first;
        while (token_at(tokens, end)->capital && token_at(tokens, end)->gap == GAP_SPACE)
            end++;
        if (end < first + 2 || token_joins(tokens, end, "'-"))
            continue;
        uint32_t from = token_at(tokens, first)->start;
        return arena_text(arena, (struct slice){ tokens->text.ptr + from,
                                                 token_at(tokens, end - 1)->end - from });
    }
    return "";
}

static struct lines part_of(struct lines lines, size_t first, size_t end)
{
    return (struct lines){ lines.items + first, end - first };
}

/* What the first line with that label says, or "". */
static const char *value_of(struct lines lines, enum label label)
{
    for (size_t i = 0; i < lines.count; i++)
        if (lines.items[i].label == label)
            return lines.items[i].value;
    return "";
}

static const char *text_of(struct lines lines, struct arena *arena)
{
    struct buf text = { 0 };
    for (size_t i = 0; i < lines.count; i++)
        buf_printf(&text, "%s\n", lines.items[i].text);
    return arena_take(arena, &text);
}

/* Whether the event's other fields hold all that the line says. */
static bool is_taken(const struct line *line, const Pb__CalendarEntry *event)
{
    if (line->label == LABEL_NONE)
        return false;
    if (line->value[0] == '\0')
        return true;
    if (line->label == LABEL_TITLE)
        return strcmp(line->value, event->title) == 0;
    if (line->label == LABEL_PLACE)
        return strcmp(line->value, event->place) == 0;
    if (line->label == LABEL_DETAILS || event->start[0] == '\0')
        return false;
    bool has_end_or_needs_none = line->label != LABEL_END || event->end[0] != '\0';
    return has_end_or_needs_none && when_is_all_of(line->value);
}

/* A copy of a field would be wrong as soon as the person corrects that field. */
static const char *details_of(struct lines lines, const Pb__CalendarEntry *event, bool is_unclear,
                              struct arena *arena)
{
    struct buf text = { 0 };
    for (size_t i = 0; i < lines.count; i++) {
        const struct line *line = &lines.items[i];
        if (line->label == LABEL_DETAILS)
            buf_printf(&text, "%s\n", line->value);
        else if (is_unclear || !is_taken(line, event))
            buf_printf(&text, "%s\n", line->text);
    }
    return arena_take(arena, &text);
}

/* If lines say that they hold the date, no other date in the text counts. */
static void set_times(struct lines lines, Pb__CalendarEntry *event, Pb__FoundFields *found,
                      struct arena *arena)
{
    const char *start = arena_printf(arena, "%s %s %s", value_of(lines, LABEL_DAY),
                                     value_of(lines, LABEL_START), value_of(lines, LABEL_TIME));
    struct buf ending = { 0 };
    for (size_t i = 0; i < lines.count; i++)
        if (lines.items[i].label == LABEL_END)
            buf_printf(&ending, "%s ", lines.items[i].value);
    if (when_has_day(start, arena))
        when_find(start, buf_text(&ending), event, found, arena);
    else
        when_find(event->description, "", event, found, arena);
    buf_free(&ending);
}

/* `title` serves if no line gives one. */
static void add_event(struct lines lines, const char *title, Pb__FoundFields *found,
                      struct arena *arena)
{
    Pb__CalendarEntry *event = codec_new(&pb__calendar_entry__descriptor, arena);
    event->description = text_of(lines, arena);
    set_times(lines, event, found, arena);
    event->title = value_of(lines, LABEL_TITLE);
    if (event->title[0] == '\0')
        event->title = title;
    event->place = value_of(lines, LABEL_PLACE);
    if (event->place[0] == '\0') {
        struct tokens tokens = tokens_of(slice_of(event->description));
        event->place = named_place(&tokens, arena);
        tokens_free(&tokens);
    }
    event->description = details_of(lines, event, found->unclear, arena);
    ARENA_PUSH(arena, found->document->events, found->document->n_events, event);
}

/* The line of words just above line `at`, past blank ones; or `at` if there is none. */
static size_t heading_above(struct lines lines, size_t at)
{
    size_t above = at;
    while (above > 0 && lines.items[above - 1].text[0] == '\0')
        above--;
    if (above == 0 || lines.items[above - 1].label != LABEL_NONE ||
        strstr(lines.items[above - 1].text, ": ") != NULL)
        return at;
    return above - 1;
}

static void add_record(struct lines lines, Pb__FoundFields *found, struct arena *arena)
{
    size_t first = 0;
    while (first + 1 < lines.count && lines.items[first].label == LABEL_NONE)
        first++;
    size_t heading = heading_above(lines, first);
    const char *title = "";
    if (heading != first)
        title = line_after_marker(lines.items[heading].text);
    add_event(lines, title, found, arena);
}

/* Several events, each as labelled lines. The next begins where a label comes again. */
static bool add_records(struct lines lines, Pb__FoundFields *found, struct arena *arena)
{
    const unsigned dating = 1U << LABEL_DAY | 1U << LABEL_START;
    const unsigned once_each = dating | 1U << LABEL_TITLE;
    unsigned seen = 0;
    size_t first = 0;
    for (size_t at = 0; at < lines.count; at++) {
        unsigned label = 1U << lines.items[at].label;
        if ((seen & label & once_each) != 0 && (seen & dating) != 0) {
            size_t next = heading_above(lines, at);
            add_record(part_of(lines, first, next), found, arena);
            first = next;
            seen = 0;
        }
        seen |= label;
    }
    if (first == 0)
        return false;
    if ((seen & dating) != 0)
        add_record(part_of(lines, first, lines.count), found, arena);
    return true;
}

/* The "Dentist" of "Dentist: 3 May" or "3 May – Dentist", or else all of the item. */
static const char *title_of_item(const char *item, struct arena *arena)
{
    static const char *const partings[] = { ": ", " – ", " — ", " - " };
    const char *text = line_after_marker(item);
    for (size_t i = 0; i < COUNT(partings); i++) {
        const char *parting = strstr(text, partings[i]);
        if (parting == NULL)
            continue;
        const char *before = arena_text(arena, (struct slice){ item, (size_t)(parting - item) });
        if (when_has_day(before, arena))
            return parting + strlen(partings[i]);
        return line_after_marker(before);
    }
    return text;
}

static bool is_dated_item(const struct line *line, struct arena *arena)
{
    bool is_item = line_after_marker(line->text) != line->text;
    return is_item && when_has_day(line->text, arena);
}

/* A list in which several items have a date. Each takes the lines below it. */
static bool add_items(struct lines lines, Pb__FoundFields *found, struct arena *arena)
{
    size_t dated = 0;
    for (size_t at = 0; at < lines.count; at++) {
        if (lines.items[at].label == LABEL_DAY || lines.items[at].label == LABEL_START)
            return false;
        if (is_dated_item(&lines.items[at], arena))
            dated++;
    }
    if (dated < 2)
        return false;
    for (size_t at = 0; at < lines.count; at++) {
        if (!is_dated_item(&lines.items[at], arena))
            continue;
        size_t end = at + 1;
        while (end < lines.count && lines.items[end].text[0] != '\0' &&
               !is_dated_item(&lines.items[end], arena))
            end++;
        add_event(part_of(lines, at, end), title_of_item(lines.items[at].text, arena), found,
                  arena);
    }
    return true;
}

void fields_of_prose(const char *text, Pb__FoundFields *found, struct arena *arena)
{
    struct lines lines = lines_of(text, arena);
    if (!add_records(lines, found, arena) && !add_items(lines, found, arena))
        add_event(lines, "", found, arena);
}
