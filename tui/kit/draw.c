#include "tui/kit/draw.h"

#include <curses.h>
#include <stdlib.h>

enum { NO_COLOUR = -1, SHORTEST_TITLE = 6 };

/* In the order of text.h. Only the eight basic colours, so that the terminal's theme holds. */
static const struct look {
    attr_t attributes;
    short colour;
} looks[] = {
    { A_NORMAL, NO_COLOUR },   { A_BOLD, NO_COLOUR },       { A_DIM, NO_COLOUR },
    { A_ITALIC, NO_COLOUR },   { A_NORMAL, COLOR_CYAN },    { A_BOLD | A_UNDERLINE, NO_COLOUR },
    { A_BOLD, COLOR_MAGENTA }, { A_BOLD, COLOR_GREEN },     { A_BOLD, COLOR_YELLOW },
    { A_BOLD, COLOR_RED },     { A_REVERSE, COLOR_YELLOW },
};

static bool coloured;
static int cursor_y, cursor_x; /* `cursor_y` is -1 while the cursor is hidden */

void draw_start(void)
{
    const char *refusal = getenv("NO_COLOR");
    if ((refusal != NULL && refusal[0] != '\0') || !has_colors())
        return;
    if (start_color() != OK || use_default_colors() != OK)
        return;
    coloured = true;
    for (size_t i = 0; i < COUNT(looks); i++)
        init_pair((short)(i + 1), looks[i].colour, NO_COLOUR);
}

struct area draw_begin(void)
{
    erase();
    cursor_y = -1;
    return (struct area){ 0, 0, LINES, COLS };
}

void draw_finish(void)
{
    curs_set(cursor_y >= 0);
    if (cursor_y >= 0)
        move(cursor_y, cursor_x);
    else
        move(0, 0);
    refresh();
}

void draw_cursor(int y, int x)
{
    cursor_y = y;
    cursor_x = x;
}

static void use_style(char style, attr_t added)
{
    int index = (unsigned char)style - (unsigned char)PLAIN[0];
    bool tinted = coloured && looks[index].colour != NO_COLOUR;
    attr_set(looks[index].attributes | added, (short)(tinted ? index + 1 : 0), NULL);
}

/* With `styled` false, it keeps to the style that is in use. */
static void put(int y, int x, int width, const char *text, bool styled)
{
    int end = smaller(x + width, COLS);
    for (struct slice rest = slice_of(text); rest.len > 0;) {
        struct glyph glyph = glyph_next(&rest);
        if (glyph.style != 0 && styled)
            use_style(glyph.style, A_NORMAL);
        if (x + glyph.width > end)
            break;
        if (glyph.width > 0)
            mvaddwstr(y, x, glyph.chars);
        x += glyph.width;
    }
}

static void fill(int y, int x, int width, const char *piece)
{
    for (int i = 0; i < width; i++)
        put(y, x + i, 1, piece, false);
}

static void put_ends(int y, int x, int width, const char *left, const char *right, bool styled)
{
    int at = width - text_width(slice_of(right));
    put(y, x, width, left, styled);
    if (styled)
        use_style(PLAIN[0], A_NORMAL);
    if (at > text_width(slice_of(left)))
        put(y, x + at, width - at, right, styled);
}

void draw_ends(int y, int x, int width, const char *left, const char *right)
{
    use_style(PLAIN[0], A_NORMAL);
    put_ends(y, x, width, left, right, true);
}

void draw_text(int y, int x, int width, const char *text)
{
    draw_ends(y, x, width, text, "");
}

void draw_bar(int y, const char *style, const char *left, const char *right)
{
    use_style(style[0], A_REVERSE);
    fill(y, 0, COLS, " ");
    put_ends(y, 1, COLS - 2, left, right, false);
}

static const char *set_in_line(const char *style, const char *words, struct arena *arena)
{
    if (words[0] == '\0')
        return "";
    return arena_printf(arena, "%s %s ", style, words);
}

/* The words on the right tell where the person is, or that there is more, so they are kept. */
static void draw_line(struct area line, const char *style, const char *left, const char *right)
{
    struct arena arena = { 0 };
    use_style(style[0], A_NORMAL);
    attroff(A_BOLD);
    fill(line.y, line.x, line.width, "─");
    int inside = line.width - 2;
    right = set_in_line(style, text_cut(right, inside - 2, &arena), &arena);
    int right_width = text_width(slice_of(right));
    int room = right_width > 0 ? inside - right_width - 3 : inside - 2;
    left = room >= SHORTEST_TITLE ? text_cut(left, room, &arena) : "";
    draw_text(line.y, line.x + 1, inside, set_in_line(style, left, &arena));
    draw_text(line.y, line.x + 1 + inside - right_width, right_width, right);
    arena_free(&arena);
}

void draw_rule(int y, const char *style, const char *left, const char *right)
{
    draw_line((struct area){ y, 0, 1, COLS }, style, left, right);
}

static void draw_box_row(struct area box, int row, const char *left, const char *middle,
                         const char *right)
{
    fill(box.y + row, box.x, 1, left);
    fill(box.y + row, box.x + 1, box.width - 2, middle);
    fill(box.y + row, box.x + box.width - 1, 1, right);
}

struct area draw_box(struct area area, const char *style, const char *left, const char *right)
{
    use_style(style[0], A_NORMAL);
    attroff(A_BOLD);
    draw_box_row(area, 0, "╭", "─", "╮");
    for (int row = 1; row < area.height - 1; row++)
        draw_box_row(area, row, "│", " ", "│");
    draw_box_row(area, area.height - 1, "╰", "─", "╯");
    draw_line((struct area){ area.y, area.x + 1, 1, area.width - 2 }, style, left, right);
    cursor_y = -1;
    return (struct area){ area.y + 1, area.x + 2, area.height - 2, area.width - 4 };
}

struct area draw_popup(struct area screen, int height, const char *style, const char *left,
                       const char *right)
{
    int width = smaller(POPUP_COLUMNS, screen.width);
    int top = (screen.height - height + 1) / 2;
    use_style(PLAIN[0], A_NORMAL);
    for (int row = 0; row < height; row++)
        fill(top + row, 0, screen.width, " ");
    return draw_box((struct area){ top, (screen.width - width) / 2, height, width }, style, left,
                    right);
}

void draw_rows(struct area area, struct rows rows, int top)
{
    for (int i = 0; i < area.height && top + i < (int)rows.count; i++)
        draw_text(area.y + i, area.x, area.width, rows.items[top + i]);
}

void draw_tall_item(struct area area, struct rows rows, bool selected)
{
    for (int i = 0; i < (int)rows.count && i < area.height; i++) {
        use_style(PLAIN[0], selected ? A_REVERSE : A_NORMAL);
        fill(area.y + i, area.x, area.width, " ");
        if (selected && i == 0)
            put(area.y, area.x, 1, "›", false);
        put(area.y + i, area.x + 2, area.width - 2, rows.items[i], !selected);
    }
}

void draw_item(struct area area, int row, const char *text, bool selected)
{
    struct area own = { area.y + row, area.x, 1, area.width };
    draw_tall_item(own, (struct rows){ &text, 1 }, selected);
}

int scroll_to_show(int top, int selected, int height)
{
    top = larger(top, selected - height + 1);
    top = smaller(top, selected);
    return larger(top, 0);
}
