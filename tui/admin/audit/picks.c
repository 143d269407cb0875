#include "tui/admin/audit/picks.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "tui/kit/inert.h"

static void add_value(struct buf *out, const json_t *value)
{
    if (json_is_string(value)) {
        buf_puts(out, json_string_value(value));
        return;
    }
    char *written = json_dumps(value, JSON_ENCODE_ANY);
    if (written == NULL)
        out_of_memory();
    buf_puts(out, written);
    free(written);
}

static void add_kind(struct buf *out, const char *name, const json_t *picked)
{
    if (json_is_array(picked) && json_array_size(picked) == 0)
        return;
    if (name[0] != '\0') {
        buf_putc(out, (char)toupper((unsigned char)name[0]));
        buf_puts(out, name + 1);
    }
    buf_puts(out, ": ");
    if (!json_is_array(picked))
        add_value(out, picked);
    for (size_t i = 0; i < json_array_size(picked); i++) {
        if (i > 0)
            buf_puts(out, ", ");
        add_value(out, json_array_get(picked, i));
    }
    buf_putc(out, '\n');
}

const char *picks_readable(const struct entry_story *story, struct arena *arena)
{
    const char *untrusted_text = story->before.text;
    if (!story->has_picks)
        return untrusted_text;
    const char *start = strchrnul(untrusted_text, '{');
    json_error_t end;
    json_t *picks = json_loads(start, JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &end);
    if (picks == NULL)
        return untrusted_text;
    struct buf out = { 0 };
    buf_append(&out, (struct slice){ untrusted_text, (size_t)(start - untrusted_text) });
    const char *name;
    json_t *picked;
    json_object_foreach(picks, name, picked)
    {
        add_kind(&out, name, picked);
    }
    json_decref(picks);
    buf_puts(&out, start + end.position);
    struct slice text = slice_trim(slice_of(arena_take(arena, &out)));
    if (text.len == 0)
        return "(no details)";
    /* JSON's escapes may have hidden a link. Drawing spells out what is invisible. */
    return inert_passage(arena_text(arena, text), arena);
}
