#include "agents/inside/assistant/tool.h"

#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"

const char *tool_text(const struct tool_call *call, const char *name)
{
    json_t *value = json_object_get(call->arguments, name);
    if (json_is_number(value))
        return arena_printf(call->arena, "%.15g", json_number_value(value));
    return json_is_string(value) ? json_string_value(value) : "";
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

/* Ends at a line end where there is one in the second half. */
static struct slice first_page(struct slice text, size_t budget)
{
    struct slice page = utf8_prefix(text, budget);
    if (page.len == 0)
        return (struct slice){ text.ptr, text.len < budget ? text.len : budget };
    const char *line_end = page.len < text.len ? memrchr(page.ptr, '\n', page.len) : NULL;
    if (line_end != NULL && (size_t)(line_end - page.ptr) > page.len / 2)
        page.len = (size_t)(line_end - page.ptr) + 1;
    return page;
}

void tool_page(struct tool_call *call, struct slice text, long page)
{
    long count = 0;
    page = page < 1 ? 1 : page;
    while (text.len > 0) {
        struct slice part = first_page(text, call->budget);
        if (++count == page)
            buf_append(&call->result, part);
        text = slice_skip(text, part.len);
    }
    if (page > count && page > 1)
        buf_printf(&call->result, "There is no page %ld. The last is page %ld.", page, count);
    else if (page < count)
        buf_printf(&call->result, "\n[Page %ld of %ld. For more, call again with page %ld.]", page,
                   count, page + 1);
}
