/* Form fields, notes and stamps. Drawing a page adds to its text what these show, but a tick is
 * only a glyph or a path there, and some programs fill a field without saying how it looks. */
#include <math.h>
#include <string.h>

#include "agents/inside/reader/pdf_page.h"
#include "base/utf8.h"

enum {
    ANNOTATIONS_MAX = 5000, /* on one page, since each is compared with every field and word */
    BYTES_COMPARED = 3,     /* only a value's start, since 1200 may be shown as $1,200.00 */
};

/* In heights of ordinary print. */
static const double LINE_HEIGHT = 1.3;   /* of a line in a field */
static const double TICK_SIDE_MIN = 0.5; /* nobody would see a smaller tick box */
/* In points: a field and its annotation have the same corners, but for rounding. */
static const double SAME_PLACE = 0.01;

/* A PDF measures in points, up from the page's foot. A box is in pixels, down from its top. */
static struct box box_of(const struct pdf_page *self, PopplerRectangle area)
{
    return (struct box){
        .left = fmin(area.x1, area.x2) * self->scale,
        .top = self->page.height - fmax(area.y1, area.y2) * self->scale,
        .right = fmax(area.x1, area.x2) * self->scale,
        .bottom = self->page.height - fmin(area.y1, area.y2) * self->scale,
    };
}

/* Leaves out spaces and signs, which a field's format may add or change. */
static void put_letters(struct buf *out, const char *text)
{
    for (struct slice rest = slice_of(text); rest.len > 0;) {
        int32_t point = utf8_next(&rest);
        if (point > 0 && g_unichar_isalnum((gunichar)point))
            utf8_put(out, point);
    }
}

/* Whether the page has the value among its words already, within the box. */
static bool is_shown(const struct page *page, struct box box, const char *value)
{
    struct buf shown = { 0 };
    struct buf wanted = { 0 };
    for (size_t i = 0; i < page->word_count; i++)
        if (page->words[i].text != NULL && box_holds_middle(box, page->words[i].box))
            put_letters(&shown, page->words[i].text);
    put_letters(&wanted, value);
    struct slice start = utf8_prefix(buf_slice(&wanted), BYTES_COMPARED);
    buf_truncate(&wanted, start.len);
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
    double height = fmin(box_height(box), LINE_HEIGHT * PDF_LETTER);
    /* The line is in the middle of a low field, and half a line from the top of a high one. */
    double room_above = (box_height(box) - height) / 2;
    box.top += fmin(room_above, height / 2);
    box.bottom = box.top + height;
    double letter_width = height / 2;
    box.right = fmin(box.right, box.left + (double)letters * letter_width);

    struct page upright = { .width = page->width, .height = page->height };
    bool sideways = turns % 2 != 0;
    if (sideways)
        upright = (struct page){ .width = page->height, .height = page->width };
    int turns_back = (TURNS - turns) % TURNS;
    return box_upright(box, turns_back, &upright);
}

/* Adds a value that drawing the page did not show. `value` may be NULL. */
static void add_value(struct pdf_page *self, struct box box, const char *value)
{
    struct page *page = &self->page;
    if (self->pdf->visible)
        return; /* a draft gets only what is drawn */
    if (value == NULL || is_shown(page, box, value))
        return;
    const char *repaired = utf8_repaired(&page->arena, slice_of(value));
    struct buf text = { 0 };
    lines_flow(&text, slice_trim(slice_of(repaired)));
    struct word word = { .turns = page_turns(page) };
    word.box = first_line_of(page, box, word.turns, text.len);
    word.text = arena_take(&page->arena, &text);
    page_add(page, word);
}

/* The chosen items, or else what was typed, or NULL. The caller frees it with g_free(). */
static char *choice_of(PopplerFormField *field)
{
    GString *chosen = g_string_new("");
    for (int i = 0; i < poppler_form_field_choice_get_n_items(field); i++) {
        if (!poppler_form_field_choice_is_item_selected(field, i))
            continue;
        if (chosen->len > 0)
            g_string_append(chosen, ", ");
        char *item = poppler_form_field_choice_get_item(field, i);
        if (item != NULL)
            g_string_append(chosen, item);
        g_free(item);
    }
    if (chosen->len > 0)
        return g_string_free(chosen, false);
    g_string_free(chosen, true);
    return poppler_form_field_choice_get_text(field);
}

static void take_button(struct pdf_page *self, PopplerFormField *field, struct box box)
{
    if (poppler_form_field_button_get_button_type(field) == POPPLER_FORM_BUTTON_PUSH)
        return; /* such as "Print", which holds no answer */
    if (fmin(box_width(box), box_height(box)) < TICK_SIDE_MIN * PDF_LETTER)
        return;
    struct box whole_page = { 0, 0, self->page.width, self->page.height };
    if (!box_holds_middle(whole_page, box))
        return;
    bool ticked = poppler_form_field_button_get_state(field);
    page_add_tick(&self->page, box, ticked);
}

static void take_typed_text(struct pdf_page *self, PopplerFormField *field, struct box box)
{
    if (poppler_form_field_text_is_password(field))
        return;
    char *text = poppler_form_field_text_get_text(field);
    add_value(self, box, text);
    g_free(text);
}

static void take_choice(struct pdf_page *self, PopplerFormField *field, struct box box)
{
    char *choice = choice_of(field);
    /* A list shows all of its items, so the page's text does not tell which one was chosen. */
    bool is_list = poppler_form_field_choice_get_choice_type(field) == POPPLER_FORM_CHOICE_LIST;
    if (is_list && choice != NULL && !self->pdf->visible)
        lines_note(&self->after, "Chosen from the list", slice_of(choice));
    add_value(self, box, choice);
    g_free(choice);
}

static void take_field(struct pdf_page *self, PopplerFormField *field, struct box box)
{
    PopplerFormFieldType type = poppler_form_field_get_field_type(field);
    if (type == POPPLER_FORM_FIELD_BUTTON)
        take_button(self, field, box);
    else if (type == POPPLER_FORM_FIELD_TEXT)
        take_typed_text(self, field, box);
    else if (type == POPPLER_FORM_FIELD_CHOICE)
        take_choice(self, field, box);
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
        if (distance < SAME_PLACE)
            return field->field;
    }
    return NULL;
}

static void take_note(struct pdf_page *self, PopplerAnnot *annotation, struct box box)
{
    char *contents = poppler_annot_get_contents(annotation);
    PopplerAnnotType type = poppler_annot_get_annot_type(annotation);
    if (type == POPPLER_ANNOT_FILE_ATTACHMENT)
        lines_note(&self->after, "Not read", slice_of("a file that is attached to this page"));
    if (type == POPPLER_ANNOT_FREE_TEXT)
        add_value(self, box, contents); /* it is written on the page itself */
    else if (contents != NULL)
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
        struct box box = box_of(self, one->area);
        if (type == POPPLER_ANNOT_WIDGET) {
            PopplerFormField *field = field_of(one->annot, fields);
            if (field != NULL)
                take_field(self, field, box);
        } else if (!self->pdf->visible) {
            take_note(self, one->annot, box);
        }
    }
    if (count == ANNOTATIONS_MAX)
        lines_note(&self->after, "Not read", slice_of("this page's fields and notes past 5,000"));
    poppler_page_free_form_field_mapping(fields);
    poppler_page_free_annot_mapping(annotations);
}
