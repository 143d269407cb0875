#include "agents/inside/reader/html_marks.h"

#include <string.h>

#include "agents/inside/reader/clauses.h"
#include "agents/inside/reader/html_invisible.h"
#include "agents/inside/reader/html_nodes.h"
#include "agents/inside/reader/lines.h"
#include "agents/inside/reader/pasted.h"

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

const struct symbol_font *html_font(const GumboNode *element, const struct symbol_font *outer)
{
    char *families = html_own_style(element, "font-family");
    if (families == NULL && has_attribute(element, "face"))
        families = g_strdup(html_attribute(element, "face"));
    if (families == NULL)
        return outer;
    families[strcspn(families, ",")] = '\0'; /* the others are for want of the first */
    g_strdelimit(families, "'\"", ' ');
    const struct symbol_font *font = symbol_font_named(g_strstrip(families));
    g_free(families);
    return font;
}

static const char *numerals_of(const GumboNode *list)
{
    static const struct {
        const char *type, *styles, *numerals;
    } kinds[] = {
        { "a", "lower-alpha lower-latin", "lowerLetter" },
        { "A", "upper-alpha upper-latin", "upperLetter" },
        { "i", "lower-roman", "lowerRoman" },
        { "I", "upper-roman", "upperRoman" },
    };
    char *style = html_own_style(list, "list-style-type list-style");
    const char *numerals = "decimal";
    for (size_t i = 0; i < COUNT(kinds); i++) {
        bool chosen = strcmp(html_attribute(list, "type"), kinds[i].type) == 0;
        if (style != NULL)
            chosen = word_in(slice_of(style), kinds[i].styles);
        if (chosen)
            numerals = kinds[i].numerals;
    }
    g_free(style);
    return numerals;
}

static long number_in(const GumboNode *element, const char *attribute, long otherwise)
{
    const char *text = html_attribute(element, attribute);
    char *end;
    long number = strtol(text, &end, 10);
    if (end == text)
        return otherwise;
    return CLAMP(number, G_MININT32, G_MAXINT32);
}

struct html_list html_list_begin(const GumboNode *list, long items)
{
    bool reversed = has_attribute(list, "reversed");
    return (struct html_list){
        .numerals = numerals_of(list),
        .next = number_in(list, "start", reversed ? items : 1),
        .step = reversed ? -1 : 1,
    };
}

void html_list_label(struct html_list *list, const GumboNode *item, struct buf *label)
{
    long number = number_in(item, "value", list->next);
    list->next = number + list->step;
    clause_number(label, list->numerals, number);
    buf_puts(label, ". ");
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
