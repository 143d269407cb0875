#include "agents/inside/files/file_tools.h"

enum { NOTE_BYTES = 100, ROOM_MIN = 200 };

struct database *files_index(void)
{
    static struct database index;
    if (index.db == NULL)
        database_open(&index, INDEX_PATH, false);
    return &index;
}

size_t files_room(const struct tool_call *call)
{
    size_t taken = call->result.len + NOTE_BYTES;
    return call->budget > taken + ROOM_MIN ? call->budget - taken : ROOM_MIN;
}

/* The budget differs from call to call. If a text's pages did too, some of it would be skipped, so
 * they keep the size that they had at first. Its length is enough to know a text by. */
static size_t page_size(size_t text_len, size_t room)
{
    static struct {
        size_t text_len, size;
    } known[128];
    size_t i = 0;
    while (i + 1 < COUNT(known) && known[i].size > 0 && known[i].text_len != text_len)
        i++;
    if (known[i].size == 0 || known[i].text_len != text_len) {
        known[i].text_len = text_len;
        known[i].size = room;
    }
    return known[i].size;
}

void files_page(struct tool_call *call, struct slice text)
{
    call->budget = page_size(text.len, files_room(call));
    tool_page(call, text, tool_number(call, "page"));
}
