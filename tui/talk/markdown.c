#include "tui/talk/markdown.h"

#include <ctype.h>
#include <string.h>

#include "tui/kit/inert.h"

enum { SPAN_MAX = 400, COLUMNS_MAX = 12, NARROWEST_COLUMN = 8, INDENT_MAX = 12 };

struct page {
    struct rows rows;
    struct arena *arena;
    const struct buf *known_links;
    struct figures unsupported;
    int width;
};

/* Judges what the eye will see. A line with something to disarm loses its styles. */
static const char *disarmed(const struct page *page, const char *text)
{
    if (page->known_links == NULL)
        return text;
    struct buf seen = { 0 }, inert = { 0 };
    for (struct slice rest = slice_of(text), before = rest; rest.len > 0; before = rest)
        if (glyph_next(&rest).width > 0)
            buf_append(&seen, (struct slice){ before.ptr, before.len - rest.len });
    buf_puts(&inert, inert_text(buf_text(&seen), buf_slice(page->known_links), page->arena));
    if (!slice_equal(buf_slice(&seen), buf_slice(&inert)))
        text = arena_text(page->arena, buf_slice(&inert));
    buf_free(&seen);
    buf_free(&inert);
    return text;
}

/* Wrapping and tables make new rows, so each is judged again. One remark stands for a picture. */
static void add_row(struct page *page, const char *row)
{
    const char *shown = disarmed(page, row);
    struct rows *rows = &page->rows;
    bool remark = shown[0] == '[' || (shown[0] == PLAIN[0] && shown[1] == '[');
    if (!remark || page->known_links == NULL || rows->count == 0 ||
        strcmp(rows->items[rows->count - 1], shown) != 0 || strstr(shown, "withheld") == NULL)
        ARENA_PUSH(page->arena, rows->items, rows->count, shown);
}

static void add_wrapped(struct page *page, struct margin margin, const char *text)
{
    struct rows rows = { 0 };
    rows_wrap(&rows, page->arena, margin, disarmed(page, text), page->width);
    for (size_t i = 0; i < rows.count; i++)
        add_row(page, rows.items[i]);
}

static const char *find_near(struct slice text, const char *mark)
{
    return memmem(text.ptr, text.len < SPAN_MAX ? text.len : SPAN_MAX, mark, strlen(mark));
}

/* [words](address) shows both, since the words may lie. */
static bool take_link(struct slice *rest, struct buf *out, const char *style)
{
    const char *middle = rest->ptr[0] == '[' ? find_near(*rest, "]") : NULL;
    struct slice after = middle ? slice_skip(*rest, (size_t)(middle - rest->ptr)) : *rest;
    const char *end = middle && slice_starts(after, "](") ? find_near(after, ")") : NULL;
    if (end == NULL)
        return false;
    buf_printf(out, "%.*s " DIM "(%.*s)%s", (int)(middle - rest->ptr - 1), rest->ptr + 1,
               (int)(end - middle - 2), middle + 2, style);
    *rest = slice_skip(*rest, (size_t)(end - rest->ptr) + 1);
    return true;
}

static const struct span {
    const char *mark, *style;
} spans[] = { { "`", CODE },  { "***", BOLD }, { "**", BOLD },
              { "__", BOLD }, { "*", ITALIC }, { "_", ITALIC } };

/* Marks inside a word, or with no partner, are only text: 2*3, snake_case. */
static const struct span *span_at(struct slice rest, char before)
{
    for (size_t i = 0; i < COUNT(spans) && !isalnum((unsigned char)before); i++) {
        if (!slice_starts(rest, spans[i].mark))
            continue;
        struct slice inside = slice_skip(rest, strlen(spans[i].mark));
        const char *end = find_near(inside, spans[i].mark);
        if (end != NULL && end > inside.ptr && inside.ptr[0] != ' ' && end[-1] != ' ' &&
            before != '/')
            return &spans[i];
    }
    return NULL;
}

static const char *styled(const struct page *page, struct slice rest, const char *base)
{
    struct buf out = { 0 };
    const struct span *open[2], *span;
    size_t depth = 0;
    buf_puts(&out, base);
    for (char before = ' '; rest.len > 0; before = buf_text(&out)[out.len - 1]) {
        const struct span *inner = depth > 0 ? open[depth - 1] : NULL;
        bool verbatim = inner == &spans[0];
        if (inner != NULL && slice_starts(rest, inner->mark)) {
            buf_puts(&out, --depth > 0 ? open[0]->style : base);
            rest = slice_skip(rest, strlen(inner->mark));
        } else if (!verbatim && depth < COUNT(open) && (span = span_at(rest, before)) != NULL) {
            buf_puts(&out, (open[depth++] = span)->style);
            rest = slice_skip(rest, strlen(span->mark));
        } else if (verbatim || !take_link(&rest, &out, inner ? inner->style : base)) {
            size_t escape = !verbatim && rest.ptr[0] == '\\' && rest.len > 1 &&
                            strchr("*_`#|[]$", rest.ptr[1]) != NULL;
            buf_putc(&out, rest.ptr[escape]);
            rest = slice_skip(rest, escape + 1);
        }
    }
    return arena_take(page->arena, &out);
}

static size_t run_of(struct slice text, const char *set)
{
    size_t len = 0;
    while (len < text.len && strchr(set, text.ptr[len]) != NULL)
        len++;
    return len;
}

struct table {
    struct rows **rows; /* of cells */
    size_t count, columns;
    int widths[COLUMNS_MAX];
};

static void read_table_row(struct page *page, struct table *table, struct slice line)
{
    struct rows *cells = arena_alloc(page->arena, sizeof *cells);
    line = slice_skip(line, 1);
    for (struct slice cell; line.len > 0;) {
        size_t at = cells->count;
        if (at + 1 == COLUMNS_MAX || !slice_split(&line, '|', &cell)) {
            cell = line;
            line.len = 0;
        }
        const char *text =
            disarmed(page, styled(page, slice_trim(cell), table->count ? PLAIN : BOLD));
        /* Once it is wrapped, other cells may stand between the halves of a figure. */
        figures_mark(page->unsupported, (struct rows){ &text, 1 }, page->arena);
        table->widths[at] = larger(table->widths[at], text_width(slice_of(text)));
        ARENA_PUSH(page->arena, cells->items, cells->count, text);
    }
    table->columns = cells->count > table->columns ? cells->count : table->columns;
    ARENA_PUSH(page->arena, table->rows, table->count, cells);
}

/* Takes from the widest column until all fit. */
static bool fit_table(struct table *table, int width)
{
    for (int cap = width; cap >= NARROWEST_COLUMN; cap--) {
        int total = -2;
        for (size_t i = 0; i < table->columns; i++)
            total += (table->widths[i] = smaller(table->widths[i], cap)) + 2;
        if (total <= width)
            return true;
    }
    return false;
}

static void add_table_row(struct page *page, const struct table *table, const struct rows *cells)
{
    struct rows wrapped[COLUMNS_MAX] = { 0 };
    size_t height = 0;
    for (size_t i = 0; i < cells->count; i++) {
        rows_wrap(&wrapped[i], page->arena, NO_MARGIN, cells->items[i], table->widths[i]);
        height = wrapped[i].count > height ? wrapped[i].count : height;
    }
    for (size_t y = 0; y < height; y++) {
        struct buf row = { 0 };
        for (size_t i = 0; i < cells->count; i++) {
            struct slice text =
                slice_trim(slice_of(y < wrapped[i].count ? wrapped[i].items[y] : ""));
            buf_printf(&row, "%.*s" PLAIN "%*s", (int)text.len, text.ptr,
                       larger(1, table->widths[i] + 2 - text_width(text)), "");
        }
        add_row(page, arena_take(page->arena, &row));
    }
}

static void add_table(struct page *page, struct slice *rest, struct slice line)
{
    struct table table = { 0 };
    read_table_row(page, &table, line);
    for (struct slice after = *rest;
         slice_split(&after, '\n', &line) && slice_starts(line = slice_trim(line), "|");
         *rest = after)
        if (run_of(line, "|-: ") < line.len)
            read_table_row(page, &table, line);
    bool fits = fit_table(&table, page->width);
    struct rows dashes = { 0 };
    for (size_t i = 0; i < table.columns; i++)
        rows_add(&dashes, page->arena, DIM "%s", text_repeat("─", table.widths[i], page->arena));
    for (size_t y = 0; y < table.count; y++) {
        if (fits)
            add_table_row(page, &table, table.rows[y]);
        if (fits && y == 0)
            add_table_row(page, &table, &dashes);
        for (size_t i = 0; !fits && i < table.rows[y]->count; i++)
            add_wrapped(page, (struct margin){ i == 0 ? "• " : "  ", "  " },
                        table.rows[y]->items[i]);
    }
}

static void add_line(struct page *page, struct slice line)
{
    int indent = smaller((int)run_of(line, " \t"), INDENT_MAX);
    struct slice text = slice_trim(line);
    size_t hashes = run_of(text, "#"), digits = run_of(text, "0123456789");
    const char *marker = "", *style = PLAIN;
    size_t skipped = 0;
    if (text.len >= 3 && run_of(text, "-*_") == text.len) {
        add_row(page, DIM "· · ·"); /* not a line, which is how the program marks a move */
        return;
    }
    if (hashes > 0 && hashes <= 6 && slice_starts(slice_skip(text, hashes), " ")) {
        style = hashes <= 2 ? HEADING : BOLD;
        skipped = hashes + 1;
    } else if (run_of(text, "-*+") == 1 && slice_starts(slice_skip(text, 1), " ")) {
        marker = "• ";
        skipped = 2;
    } else if (digits > 0 && digits <= 4 && slice_starts(slice_skip(text, digits), ". ")) {
        skipped = digits + 2;
        marker = arena_text(page->arena, (struct slice){ text.ptr, skipped });
    } else if (slice_starts(text, "> ")) {
        marker = DIM "> ";
        style = ITALIC;
        skipped = 2;
    }
    struct margin margin = { arena_printf(page->arena, "%*s%s", indent, "", marker),
                             text_repeat(" ", indent + text_width(slice_of(marker)), page->arena) };
    add_wrapped(page, margin, styled(page, slice_skip(text, skipped), style));
}

struct rows markdown_rows(const char *untrusted_text, const struct buf *known_links,
                          const Pb__Grounds *grounds, int width, struct arena *arena)
{
    struct page page = { .arena = arena, .known_links = known_links, .width = width };
    page.unsupported = figures_unsupported(grounds, arena);
    bool in_code = false, after_blank = false;
    for (struct slice rest = slice_trim(slice_of(untrusted_text)), line;
         slice_split(&rest, '\n', &line);) {
        struct slice text = slice_trim(line);
        if (slice_starts(text, "~~~") ||
            (slice_starts(text, "```") && !memchr(text.ptr + 3, '`', text.len - 3)))
            in_code = !in_code;
        else if (in_code)
            add_wrapped(&page, (struct margin){ "  ", "  " },
                        arena_printf(arena, CODE "%.*s", (int)line.len, line.ptr));
        else if (slice_starts(text, "|") && slice_starts(slice_skip(rest, run_of(rest, " ")), "|"))
            add_table(&page, &rest, text);
        else if (text.len > 0 || !after_blank)
            add_line(&page, line);
        after_blank = text.len == 0;
    }
    figures_mark(page.unsupported, page.rows, arena);
    return page.rows;
}

/* Without what drawing leaves out, since that could join a link together again. */
static const char *visible(struct slice text, struct arena *arena)
{
    struct buf seen = { 0 };
    while (text.len > 0) {
        const char *start = text.ptr;
        if (glyph_next(&text).width > 0)
            buf_append(&seen, (struct slice){ start, (size_t)(text.ptr - start) });
    }
    return arena_take(arena, &seen);
}

struct rows verbatim_rows(struct slice untrusted_text, bool inert, int width, struct arena *arena)
{
    struct rows rows = { 0 };
    while (untrusted_text.len > 0) {
        struct slice line;
        slice_split(&untrusted_text, '\n', &line);
        const char *text = visible(line, arena);
        if (inert)
            text = inert_passage(text, arena);
        struct slice rest = slice_of(text);
        do {
            const char *row = arena_text(arena, text_take_row(&rest, width));
            if (inert) /* cutting a word may have made a link of its first part */
                row = inert_passage(row, arena);
            ARENA_PUSH(arena, rows.items, rows.count, row);
        } while (rest.len > 0);
    }
    return rows;
}
