#include "agents/inside/reader/odf_forms.h"

#include <string.h>

#include "agents/inside/reader/odf_styles.h"
#include "agents/inside/reader/pen.h"

/* A control has a state to start with, and a current one if that was saved. */
static const char *current(const xmlNode *node, const char *now, const char *at_first)
{
    if (xml_attribute(node, now)[0] != '\0')
        return xml_attribute(node, now);
    return xml_attribute(node, at_first);
}

static void put_chosen(struct buf *out, const xmlNode *list)
{
    const char *flag = "selected";
    for (const xmlNode *option = list->children; option != NULL; option = option->next)
        if (xml_is(option, "option") && xml_flag(option, "current-selected"))
            flag = "current-selected";
    for (const xmlNode *option = list->children; option != NULL; option = option->next) {
        if (!xml_is(option, "option") || !xml_flag(option, flag))
            continue;
        if (out->len > 0)
            buf_puts(out, ", ");
        buf_puts(out, xml_attribute(option, "label"));
    }
}

static void put_control(struct buf *out, const xmlNode *node)
{
    if (xml_is(node, "checkbox")) {
        bool ticked = strcmp(current(node, "current-state", "state"), "checked") == 0;
        pen_box(&(struct pen){ 0 }, out, ticked);
    } else if (xml_is(node, "radio")) {
        bool chosen = strcmp(current(node, "current-selected", "selected"), "true") == 0;
        pen_box(&(struct pen){ 0 }, out, chosen);
    } else if (xml_is(node, "listbox")) {
        put_chosen(out, node);
    } else if (xml_is(node, "text textarea formatted-text number date time combobox")) {
        buf_puts(out, current(node, "current-value", "value"));
    } else if (!xml_is(node, "button fixed-text frame")) {
        buf_puts(out, "[Not read: a form's control]");
    }
    buf_puts(out, xml_attribute(node, "label"));
}

static bool is_turned_off(const xmlNode *control)
{
    const xmlNode *property = xml_child(xml_child(control, "properties"), "property");
    for (; property != NULL; property = property->next)
        if (xml_is(property, "property") && odf_has(property, "property-name", "EnableVisible"))
            return !xml_flag(property, "boolean-value");
    return false;
}

void odf_forms_add(struct package *package, const xmlNode *node, GHashTable *controls)
{
    for (const xmlNode *child = node->children; child != NULL; child = child->next) {
        if (xml_is(child, "form"))
            odf_forms_add(package, child, controls);
        if (child->type != XML_ELEMENT_NODE || xml_attribute(child, "id")[0] == '\0')
            continue;
        if (package->visible && is_turned_off(child))
            continue;
        struct buf shown = { 0 };
        put_control(&shown, child);
        g_hash_table_insert(controls, arena_strdup(&package->arena, xml_attribute(child, "id")),
                            arena_take(&package->arena, &shown));
    }
}

/* The value of the nth parameter with this name, or "". */
static const char *parameter(const xmlNode *field, const char *name, long nth)
{
    for (const xmlNode *each = field->children; each != NULL; each = each->next) {
        if (!xml_is(each, "param") || !odf_has(each, "name", name))
            continue;
        if (nth == 0)
            return xml_attribute(each, "value");
        nth--;
    }
    return "";
}

void odf_fieldmark_write(const xmlNode *node, struct buf *out)
{
    const char *type = xml_attribute(node, "type");
    if (g_str_has_suffix(type, "FORMCHECKBOX")) {
        bool ticked = strcmp(parameter(node, "Checkbox_Checked", 0), "true") == 0;
        pen_box(&(struct pen){ 0 }, out, ticked);
    } else if (g_str_has_suffix(type, "FORMDROPDOWN")) {
        long chosen = strtol(parameter(node, "Dropdown_Selected", 0), NULL, 10);
        buf_puts(out, parameter(node, "Dropdown_ListEntry", MAX(chosen, 0)));
    }
}
