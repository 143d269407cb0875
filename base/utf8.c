#include "base/utf8.h"

#include <wctype.h>

static bool continues(char byte)
{
    return ((uint8_t)byte & 0xC0) == 0x80;
}

int32_t utf8_next(struct slice *rest)
{
    static const int32_t smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };
    struct slice text = *rest;
    uint8_t lead = (uint8_t)text.ptr[0];
    *rest = (struct slice){ text.ptr + 1, text.len - 1 };
    if (lead < 0x80)
        return lead;
    size_t len = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC0 || lead > 0xF4 || len > text.len)
        return -1;
    int32_t value = lead & (0x7F >> len);
    for (size_t i = 1; i < len; i++) {
        if (!continues(text.ptr[i]))
            return -1;
        value = value << 6 | (text.ptr[i] & 0x3F);
    }
    if (value < smallest[len] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF))
        return -1;
    *rest = (struct slice){ text.ptr + len, text.len - len };
    return value;
}

void utf8_put(struct buf *out, int32_t code_point)
{
    static const int lead_bits[] = { 0x00, 0xC0, 0xE0, 0xF0 };
    int more = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    buf_putc(out, (char)(lead_bits[more] | code_point >> (6 * more)));
    while (more-- > 0)
        buf_putc(out, (char)(0x80 | ((code_point >> (6 * more)) & 0x3F)));
}

static size_t valid_length(struct slice text)
{
    size_t len = 0;
    while (len < text.len) {
        if ((int8_t)text.ptr[len] > 0) {
            len++;
            continue;
        }
        struct slice rest = { text.ptr + len, text.len - len };
        if (utf8_next(&rest) <= 0)
            break;
        len = text.len - rest.len;
    }
    return len;
}

bool utf8_valid(struct slice text)
{
    return valid_length(text) == text.len;
}

void utf8_repair(struct buf *out, struct slice untrusted_text)
{
    while (untrusted_text.len > 0) {
        size_t good = valid_length(untrusted_text);
        buf_append(out, (struct slice){ untrusted_text.ptr, good });
        if (good < untrusted_text.len)
            utf8_put(out, UTF8_REPLACEMENT);
        untrusted_text = slice_skip(untrusted_text, good + 1);
    }
}

char *utf8_repaired(struct arena *arena, struct slice untrusted_text)
{
    if (utf8_valid(untrusted_text))
        return arena_text(arena, untrusted_text);
    struct buf text = { 0 };
    utf8_repair(&text, untrusted_text);
    return arena_take(arena, &text);
}

struct slice utf8_prefix(struct slice text, size_t bytes)
{
    if (bytes >= text.len)
        return text;
    while (bytes > 0 && continues(text.ptr[bytes]))
        bytes--;
    return (struct slice){ text.ptr, bytes };
}

size_t utf8_count(struct slice text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.len; i++)
        count += !continues(text.ptr[i]);
    return count;
}

static wint_t next_in_upper_case(struct slice *rest)
{
    return towupper((wint_t)utf8_next(rest));
}

const char *utf8_find(struct slice text, struct slice part)
{
    for (; text.len > 0; utf8_next(&text)) {
        struct slice here = text, wanted = part;
        bool same = true;
        while (same && wanted.len > 0)
            same = here.len > 0 && next_in_upper_case(&here) == next_in_upper_case(&wanted);
        if (same)
            return text.ptr;
    }
    return NULL;
}
