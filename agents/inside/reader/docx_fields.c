#include "agents/inside/reader/docx_fields.h"

#include <string.h>

#include "base/utf8.h"

static void draw_form_field(const xmlNode *data, struct buf *out)
{
    const xmlNode *box = xml_child(data, "checkBox");
    if (box != NULL) {
        bool ticked = word_is_on(box, "default");
        if (xml_child(box, "checked") != NULL)
            ticked = word_is_on(box, "checked");
        pen_box(&(struct pen){ 0 }, out, ticked);
    }
    const xmlNode *list = xml_child(data, "ddList");
    long chosen = xml_number(xml_child(list, "default"), "val", 0);
    chosen = xml_number(xml_child(list, "result"), "val", chosen);
    for (const xmlNode *entry = xml_child(list, "listEntry"); entry != NULL; entry = entry->next) {
        if (!xml_is(entry, "listEntry"))
            continue;
        if (chosen == 0)
            buf_puts(out, xml_attribute(entry, "val"));
        chosen--;
    }
}

static struct slice take_word(struct slice *rest)
{
    struct slice word = { "", 0 };
    *rest = slice_trim(*rest);
    slice_split(rest, ' ', &word);
    return word;
}

/* From: 109 \f "Symbol" \s 12 */
static void draw_symbol(struct slice arguments, struct buf *out)
{
    char *text = g_strndup(arguments.ptr, arguments.len);
    long point = strtol(text, NULL, 0);
    char *font = strstr(text, "\\f");
    const struct symbol_font *drawn_by = NULL;
    if (font != NULL) {
        font += strlen("\\f");
        font += strspn(font, " \"");
        font[strcspn(font, "\"\\")] = '\0';
        drawn_by = symbol_font_named(g_strstrip(font));
    }
    struct buf character = { 0 };
    if (point >= ' ' && point <= 0xFFFF)
        utf8_put(&character, (int32_t)point);
    symbols_put(out, drawn_by, buf_slice(&character));
    buf_free(&character);
    g_free(text);
}

void fields_draw(const char *instruction, struct buf *out)
{
    struct slice rest = slice_of(instruction);
    struct slice name = take_word(&rest);
    if (word_in(name, "SYMBOL") && rest.len > 0) {
        draw_symbol(rest, out);
    } else if (word_in(name, "MACROBUTTON GOTOBUTTON")) {
        take_word(&rest); /* what a click would do */
        symbols_put(out, NULL, rest);
    } else if (word_in(name, "AUTONUM AUTONUMLGL AUTONUMOUT LISTNUM")) {
        buf_puts(out, "[Not read: an automatic number] ");
    } else if (word_in(name, "EQ")) {
        buf_puts(out, "[Not read: a formula] ");
    }
}

void fields_follow(struct fields *fields, const xmlNode *node, struct buf *out)
{
    const char *type = xml_attribute(node, "fldCharType");
    bool instructing_here = fields->open > 0 && fields->instructing == fields->open;
    if (xml_is(node, "instrText")) {
        if (instructing_here)
            buf_puts(&fields->instruction, xml_text(node));
    } else if (strcmp(type, "begin") == 0) {
        fields->open++;
        if (fields->instructing > 0)
            return;
        fields->instructing = fields->open;
        buf_truncate(&fields->instruction, 0);
        draw_form_field(xml_child(node, "ffData"), out);
    } else if (strcmp(type, "separate") == 0) {
        if (instructing_here)
            fields->instructing = 0;
    } else if (fields->open > 0) {
        if (instructing_here) {
            fields->instructing = 0;
            fields_draw(buf_text(&fields->instruction), out);
        }
        fields->open--;
    }
}
