#include "tui/talk/senders.h"

#include <string.h>

struct sender sender_of(const char *untrusted_text, struct arena *arena)
{
    const char *bracket = strrchr(untrusted_text, '<');
    if (bracket == NULL)
        return (struct sender){ "", untrusted_text };
    struct slice name =
        slice_trim((struct slice){ untrusted_text, (size_t)(bracket - untrusted_text) });
    if (name.len > 1 && slice_starts(name, "\"") && slice_ends(name, "\""))
        name = (struct slice){ name.ptr + 1, name.len - 2 };
    struct slice address = { bracket + 1, strcspn(bracket + 1, ">") };
    return (struct sender){ arena_text(arena, name), arena_text(arena, address) };
}
