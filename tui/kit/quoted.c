#include "tui/kit/quoted.h"

#include <langinfo.h>
#include <string.h>
#include <sys/ioctl.h>

#include "base/utf8.h"
#include "tui/kit/escape.h"
#include "tui/kit/inert.h"

enum { USUAL_WIDTH = 80, TAB_STOP = 8, LEAST_ROOM = 12 };

static int terminal_width(FILE *stream)
{
    struct winsize size;
    if (ioctl(fileno(stream), TIOCGWINSZ, &size) != 0)
        return 0;
    return size.ws_col > 0 ? size.ws_col : USUAL_WIDTH;
}

static bool may_be_emoji(int32_t point)
{
    return (point >= 0x2600 && point <= 0x27BF) || point >= 0x1F000;
}

/* Terminals disagree on some characters. A guess that is too wide only ends a row early. */
static int most_columns(int32_t point, size_t bytes)
{
    if (point < 0x80)
        return 1;
    if (strcmp(nl_langinfo(CODESET), "UTF-8") != 0)
        return (int)bytes; /* such a terminal may show each of them */
    int width = wcwidth(point);
    if (width < 0 || may_be_emoji(point))
        return 2;
    return has_no_shape(point) ? larger(width, 1) : width;
}

static int take_columns(struct slice *rest)
{
    size_t before = rest->len;
    int32_t point = utf8_next(rest);
    return most_columns(point, before - rest->len);
}

static int columns_in(struct slice text)
{
    int columns = 0;
    while (text.len > 0)
        columns += take_columns(&text);
    return columns;
}

static void put(const struct quotation *quotation, struct slice text)
{
    fwrite(text.ptr, 1, text.len, quotation->stream);
}

static bool leaves_room(const struct quotation *quotation, const char *margin)
{
    return columns_in(slice_of(margin)) + LEAST_ROOM <= quotation->width;
}

static void put_margin(struct quotation *quotation, const char *margin)
{
    escape_print(quotation->stream, slice_of(margin));
    quotation->column = columns_in(slice_of(margin));
    quotation->text_column = quotation->column;
}

static void next_row(struct quotation *quotation)
{
    fputc('\n', quotation->stream);
    bool fits = leaves_room(quotation, quotation->margin.rest);
    put_margin(quotation, fits ? quotation->margin.rest : "| ");
    quotation->spaces = 0;
}

static void begin_line(struct quotation *quotation)
{
    if (quotation->mid_line)
        return;
    quotation->mid_line = true;
    put_margin(quotation, quotation->margin.first);
    if (!leaves_room(quotation, quotation->margin.first))
        next_row(quotation);
}

/* The longest start of `word` that fits in `room`, and one character at least. */
static struct slice fitting_start(struct slice word, int room)
{
    struct slice rest = word;
    room -= take_columns(&rest);
    size_t len = word.len - rest.len;
    while (rest.len > 0) {
        room -= take_columns(&rest);
        if (room < 0)
            break;
        len = word.len - rest.len;
    }
    return (struct slice){ word.ptr, len };
}

static bool has_link(struct slice text)
{
    struct slice link;
    return inert_next_link(&text, &link);
}

/* "a.com_b" is no link, but cut after its "m" it is. So such a piece ends before its last mark. */
static struct slice without_link(struct slice piece)
{
    while (piece.len > 1 && has_link(piece)) {
        piece.len--;
        while (piece.len > 1 && strchr(".:@", piece.ptr[piece.len]) == NULL)
            piece.len--;
    }
    return piece;
}

static void put_long_word(struct quotation *quotation, struct slice word)
{
    bool is_link_already = has_link(word); /* from the web side, whose links may be live */
    while (word.len > 0) {
        struct slice piece = fitting_start(word, quotation->width - quotation->column);
        if (!is_link_already)
            piece = without_link(piece);
        put(quotation, piece);
        quotation->column += columns_in(piece);
        word = slice_skip(word, piece.len);
        if (word.len > 0)
            next_row(quotation);
    }
}

static void put_word(struct quotation *quotation)
{
    struct slice word = buf_slice(&quotation->word);
    if (word.len == 0)
        return;
    begin_line(quotation);
    int columns = columns_in(word);
    if (quotation->column + quotation->spaces + columns > quotation->width) {
        if (quotation->column > quotation->text_column)
            next_row(quotation);
        quotation->spaces = 0;
    }
    fprintf(quotation->stream, "%*s", quotation->spaces, "");
    quotation->column += quotation->spaces;
    quotation->spaces = 0;
    if (quotation->column + columns > quotation->width) {
        put_long_word(quotation, word);
    } else {
        put(quotation, word);
        quotation->column += columns;
    }
    buf_truncate(&quotation->word, 0);
    quotation->may_be_link = false;
}

static void end_line(struct quotation *quotation)
{
    put_word(quotation);
    begin_line(quotation);
    fputc('\n', quotation->stream);
    quotation->mid_line = false;
    quotation->spaces = 0;
}

static void add_space(struct quotation *quotation, int32_t point)
{
    put_word(quotation);
    begin_line(quotation);
    int used = quotation->column - quotation->text_column + quotation->spaces;
    int columns = point == '\t' ? TAB_STOP - used % TAB_STOP : 1;
    quotation->spaces = smaller(quotation->spaces + columns, quotation->width);
}

static void add_to_terminal(struct quotation *quotation, struct slice text)
{
    while (text.len > 0) {
        int32_t point = utf8_next(&text);
        if (point == '\n') {
            end_line(quotation);
        } else if (point == ' ' || point == '\t') {
            add_space(quotation, point);
        } else {
            utf8_put(&quotation->word, point);
            if (point == '.' || point == ':' || point == '@')
                quotation->may_be_link = true;
            if (wcwidth(point) == 2 && !quotation->may_be_link) /* Chinese has no spaces */
                put_word(quotation);
        }
    }
}

static void add_to_pipe(struct quotation *quotation, struct slice text)
{
    while (text.len > 0) {
        const char *feed = memchr(text.ptr, '\n', text.len);
        size_t len = feed != NULL ? (size_t)(feed - text.ptr) + 1 : text.len;
        if (!quotation->mid_line && !quotation->bare_in_pipe)
            escape_print(quotation->stream, slice_of(quotation->margin.first));
        put(quotation, (struct slice){ text.ptr, len });
        quotation->mid_line = feed == NULL;
        text = slice_skip(text, len);
    }
}

void quotation_add(struct quotation *quotation, struct slice untrusted_text)
{
    struct buf text = { 0 };
    escape_append(&text, untrusted_text);
    quotation->width = terminal_width(quotation->stream); /* the window may have changed */
    if (quotation->width > 0)
        add_to_terminal(quotation, buf_slice(&text));
    else
        add_to_pipe(quotation, buf_slice(&text));
    buf_free(&text);
}

void quotation_end_line(struct quotation *quotation)
{
    if (quotation->mid_line || quotation->word.len > 0)
        quotation_add(quotation, slice_of("\n"));
    buf_free(&quotation->word);
}

void write_quoted(FILE *stream, struct margin margin, const char *untrusted_line)
{
    struct quotation quotation = { .stream = stream, .margin = margin };
    struct buf line = { 0 };
    buf_printf(&line, "%s\n", untrusted_line);
    quotation_add(&quotation, buf_slice(&line));
    quotation_end_line(&quotation);
    buf_free(&line);
}

void say_quoted(const struct invocation *call, struct margin margin, const char *untrusted_line)
{
    if (!call->json)
        write_quoted(stdout, margin, untrusted_line);
}

void remark_quoted(const struct invocation *call, struct margin margin, const char *untrusted_line)
{
    fflush(stdout);
    if (!call->json)
        write_quoted(stderr, margin, untrusted_line);
}

void print_quoted(const struct invocation *call, const char *label, const char *untrusted_text)
{
    static const char unlabelled[] = "          | ";
    struct arena arena = { 0 };
    struct margin margin = { arena_printf(&arena, "%-9s | ", label), unlabelled };
    if (strlen(margin.first) > strlen(unlabelled)) { /* a long label stands above the gutter */
        say(call, "%s\n", label);
        margin.first = unlabelled;
    }
    struct slice rest = slice_of(untrusted_text);
    struct slice line;
    while (slice_split(&rest, '\n', &line)) {
        say_quoted(call, margin, arena_text(&arena, line));
        margin.first = unlabelled;
    }
    arena_free(&arena);
}
