#include "agents/inside/tools/tool.h"

#include <stdlib.h>
#include <sys/param.h>

#include "agents/inside/index/words.h"

enum { NOTE_BYTES = 100, ROOM_MIN = 200, TEXTS_REMEMBERED = 128 };

const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text != NULL ? text : "";
}

const char *tool_text(const struct tool_call *call, const char *name)
{
    json_t *value = json_object_get(call->arguments, name);
    if (json_is_number(value))
        return arena_printf(call->arena, "%.15g", json_number_value(value));
    return text_at(call->arguments, name);
}

long tool_number(const struct tool_call *call, const char *name)
{
    return strtol(tool_text(call, name), NULL, 10);
}

bool tool_needs(struct tool_call *call, const char *name)
{
    bool given = slice_trim(slice_of(tool_text(call, name))).len > 0;
    if (!given)
        buf_printf(&call->result, "Error: this tool needs the argument \"%s\", as a string.", name);
    return given;
}

size_t tool_room(const struct tool_call *call)
{
    size_t taken = call->result.len + NOTE_BYTES;
    if (call->budget < taken + ROOM_MIN)
        return ROOM_MIN;
    return call->budget - taken;
}

/* The budget differs from call to call. If a text's pages did too, some of it would be skipped, so
 * they keep the size that they had at first. Its length is enough to know a text by. */
static size_t page_size(size_t text_len, size_t room)
{
    static struct {
        size_t text_len, size;
    } known[TEXTS_REMEMBERED];
    size_t i = 0;
    for (; i < COUNT(known) && known[i].size > 0; i++)
        if (known[i].text_len == text_len)
            return known[i].size;
    i = MIN(i, COUNT(known) - 1); /* once all are taken, the last is used again */
    known[i].text_len = text_len;
    known[i].size = room;
    return room;
}

void tool_page(struct tool_call *call, struct slice text)
{
    size_t size = page_size(text.len, tool_room(call));
    long page = tool_number(call, "page");
    page = MAX(page, 1);
    long count = 0;
    while (text.len > 0) {
        struct slice part = words_prefix(text, size);
        if (part.len == 0) /* a file's name need not be UTF-8 */
            part.len = size;
        count++;
        if (count == page)
            buf_append(&call->result, part);
        text = slice_skip(text, part.len);
    }
    if (page > count && page > 1)
        buf_printf(&call->result, "There is no page %ld. The last is page %ld.", page, count);
    else if (page < count)
        buf_printf(&call->result, "\n[Page %ld of %ld. For more, call again with page %ld.]", page,
                   count, page + 1);
}
