#include "agents/inside/reader/controls.h"

#include <string.h>

#include "agents/inside/reader/compound.h"
#include "agents/inside/reader/embedded.h"
#include "agents/inside/reader/pen.h"

enum { CLASS_ID_SIZE = 16, HEADER_SIZE = 12, MASK_AT = 4, SIZE_SIZE = 8 };
/* Bits of the mask that says which properties are stored. */
enum { HAS_SIZE = 8, HAS_PASSWORD = 9, HAS_VALUE = 22, HAS_CAPTION = 23 };
#define ONE_BYTE_LETTERS 0x80000000u

/* The bytes that each property takes, by its bit. Each is aligned to its own size. */
static const uint8_t property_sizes[] = { 4, 4, 4, 4, 1, 1, 1, 1, 0, 2, 4, 2, 2, 2, 2, 2, 1,
                                          1, 1, 0, 1, 1, 4, 4, 4, 4, 4, 2, 2, 2, 0, 0, 4 };

struct control {
    bool is_box, is_field, secret;
    struct buf value, caption;
};

static void visit_control(const xmlNode *node, void *context)
{
    struct control *control = context;
    if (xml_is(node, "ocx")) {
        const char *id = xml_attribute(node, "classid");
        struct slice start = { id, strcspn(id, "-") };
        control->is_box = word_in(start, "{8BD21D40 {8BD21D50 {8BD21D60");
        control->is_field = word_in(start, "{8BD21D10 {8BD21D20 {8BD21D30");
    }
    const char *name = xml_attribute(node, "name");
    if (strcmp(name, "Value") == 0)
        buf_puts(&control->value, xml_attribute(node, "value"));
    else if (strcmp(name, "Caption") == 0)
        buf_puts(&control->caption, xml_attribute(node, "value"));
    else if (strcmp(name, "PasswordChar") == 0)
        control->secret = true;
}

/* Little-endian. 0 past the end. */
static uint32_t number_at(struct slice bytes, size_t at, size_t size)
{
    uint32_t number = 0;
    for (size_t i = 0; i < size && at + size <= bytes.len; i++)
        number |= (uint32_t)(uint8_t)bytes.ptr[at + i] << (8 * i);
    return number;
}

static size_t aligned(size_t at, size_t size)
{
    return (at + size - 1) / size * size;
}

static bool take_text(struct slice bytes, size_t *at, uint32_t count, struct buf *out)
{
    size_t len = count & ~ONE_BYTE_LETTERS;
    if (bytes.len == 0 || *at + len > bytes.len)
        return false;
    const char *charset = (count & ONE_BYTE_LETTERS) != 0 ? "ISO-8859-1" : "UTF-16LE";
    char *text = g_convert(bytes.ptr + *at, (gssize)len, "UTF-8", charset, NULL, NULL, NULL);
    if (text == NULL)
        return false;
    buf_puts(out, text);
    g_free(text);
    *at = aligned(*at + len, 4);
    return true;
}

static bool read_properties(struct slice bytes, struct control *control)
{
    uint64_t mask = number_at(bytes, MASK_AT, 4) | (uint64_t)number_at(bytes, MASK_AT + 4, 4) << 32;
    uint32_t properties[COUNT(property_sizes)] = { 0 };
    size_t at = HEADER_SIZE;
    for (size_t bit = 0; bit < COUNT(property_sizes); bit++) {
        size_t size = property_sizes[bit];
        if ((mask >> bit & 1) == 0 || size == 0)
            continue;
        at = aligned(at, size);
        properties[bit] = number_at(bytes, at, size);
        at += size;
    }
    at = aligned(at, 4);
    if ((mask >> HAS_SIZE & 1) != 0)
        at += SIZE_SIZE;
    control->secret = properties[HAS_PASSWORD] != 0;
    if (!take_text(bytes, &at, properties[HAS_VALUE], &control->value))
        return false;
    return take_text(bytes, &at, properties[HAS_CAPTION], &control->caption);
}

/* The properties are in the XML, or else in a binary part beside it. */
static bool read_control(struct package *package, const char *path, struct control *control)
{
    struct slice xml = package_part(package, path);
    if (xml.ptr == NULL)
        return false;
    xml_walk(package, xml, "", visit_control, control);
    if (!control->is_box && !control->is_field)
        return false;
    struct relations relations = relations_of(package, path);
    const char *binary = relations_first(&relations, "activeXControlBinary");
    relations_free(&relations);
    if (binary == NULL)
        return true;
    struct buf part = { 0 };
    struct buf stream = { 0 };
    package_load(package, binary, &part);
    if (slice_starts(buf_slice(&part), COMPOUND_SIGNATURE))
        compound_stream(buf_slice(&part), "contents", &stream);
    else if (part.len > CLASS_ID_SIZE)
        buf_append(&stream, slice_skip(buf_slice(&part), CLASS_ID_SIZE));
    bool ok = read_properties(buf_slice(&stream), control);
    buf_free(&part);
    buf_free(&stream);
    return ok;
}

void control_write(struct package *package, const char *path, struct buf *out)
{
    struct control control = { 0 };
    if (!read_control(package, path, &control) || control.secret) {
        embedded_unread(out, "a form's control");
    } else if (control.is_box) {
        pen_box(&(struct pen){ 0 }, out, strcmp(buf_text(&control.value), "1") == 0);
        lines_flow(out, buf_slice(&control.caption));
    } else {
        lines_flow(out, buf_slice(&control.value));
    }
    lines_flow(out, slice_of(" "));
    buf_free(&control.value);
    buf_free(&control.caption);
}
