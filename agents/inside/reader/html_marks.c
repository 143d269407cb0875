#include "agents/inside/reader/html_marks.h"

#include <string.h>

#include "agents/inside/reader/html_invisible.h"
#include "agents/inside/reader/lines.h"
#include "agents/inside/reader/pasted.h"

static bool has_attribute(const GumboNode *element, const char *name)
{
    return gumbo_get_attribute(&element->v.element.attributes, name) != NULL;
}

static void write_box(struct buf *out, bool ticked)
{
    lines_flow(out, slice_of(ticked ? " [x] " : " [ ] "));
}

static void write_input(struct buf *out, const GumboNode *input)
{
    struct slice type = slice_of(html_attribute(input, "type"));
    struct slice value = slice_trim(slice_of(html_attribute(input, "value")));
    if (word_in(type, "checkbox radio")) {
        write_box(out, has_attribute(input, "checked"));
        return;
    }
    bool shows_value = !word_in(type, "hidden password file image submit reset button range color");
    if (shows_value && value.len > 0) {
        lines_flow(out, slice_of(" "));
        lines_flow(out, value);
        lines_flow(out, slice_of(" "));
    }
}

void html_write_control(struct buf *out, const GumboNode *element)
{
    GumboTag tag = element->v.element.tag;
    struct slice drawn = slice_of(html_attribute(element, "aria-checked"));
    if (tag == GUMBO_TAG_INPUT)
        write_input(out, element);
    else if (tag == GUMBO_TAG_OPTION && has_attribute(element, "selected"))
        write_box(out, true);
    else if (word_in(drawn, "true false"))
        write_box(out, word_in(drawn, "true"));
}

void html_write_picture(struct buf *out, const char *address)
{
    if (!starts_in_any_case(slice_of(address), "data:image/"))
        return;
    const char *encoded = strstr(address, ";base64,");
    if (encoded == NULL)
        return;
    gsize len = 0;
    guchar *bytes = g_base64_decode(encoded + strlen(";base64,"), &len);
    pasted_write(out, (struct slice){ (const char *)bytes, len });
    g_free(bytes);
}
