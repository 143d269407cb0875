/* md4c calls back as it enters and leaves each block and span, and with the text between. The text
 * gathers in `line`, and each whole line is wrapped behind the margin of the lists around it. */
#include "tui/talk/markdown.h"

#include <ctype.h>
#include <md4c.h>
#include <string.h>

#include "tui/kit/picture.h"
#include "tui/talk/markdown_source.h"
#include "tui/talk/table.h"

enum { GO_ON = 0, GIVE_UP = -1 }; /* after a positive number, md4c would skip a part and go on */
enum { SPARE_CELLS = 1000 };

/* The document, or a quotation, a list, an item or a block of code in it. */
struct container {
    struct container *outer;
    const char *margin; /* of its rows, with the margins of those around it */
    bool is_numbered;
};

struct page {
    struct layout layout;
    struct figures unsupported;
    int width;
    struct rows rows;

    /* md4c tells nothing of blank lines or items' own numbers, so we follow it in the source. */
    struct slice source;
    const char *reached;

    struct container *inner;
    const char *first_margin; /* for the next row, if that has a bullet or a number; else NULL */
    struct buf line;
    bool in_line, in_code, in_table;
    const char *block_style;
    int bold_spans, italic_spans, code_spans; /* how many are open */

    struct table table;
    size_t cells_left;
};

static const char *style_of(const struct page *page)
{
    if (page->code_spans > 0)
        return CODE;
    if (page->bold_spans > 0 && page->block_style[0] != HEADING[0])
        return BOLD;
    if (page->italic_spans > 0)
        return ITALIC;
    return page->block_style;
}

static struct margin take_margin(struct page *page)
{
    struct margin margin = { page->inner->margin, page->inner->margin };
    if (page->first_margin != NULL)
        margin.first = page->first_margin;
    page->first_margin = NULL;
    return margin;
}

static void end_line(struct page *page)
{
    if (!page->in_line)
        return;
    layout_wrap(&page->layout, &page->rows, take_margin(page), buf_text(&page->line), page->width);
    buf_truncate(&page->line, 0);
    page->in_line = false;
}

static void begin_line(struct page *page)
{
    if (!page->in_line)
        buf_puts(&page->line, style_of(page));
    page->in_line = true;
}

/* Moves on to `place`. If the source has blank lines on the way, the page gets one. */
static void reach(struct page *page, const char *place)
{
    bool has_blank_line = false;
    for (; page->reached < place; page->reached++) {
        const char *next_line = page->reached + 1;
        if (*page->reached == '\n' && next_line[strspn(next_line, " \t>")] == '\n')
            has_blank_line = true;
    }
    bool between_blocks = !page->in_line && !page->in_code;
    if (has_blank_line && between_blocks && page->rows.count > 0)
        rows_add(&page->rows, page->layout.arena, "%s", "");
}

static bool is_ahead(const struct page *page, const char *text)
{
    uintptr_t place = (uintptr_t)text; /* md4c also hands out strings of its own */
    return place >= (uintptr_t)page->reached &&
           place < (uintptr_t)(page->source.ptr + page->source.len);
}

static void open_container(struct page *page, const char *first, const char *rest)
{
    struct arena *arena = page->layout.arena;
    struct container *outer = page->inner;
    page->inner = arena_alloc(arena, sizeof *page->inner);
    *page->inner = (struct container){ outer, outer->margin, false };
    int margin_width = text_width(slice_of(outer->margin)) + text_width(slice_of(first));
    if (margin_width > page->width / 2) { /* too deep to indent, but a number must not be lost */
        if (isdigit((unsigned char)first[0])) {
            begin_line(page);
            buf_puts(&page->line, first);
        }
        return;
    }
    if (first[0] == '\0')
        return;
    const char *before = page->first_margin != NULL ? page->first_margin : outer->margin;
    page->first_margin = arena_printf(arena, "%s%s", before, first);
    page->inner->margin = arena_printf(arena, "%s%s", outer->margin, rest);
}

static void close_container(struct page *page)
{
    if (page->first_margin != NULL) /* it is empty, as in an answer that is just "42." */
        begin_line(page);
    end_line(page);
    page->inner = page->inner->outer;
}

/* The next "12." or "12)" that has only marks before it on its line. CommonMark would count on from
 * the list's first number, and so show figures that the assistant never wrote. */
static const char *take_item_number(struct page *page)
{
    const char *at = page->reached;
    bool starts_line = at == page->source.ptr || page->first_margin != NULL || at[-1] == ' ';
    while (*at != '\0') {
        at += strspn(at, " \t>-+*");
        size_t digits = strspn(at, "0123456789");
        if (starts_line && digits > 0 && (at[digits] == '.' || at[digits] == ')')) {
            reach(page, at + digits + 1);
            return arena_printf(page->layout.arena, "%.*s ", (int)digits + 1, at);
        }
        at += strcspn(at, "\n");
        at += strspn(at, "\n");
        starts_line = true;
    }
    page->reached = at;
    return "• ";
}

static void open_item(struct page *page)
{
    const char *marker = page->inner->is_numbered ? take_item_number(page) : "• ";
    const char *indent = text_repeat(" ", text_width(slice_of(marker)), page->layout.arena);
    open_container(page, marker, indent);
}

/* Not a line, which is how the program marks a move. */
static void add_break(struct page *page)
{
    const char *next = page->reached + strspn(page->reached, " \t\n");
    reach(page, next + strspn(next, "-*_ "));
    begin_line(page);
    buf_puts(&page->line, DIM "· · ·");
    end_line(page);
}

static void end_cell(struct page *page, const MD_BLOCK_TD_DETAIL *cell)
{
    struct arena *arena = page->layout.arena;
    const char *text = layout_disarm(&page->layout, arena_text(arena, buf_slice(&page->line)));
    /* Once it is wrapped, other cells may stand between the halves of a figure. */
    figures_mark(page->unsupported, (struct rows){ &text, 1 }, arena);
    table_add_cell(&page->table, text, cell->align == MD_ALIGN_RIGHT, arena);
    buf_truncate(&page->line, 0);
    page->in_line = false;
}

static void end_table(struct page *page)
{
    int room = page->width - text_width(slice_of(page->inner->margin));
    struct rows rows = table_rows(&page->table, &page->layout, room);
    for (size_t i = 0; i < rows.count; i++)
        rows_add(&page->rows, page->layout.arena, "%s%s", take_margin(page).first, rows.items[i]);
    page->table = (struct table){ 0 };
    page->in_table = false;
}

static int enter_block(MD_BLOCKTYPE type, void *detail, void *context)
{
    struct page *page = context;
    end_line(page);
    switch (type) {
    case MD_BLOCK_QUOTE:
        open_container(page, DIM "> ", DIM "> ");
        break;
    case MD_BLOCK_UL:
    case MD_BLOCK_OL:
        open_container(page, "", "");
        page->inner->is_numbered = type == MD_BLOCK_OL;
        break;
    case MD_BLOCK_LI:
        open_item(page);
        break;
    case MD_BLOCK_CODE:
        open_container(page, "  ", "  ");
        page->block_style = CODE;
        break;
    case MD_BLOCK_HR:
        add_break(page);
        break;
    case MD_BLOCK_H:
        page->block_style = ((MD_BLOCK_H_DETAIL *)detail)->level <= 2 ? HEADING : BOLD;
        break;
    case MD_BLOCK_TABLE:
        page->in_table = true;
        break;
    case MD_BLOCK_THEAD:
        page->block_style = BOLD;
        break;
    case MD_BLOCK_TR:
        table_add_row(&page->table, page->layout.arena);
        break;
    case MD_BLOCK_TH:
    case MD_BLOCK_TD:
        /* md4c fills short rows with empty cells, so a small text could ask for millions. */
        if (page->cells_left == 0)
            return GIVE_UP;
        page->cells_left--;
        break;
    default:
        break;
    }
    return GO_ON;
}

static int leave_block(MD_BLOCKTYPE type, void *detail, void *context)
{
    struct page *page = context;
    switch (type) {
    case MD_BLOCK_QUOTE:
    case MD_BLOCK_UL:
    case MD_BLOCK_OL:
    case MD_BLOCK_LI:
    case MD_BLOCK_CODE:
        close_container(page);
        break;
    case MD_BLOCK_TH:
    case MD_BLOCK_TD:
        end_cell(page, detail);
        return GO_ON;
    case MD_BLOCK_TABLE:
        end_table(page);
        break;
    default:
        end_line(page);
        break;
    }
    page->block_style = PLAIN;
    page->in_code = false;
    return GO_ON;
}

static void count_span(struct page *page, MD_SPANTYPE type, int step)
{
    if (type == MD_SPAN_STRONG)
        page->bold_spans += step;
    else if (type == MD_SPAN_EM)
        page->italic_spans += step;
    else if (type == MD_SPAN_CODE)
        page->code_spans += step;
    if (page->in_line)
        buf_puts(&page->line, style_of(page));
}

static int enter_span(MD_SPANTYPE type, void *detail, void *context)
{
    struct page *page = context;
    (void)detail;
    count_span(page, type, +1);
    return GO_ON;
}

/* Whether the text that has just ended is <https://a.example>, with that very address. */
static bool is_own_words(const struct page *page, struct slice address)
{
    if (slice_starts(address, "mailto:")) /* which md4c puts before <ann@a.example> */
        address = slice_skip(address, strlen("mailto:"));
    size_t read = (size_t)(page->reached - page->source.ptr);
    if (*page->reached != '>' || address.len == 0 || address.len > read)
        return false;
    return memcmp(page->reached - address.len, address.ptr, address.len) == 0;
}

/* [words](address "title") shows them all, since the words may lie. */
static void add_target(struct page *page, const MD_ATTRIBUTE *address, const MD_ATTRIBUTE *title)
{
    if (address->size == 0 && title->size == 0)
        return;
    if (is_own_words(page, (struct slice){ address->text, address->size }))
        return;
    begin_line(page);
    buf_puts(&page->line, " " DIM "(");
    markdown_unmask(&page->line, (struct slice){ address->text, address->size });
    if (title->size > 0) {
        buf_putc(&page->line, ' ');
        markdown_unmask(&page->line, (struct slice){ title->text, title->size });
    }
    buf_putc(&page->line, ')');
}

static int leave_span(MD_SPANTYPE type, void *detail, void *context)
{
    struct page *page = context;
    if (type == MD_SPAN_A) {
        const MD_SPAN_A_DETAIL *link = detail;
        add_target(page, &link->href, &link->title);
    } else if (type == MD_SPAN_IMG) {
        const MD_SPAN_IMG_DETAIL *image = detail;
        add_target(page, &image->src, &image->title);
    }
    count_span(page, type, -1);
    return GO_ON;
}

/* Markdown drops the spaces that start a line, but outside a list they may line figures up. */
static void keep_indent(struct page *page, const char *text)
{
    if (page->in_line || page->in_table || page->inner->outer != NULL)
        return;
    const char *start = text;
    while (start > page->source.ptr && start[-1] == ' ')
        start--;
    if (start > page->source.ptr && start[-1] != '\n')
        return;
    begin_line(page);
    buf_printf(&page->line, "%*s", (int)(text - start), "");
}

static int take_text(MD_TEXTTYPE type, const char *text, MD_SIZE size, void *context)
{
    struct page *page = context;
    bool is_code_block = type == MD_TEXT_CODE && page->code_spans == 0;
    if (is_code_block && !page->in_code) { /* its first line: any blank ones are before the fence */
        reach(page, page->reached + strspn(page->reached, " \t\n"));
        page->in_code = true;
    }
    if (is_ahead(page, text)) {
        reach(page, text);
        keep_indent(page, text);
        page->reached = text + size;
    }
    begin_line(page);
    if (size == 1 && text[0] == '\n')
        end_line(page);
    else
        markdown_unmask(&page->line, (struct slice){ text, size });
    return GO_ON;
}

static bool parse(struct page *page, const char *text)
{
    static const MD_PARSER parser = {
        .flags = MD_FLAG_TABLES | MD_FLAG_NOHTML | MD_FLAG_NOINDENTEDCODEBLOCKS,
        .enter_block = enter_block,
        .leave_block = leave_block,
        .enter_span = enter_span,
        .leave_span = leave_span,
        .text = take_text,
    };
    struct container document = { .margin = "" };
    page->inner = &document;
    page->block_style = PLAIN;
    page->source = slice_of(markdown_source(text, page->layout.arena));
    page->reached = page->source.ptr;
    page->cells_left = page->source.len + SPARE_CELLS;
    int outcome = md_parse(page->source.ptr, (MD_SIZE)page->source.len, &parser, page);
    page->inner = NULL;
    buf_free(&page->line);
    return outcome == GO_ON;
}

/* Markdown would eat some of a picture's signs, and leave a mess where a remark should be. */
static const char *without_pictures(const char *text, struct arena *arena)
{
    struct picture_filter filter = { 0 };
    struct buf rest = { 0 };
    picture_filter_add(&filter, slice_of(text), &rest);
    picture_filter_end(&filter, &rest);
    return arena_take(arena, &rest);
}

static struct rows lay_out(const char *untrusted_text, struct layout layout,
                           const Pb__Grounds *grounds, int width)
{
    struct arena *arena = layout.arena;
    bool inert = layout.inert;
    struct page page = { .layout = layout, .width = width };
    page.unsupported = figures_unsupported(grounds, arena);
    const char *text = text_visible(slice_of(untrusted_text), arena);
    if (inert)
        text = without_pictures(text, arena);
    if (!parse(&page, text))
        page.rows = verbatim_rows(slice_of(text), inert, width, arena);
    if (inert)
        page.rows = rows_without_pictures(page.rows, NO_MARGIN, width, arena);
    figures_mark(page.unsupported, page.rows, arena);
    return page.rows;
}

struct rows markdown_rows(const char *untrusted_text, const struct buf *known_links,
                          const Pb__Grounds *grounds, int width, struct arena *arena)
{
    struct layout layout = { arena, .inert = known_links != NULL, .known_links = known_links };
    return lay_out(untrusted_text, layout, grounds, width);
}

struct rows markdown_rows_brought_home(const char *untrusted_text, const Pb__Grounds *grounds,
                                       int width, struct arena *arena)
{
    struct layout layout = { arena, .inert = true };
    return lay_out(untrusted_text, layout, grounds, width);
}
