/* Form fields, notes and stamps. Drawing a page adds to its text what these show, but a tick is
 * only a glyph or a path there, and some programs fill a field without saying how it looks. */
#include <math.h>
#include <string.h>

#include "agents/inside/reader/pdf_page.h"
#include "base/utf8.h"

enum { ANNOTATIONS_MAX = 5000, LETTERS_COMPARED = 3 };

static struct box box_of(const struct pdf_page *self, PopplerRectangle area)
{
    double scale = self->scale;
    return (struct box){ fmin(area.x1, area.x2) * scale,
                         self->page.height - fmax(area.y1, area.y2) * scale,
                         fmax(area.x1, area.x2) * scale,
                         self->page.height - fmin(area.y1, area.y2) * scale };
}

static void put_letters(struct buf *out, const char *text)
{
    for (struct slice rest = slice_of(text); rest.len > 0;) {
        int32_t point = utf8_next(&rest);
        if (point > 0 && g_unichar_isalnum((gunichar)point))
            utf8_put(out, point);
    }
}

/* Only the start is compared, since 1200 may be shown as $1,200.00. */
static bool is_shown(const struct page *page, struct box box, const char *value)
{
    struct buf shown = { 0 };
    struct buf wanted = { 0 };
    for (size_t i = 0; i < page->word_count; i++)
        if (page->words[i].text != NULL && box_holds_middle(box, page->words[i].box))
            put_letters(&shown, page->words[i].text);
    put_letters(&wanted, value);
    buf_truncate(&wanted, utf8_prefix(buf_slice(&wanted), LETTERS_COMPARED).len);
    bool found = strstr(buf_text(&shown), buf_text(&wanted)) != NULL;
    buf_free(&shown);
    buf_free(&wanted);
    return found;
}

/* Where a viewer would write this many letters in the field. */
static struct box first_line_of(const struct page *page, struct box field, int turns,
                                size_t letters)
{
    struct box box = box_upright(field, turns, page);
    double height = fmin(box_height(box), 1.3 * PDF_LETTER);
    box.top += fmin((box_height(box) - height) / 2, height / 2);
    box.bottom = box.top + height;
    box.right = fmin(box.right, box.left + (double)letters * height / 2);
    struct page upright = { .width = turns % 2 == 0 ? page->width : page->height,
                            .height = turns % 2 == 0 ? page->height : page->width };
    return box_upright(box, (4 - turns) % 4, &upright);
}

/* Frees `value`. A draft gets only what is drawn. */
static void add_value(struct pdf_page *self, struct box box, char *value)
{
    struct page *page = &self->page;
    if (value != NULL && !self->pdf->visible && !is_shown(page, box, value)) {
        struct buf text = { 0 };
        lines_flow(&text, slice_trim(slice_of(utf8_repaired(&page->arena, slice_of(value)))));
        struct word word = { .turns = page_turns(page) };
        word.box = first_line_of(page, box, word.turns, text.len);
        word.text = arena_take(&page->arena, &text);
        page_add(page, word);
    }
    g_free(value);
}

static char *choice_of(PopplerFormField *field)
{
    GString *chosen = g_string_new("");
    for (int i = 0; i < poppler_form_field_choice_get_n_items(field); i++) {
        if (!poppler_form_field_choice_is_item_selected(field, i))
            continue;
        char *item = poppler_form_field_choice_get_item(field, i);
        g_string_append_printf(chosen, "%s%s", chosen->len > 0 ? ", " : "", item ? item : "");
        g_free(item);
    }
    if (chosen->len > 0)
        return g_string_free(chosen, false);
    g_string_free(chosen, true);
    return poppler_form_field_choice_get_text(field);
}

static void take_field(struct pdf_page *self, PopplerFormField *field, struct box box)
{
    PopplerFormFieldType type = poppler_form_field_get_field_type(field);
    if (type == POPPLER_FORM_FIELD_BUTTON) {
        if (poppler_form_field_button_get_button_type(field) == POPPLER_FORM_BUTTON_PUSH)
            return;
        bool unseen =
            fmin(box_width(box), box_height(box)) < PDF_LETTER / 2.0 ||
            !box_holds_middle((struct box){ 0, 0, self->page.width, self->page.height }, box);
        if (!unseen)
            page_add_tick(&self->page, box, poppler_form_field_button_get_state(field));
    } else if (type == POPPLER_FORM_FIELD_TEXT && !poppler_form_field_text_is_password(field)) {
        add_value(self, box, poppler_form_field_text_get_text(field));
    } else if (type == POPPLER_FORM_FIELD_CHOICE) {
        char *choice = choice_of(field);
        bool is_list = poppler_form_field_choice_get_choice_type(field) == POPPLER_FORM_CHOICE_LIST;
        if (is_list && choice != NULL && !self->pdf->visible) /* it shows the others too */
            lines_note(&self->after, "Chosen from the list", slice_of(choice));
        add_value(self, box, choice);
    }
}

/* A field does not say whether it is hidden, or where it is on a turned page. Its annotation does,
 * and the two are matched by their place on the unturned page. */
static PopplerFormField *field_of(PopplerAnnot *annotation, const GList *fields)
{
    PopplerRectangle own;
    poppler_annot_get_rectangle(annotation, &own);
    for (; fields != NULL; fields = fields->next) {
        const PopplerFormFieldMapping *field = fields->data;
        double distance = fabs(field->area.x1 - own.x1) + fabs(field->area.y1 - own.y1) +
                          fabs(field->area.x2 - own.x2) + fabs(field->area.y2 - own.y2);
        if (distance < 0.01)
            return field->field;
    }
    return NULL;
}

static void take_note(struct pdf_page *self, PopplerAnnot *annotation, struct box box)
{
    char *contents = poppler_annot_get_contents(annotation);
    PopplerAnnotType type = poppler_annot_get_annot_type(annotation);
    if (type == POPPLER_ANNOT_FREE_TEXT) {
        add_value(self, box, contents);
        return;
    }
    if (type == POPPLER_ANNOT_FILE_ATTACHMENT)
        lines_note(&self->after, "Not read", slice_of("a file that is attached to this page"));
    if (contents != NULL)
        lines_note(&self->after, "Comment", slice_of(contents));
    g_free(contents);
}

void pdf_take_annotations(struct pdf_page *self)
{
    GList *annotations = poppler_page_get_annot_mapping(self->source);
    GList *fields = poppler_page_get_form_field_mapping(self->source);
    size_t count = 0;
    for (const GList *at = annotations; at != NULL && count < ANNOTATIONS_MAX; at = at->next) {
        const PopplerAnnotMapping *one = at->data;
        PopplerAnnotType type = poppler_annot_get_annot_type(one->annot);
        PopplerAnnotFlag flags = poppler_annot_get_flags(one->annot);
        if (flags & (POPPLER_ANNOT_FLAG_HIDDEN | POPPLER_ANNOT_FLAG_NO_VIEW))
            continue;
        if (type == POPPLER_ANNOT_LINK || type == POPPLER_ANNOT_POPUP)
            continue;
        count++;
        PopplerFormField *field =
            type == POPPLER_ANNOT_WIDGET ? field_of(one->annot, fields) : NULL;
        if (field != NULL)
            take_field(self, field, box_of(self, one->area));
        else if (type != POPPLER_ANNOT_WIDGET && !self->pdf->visible)
            take_note(self, one->annot, box_of(self, one->area));
    }
    if (count == ANNOTATIONS_MAX)
        lines_note(&self->after, "Not read", slice_of("this page's fields and notes past 5,000"));
    poppler_page_free_form_field_mapping(fields);
    poppler_page_free_annot_mapping(annotations);
}
