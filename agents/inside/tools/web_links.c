#include "agents/inside/tools/web_links.h"

#include <string.h>

/* The bracket that opens the label which ends at `close`. A label may hold brackets, as "[1]". */
static const char *label_start(const char *floor, const char *close)
{
    int depth = 0;
    for (const char *at = close; at > floor;) {
        at--;
        if (*at == '[' && depth == 0)
            return at;
        if (*at == '[')
            depth--;
        else if (*at == ']')
            depth++;
    }
    return NULL;
}

bool link_next(struct slice *rest, struct link *link)
{
    static const char middle[] = "](http";
    const char *end = rest->ptr + rest->len;
    const char *floor = rest->ptr;
    for (;;) {
        const char *close = memmem(floor, (size_t)(end - floor), middle, strlen(middle));
        if (close == NULL)
            return false;
        const char *url = close + strlen("](");
        const char *url_end = memchr(url, ')', (size_t)(end - url));
        if (url_end == NULL)
            return false;
        const char *open = label_start(floor, close);
        floor = url_end + 1;
        if (open == NULL)
            continue;
        link->before = (struct slice){ rest->ptr, (size_t)(open - rest->ptr) };
        link->label = (struct slice){ open + 1, (size_t)(close - open - 1) };
        link->url = (struct slice){ url, (size_t)(url_end - url) };
        *rest = (struct slice){ floor, (size_t)(end - floor) };
        return true;
    }
}

char *links_removed(struct slice text, struct arena *arena)
{
    struct buf plain = { 0 };
    struct link link;
    while (link_next(&text, &link)) {
        buf_append(&plain, link.before);
        buf_append(&plain, link.label);
    }
    buf_append(&plain, text);
    return arena_take(arena, &plain);
}
