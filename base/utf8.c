/* Strict UTF-8, as RFC 3629 has it: no overlong form, no surrogate, and nothing past U+10FFFF. */
#include "base/utf8.h"

#include <wctype.h>

enum { CODE_POINT_MAX = 0x10FFFF, SURROGATE_FIRST = 0xD800, SURROGATE_LAST = 0xDFFF };

/* Whether this byte is a later one of its character. Each such byte carries six bits. */
static bool continues(char byte)
{
    return ((uint8_t)byte & 0xC0) == 0x80;
}

/* The length of a character that starts with this byte, which is not ASCII. 0 if none does. */
static size_t length_from_lead(uint8_t lead)
{
    if (lead < 0xC0 || lead > 0xF4)
        return 0;
    if (lead < 0xE0)
        return 2;
    if (lead < 0xF0)
        return 3;
    return 4;
}

static size_t length_of(int32_t code_point)
{
    if (code_point < 0x80)
        return 1;
    if (code_point < 0x800)
        return 2;
    if (code_point < 0x10000)
        return 3;
    return 4;
}

int32_t utf8_next(struct slice *rest)
{
    struct slice text = *rest;
    uint8_t lead = (uint8_t)text.ptr[0];
    *rest = (struct slice){ text.ptr + 1, text.len - 1 };
    if (lead < 0x80)
        return lead;

    size_t len = length_from_lead(lead);
    if (len == 0 || len > text.len)
        return -1;
    int32_t value = lead & (0x7F >> len);
    for (size_t i = 1; i < len; i++) {
        if (!continues(text.ptr[i]))
            return -1;
        value = value << 6 | (text.ptr[i] & 0x3F);
    }
    if (length_of(value) != len)
        return -1; /* an overlong form */
    if (value > CODE_POINT_MAX)
        return -1;
    if (value >= SURROGATE_FIRST && value <= SURROGATE_LAST)
        return -1;
    *rest = (struct slice){ text.ptr + len, text.len - len };
    return value;
}

void utf8_put(struct buf *out, int32_t code_point)
{
    static const int lead_bits[] = { 0x00, 0xC0, 0xE0, 0xF0 };
    size_t more = length_of(code_point) - 1;
    buf_putc(out, (char)(lead_bits[more] | code_point >> (6 * more)));
    while (more > 0) {
        more--;
        int32_t six_bits = (code_point >> (6 * more)) & 0x3F;
        buf_putc(out, (char)(0x80 | six_bits));
    }
}

static size_t valid_length(struct slice text)
{
    size_t len = 0;
    while (len < text.len) {
        if ((int8_t)text.ptr[len] > 0) { /* ASCII, and not NUL */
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
        if (!continues(text.ptr[i]))
            count++;
    return count;
}

static wint_t next_in_upper_case(struct slice *rest)
{
    return towupper((wint_t)utf8_next(rest));
}

static bool starts_in_any_case(struct slice text, struct slice part)
{
    while (part.len > 0) {
        if (text.len == 0)
            return false;
        wint_t found = next_in_upper_case(&text);
        wint_t wanted = next_in_upper_case(&part);
        if (found != wanted)
            return false;
    }
    return true;
}

const char *utf8_find(struct slice text, struct slice part)
{
    while (text.len > 0) {
        if (starts_in_any_case(text, part))
            return text.ptr;
        utf8_next(&text);
    }
    return NULL;
}
