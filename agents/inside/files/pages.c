#include "agents/inside/files/pages.h"

#include "agents/inside/index/words.h"
#include "base/utf8.h"

enum { NOTE_BYTES = 120, ROOM_MIN = 200, SUBJECT_MAX = 1000 };

size_t pages_room(const struct file_call *call)
{
    size_t taken = call->answer->len + NOTE_BYTES;
    return call->budget > taken + ROOM_MIN ? call->budget - taken : ROOM_MIN;
}

void pages_show(struct file_call *call, struct slice text)
{
    size_t room = pages_room(call), count = 0;
    for (struct slice page; text.len > 0; text = slice_skip(text, page.len)) {
        page = words_prefix(text, room);
        if (++count == call->page)
            buf_append(call->answer, page);
    }
    if (call->page > count && call->page > 1)
        buf_printf(call->answer, "[There is no page %zu. The last is page %zu.]", call->page,
                   count);
    else if (call->page < count)
        buf_printf(call->answer, "\n[Page %zu of %zu. For more, call again with page=%zu.]",
                   call->page, count, call->page + 1);
    else if (count > 1)
        buf_printf(call->answer, "\n[Page %zu of %zu: the end.]", count, count);
}

static const char *repaired(const char *text, struct arena *arena)
{
    struct buf valid = { 0 };
    utf8_repair(&valid, slice_of(text));
    text = arena_text(arena, utf8_prefix(buf_slice(&valid), SUBJECT_MAX));
    buf_free(&valid);
    return text;
}

void pages_report(struct file_call *call, Pb__Activity__Kind kind, const char *subject,
                  const char *note)
{
    call->activity->kind = kind;
    call->activity->subject = repaired(subject, call->arena);
    call->activity->note = repaired(note, call->arena);
}
