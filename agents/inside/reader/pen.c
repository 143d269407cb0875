#include "agents/inside/reader/pen.h"

#include <glib.h>
#include <string.h>

#include "agents/inside/reader/lines.h"

/* What keeps figures at two heights from reading as one number. */
static const char *change_of_height(const struct buf *out, enum height height, struct slice text)
{
    if (height == RAISED && slice_starts(text, "−"))
        return "^";
    if (height == RAISED)
        return lines_raised(text);
    if (out->len == 0 || !g_ascii_isdigit(out->ptr[out->len - 1]) || !g_ascii_isdigit(text.ptr[0]))
        return "";
    if (height == LOWERED)
        return "_";
    return " ";
}

static void remove_bracket(struct buf *out, size_t at)
{
    memmove(out->ptr + at, out->ptr + at + 1, out->len - at - 1);
    buf_truncate(out, out->len - 1);
}

/* It goes before any space at the end. Gives its place. */
static size_t add_bracket(struct buf *out)
{
    size_t at = out->len;
    while (at > 0 && g_ascii_isspace(out->ptr[at - 1]))
        at--;
    buf_putc(out, ' ');
    memmove(out->ptr + at + 1, out->ptr + at, out->len - at - 1);
    out->ptr[at] = ']';
    return at;
}

void pen_write(struct pen *pen, struct buf *out, struct look look, struct slice text)
{
    if (text.len == 0)
        return;
    if (pen->end != out->len)
        pen->last = (struct look){ 0 };
    struct slice words = slice_trim(text);
    if (words.len == 0) {
        symbols_put(out, NULL, text);
        pen->last.struck &= look.struck;
        pen->last.height = ON_THE_LINE;
        pen->end = out->len;
        return;
    }
    if (look.struck && pen->last.struck) {
        remove_bracket(out, pen->bracket);
    } else if (look.struck) {
        size_t spaces = (size_t)(words.ptr - text.ptr);
        buf_append(out, (struct slice){ text.ptr, spaces });
        buf_puts(out, "[struck out: ");
        text = slice_skip(text, spaces);
    }
    if (look.height != pen->last.height)
        buf_puts(out, change_of_height(out, look.height, text));
    symbols_put(out, look.font, text);
    if (look.struck)
        pen->bracket = add_bracket(out);
    pen->last = look;
    pen->end = out->len;
}

void pen_box(struct pen *pen, struct buf *out, bool ticked)
{
    pen_write(pen, out, (struct look){ 0 }, slice_of(ticked ? "☒" : "☐"));
}
