#include "agents/inside/reader/pdf_letters.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"

#define FAR 1e6 /* in points, beyond any page */

static void reverse(gunichar *points, size_t from, size_t until)
{
    for (; from + 1 < until; from++, until--) {
        gunichar first = points[from];
        points[from] = points[until - 1];
        points[until - 1] = first;
    }
}

/* Poppler reorders Hebrew and Arabic, and puts marks around what it moved, but it leaves the boxes
 * from left to right. This undoes that, or letters would get each other's boxes. */
static size_t put_as_they_lie(gunichar *points, size_t count)
{
    enum { OPENS_RIGHTWARD = 0x202A, OPENS_LEFTWARD = 0x202B, CLOSES = 0x202C, LEVELS = 2 };
    size_t starts[LEVELS];
    size_t level = 0;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        bool opens = points[i] == OPENS_RIGHTWARD || points[i] == OPENS_LEFTWARD;
        if (opens && level < LEVELS) {
            starts[level] = kept;
            level++;
        } else if (points[i] == CLOSES && level > 0) {
            level--;
            reverse(points, starts[level], kept);
        } else {
            points[kept] = points[i];
            kept++;
        }
    }
    return kept;
}

static gunichar *points_of(const char *text, size_t box_count, size_t *count)
{
    struct slice rest = slice_of(text != NULL ? text : "");
    gunichar *points = xcalloc(rest.len + 1, sizeof *points);
    for (*count = 0; rest.len > 0; (*count)++) {
        int32_t point = utf8_next(&rest);
        points[*count] = point < 0 ? UTF8_REPLACEMENT : (gunichar)point;
    }
    if (*count > box_count)
        *count = put_as_they_lie(points, *count);
    return points;
}

static size_t bytes_within(PopplerPage *page, PopplerRectangle area)
{
    char *text = poppler_page_get_text_for_area(page, &area);
    size_t len = text != NULL ? strlen(text) : 0;
    g_free(text);
    return len;
}

/* In a script that runs leftwards, a drag must end at the left of the line that poppler has last,
 * which may be anywhere on the page. A click beyond the bottom right corner finds that line. */
static PopplerRectangle leftward_drag(PopplerPage *page)
{
    PopplerRectangle click = { FAR, FAR, FAR, FAR };
    cairo_region_t *line =
        poppler_page_get_selected_region(page, 1, POPPLER_SELECTION_LINE, &click);
    cairo_rectangle_int_t last;
    cairo_region_get_extents(line, &last);
    cairo_region_destroy(line);
    return (PopplerRectangle){ FAR, -FAR, last.x - 1, last.y + last.height / 2.0 };
}

/* Poppler selects as a mouse would. Where a page starts and ends depends on its script. */
static PopplerRectangle whole_page(PopplerPage *page)
{
    const PopplerRectangle drags[] = {
        { -FAR, -FAR, FAR, FAR },
        { FAR, -FAR, FAR, FAR },
        leftward_drag(page),
    };
    size_t best = 0;
    size_t most = 0;
    for (size_t i = 0; i < COUNT(drags); i++) {
        size_t bytes = bytes_within(page, drags[i]);
        if (bytes > most) {
            best = i;
            most = bytes;
        }
    }
    return drags[best];
}

struct letter *pdf_letters_of(struct pdf_page *self, struct fonts *fonts, size_t *count)
{
    struct arena *arena = &self->page.arena;
    PopplerRectangle all = whole_page(self->source);
    char *text = poppler_page_get_text_for_area(self->source, &all);
    GList *looks = poppler_page_get_text_attributes_for_area(self->source, &all);
    PopplerRectangle *boxes = NULL;
    guint box_count = 0;
    poppler_page_get_text_layout_for_area(self->source, &all, &boxes, &box_count);
    struct letter *letters = xcalloc(box_count + 1, sizeof *letters);
    size_t point_count;
    gunichar *points = points_of(text, box_count, &point_count);
    /* A letter that stands for NUL cuts the text short. Such a page is read by its looks. */
    self->surely_garbled = point_count + 1 < box_count || point_count > box_count + 1;
    struct font *font = font_named(fonts, "", arena);
    const GList *look = looks;
    for (size_t i = 0; i < box_count; i++) {
        for (; look != NULL; look = look->next) {
            const PopplerTextAttributes *next = look->data;
            if ((size_t)next->start_index > i)
                break;
            const char *name = next->font_name != NULL ? next->font_name : "";
            font = font_named(fonts, name, arena);
        }
        PopplerRectangle at = boxes[i];
        struct box box = { fmin(at.x1, at.x2) * self->scale, fmin(at.y1, at.y2) * self->scale,
                           fmax(at.x1, at.x2) * self->scale, fmax(at.y1, at.y2) * self->scale };
        letters[i] = (struct letter){ UTF8_REPLACEMENT, box, font };
        if (i < point_count)
            letters[i].point = points[i];
    }
    poppler_page_free_text_attributes(looks);
    free(points);
    g_free(boxes);
    g_free(text);
    *count = box_count;
    return letters;
}
