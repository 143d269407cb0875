#include "tui/kit/editor.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/utf8.h"
#include "tui/kit/dialog.h"
#include "tui/kit/terminal.h"

/* Each gives the place that a key reaches from the cursor. */
typedef size_t motion(const struct editor *editor);

static size_t next_character(const struct editor *editor)
{
    struct slice rest = slice_skip(buf_slice(&editor->text), editor->cursor);
    if (rest.len > 0)
        glyph_next(&rest);
    return editor->text.len - rest.len;
}

static size_t line_start(const struct editor *editor)
{
    const char *text = buf_text(&editor->text);
    const char *feed = memrchr(text, '\n', editor->cursor);
    return feed != NULL ? (size_t)(feed - text) + 1 : 0;
}

static size_t line_end(const struct editor *editor)
{
    return editor->cursor + strcspn(buf_text(&editor->text) + editor->cursor, "\n");
}

/* Goes back to where a glyph that ends at the cursor starts, so that marks go with their letter. */
static size_t previous_character(const struct editor *editor)
{
    const char *text = buf_text(&editor->text);
    size_t at = editor->cursor;
    while (at > 0) {
        at--;
        while (at > 0 && (text[at] & 0xC0) == 0x80) /* within a character */
            at--;
        if (text[at] == '\n' || text_width((struct slice){ text + at, editor->cursor - at }) > 0)
            break;
    }
    return at;
}

static bool in_word(char byte)
{
    return (byte & 0x80) || isalnum((unsigned char)byte);
}

static size_t next_word(const struct editor *editor)
{
    const char *text = buf_text(&editor->text);
    size_t at = editor->cursor;
    while (text[at] != '\0' && !in_word(text[at]))
        at++;
    while (in_word(text[at]))
        at++;
    return at;
}

static size_t previous_word(const struct editor *editor)
{
    const char *text = buf_text(&editor->text);
    size_t at = editor->cursor;
    while (at > 0 && !in_word(text[at - 1]))
        at--;
    while (at > 0 && in_word(text[at - 1]))
        at--;
    return at;
}

static size_t rest_of_line(const struct editor *editor)
{
    return line_end(editor) > editor->cursor ? line_end(editor) : next_character(editor);
}

static const struct binding {
    int key, other_key;
    motion *reach;
    enum { MOVE, ERASE, KILL } effect;
} bindings[] = {
    { K_LEFT, CONTROL('B'), previous_character, MOVE },
    { K_RIGHT, CONTROL('F'), next_character, MOVE },
    { K_HOME, CONTROL('A'), line_start, MOVE },
    { K_END, CONTROL('E'), line_end, MOVE },
    { ALT('b'), 0, previous_word, MOVE },
    { ALT('f'), 0, next_word, MOVE },
    { K_BACKSPACE, 0, previous_character, ERASE },
    { K_DELETE, CONTROL('D'), next_character, ERASE },
    { CONTROL('W'), ALT(K_BACKSPACE), previous_word, KILL },
    { ALT('d'), 0, next_word, KILL },
    { CONTROL('U'), 0, line_start, KILL },
    { CONTROL('K'), 0, rest_of_line, KILL },
};

static struct slice text_of(const struct editor *editor)
{
    return (struct slice){ buf_text(&editor->text), editor->text.len };
}

/* The last of the known rows that starts at or before `place`. */
static int known_row_at(const struct editor *editor, size_t place)
{
    int first = 0;
    int last = editor->known_rows - 1;
    while (first < last) {
        int middle = (first + last + 1) / 2;
        if (editor->row_starts[middle] <= place)
            first = middle;
        else
            last = middle - 1;
    }
    return first;
}

/* Where a row ends depends on the word after it, so a change can move the ends of rows above. */
static void note_change(struct editor *editor, size_t place)
{
    editor->known_rows = larger(0, known_row_at(editor, place) - 2);
    editor->changed = true;
}

/* Works out where one more row starts. After a last line feed comes an empty row. */
static bool find_next_row(struct editor *editor)
{
    size_t start = 0;
    if (editor->known_rows > 0) {
        struct slice rest = slice_skip(text_of(editor), editor->row_starts[editor->known_rows - 1]);
        struct slice row = text_take_row(&rest, editor->width - 1);
        if (rest.len == 0 && !slice_ends(row, "\n"))
            return false;
        start = editor->text.len - rest.len;
    }
    if (editor->known_rows == editor->row_capacity) {
        editor->row_capacity = editor->row_capacity * 2 + 16;
        editor->row_starts =
            xreallocarray(editor->row_starts, (size_t)editor->row_capacity, sizeof(size_t));
    }
    editor->row_starts[editor->known_rows] = start;
    editor->known_rows++;
    return true;
}

static bool has_row(struct editor *editor, int row)
{
    while (editor->known_rows <= row)
        if (!find_next_row(editor))
            return false;
    return row >= 0;
}

/* For a row that there is. */
static struct slice row_text(struct editor *editor, int row)
{
    size_t end = has_row(editor, row + 1) ? editor->row_starts[row + 1] : editor->text.len;
    size_t start = editor->row_starts[row];
    return (struct slice){ buf_text(&editor->text) + start, end - start };
}

static int cursor_row(struct editor *editor)
{
    while (editor->known_rows == 0 || editor->row_starts[editor->known_rows - 1] < editor->cursor)
        if (!find_next_row(editor))
            break;
    return known_row_at(editor, editor->cursor);
}

static int cursor_column(struct editor *editor)
{
    int row = cursor_row(editor);
    struct slice before = row_text(editor, row);
    before.len = editor->cursor - editor->row_starts[row];
    return text_width(before);
}

static void set_width(struct editor *editor, int width)
{
    if (width != editor->width)
        editor->known_rows = 0;
    editor->width = width;
}

static void apply(struct editor *editor, const struct binding *binding)
{
    size_t reach = binding->reach(editor);
    if (binding->effect == MOVE || reach == editor->cursor) {
        editor->cursor = reach;
        return;
    }
    size_t from = reach < editor->cursor ? reach : editor->cursor;
    size_t to = reach < editor->cursor ? editor->cursor : reach;
    char *text = editor->text.ptr;
    if (binding->effect == KILL) {
        buf_truncate(&editor->killed, 0);
        buf_append(&editor->killed, (struct slice){ text + from, to - from });
    }
    memmove(text + from, text + to, editor->text.len - to);
    buf_truncate(&editor->text, editor->text.len - (to - from));
    editor->cursor = from;
    note_change(editor, from);
}

void editor_insert(struct editor *editor, const char *text)
{
    struct slice added = slice_of(text);
    if (editor->one_line && text[0] != ' ')
        added = slice_trim(added);
    if (editor->text.len + added.len > MIB) {
        editor->too_long = true;
        return;
    }
    size_t after = editor->text.len - editor->cursor;
    buf_append(&editor->text, added); /* to make the room */
    if (added.len == 0)
        return;
    char *place = editor->text.ptr + editor->cursor;
    memmove(place + added.len, place, after);
    memcpy(place, added.ptr, added.len);
    for (size_t i = 0; editor->one_line && i < added.len; i++)
        if (place[i] == '\n')
            place[i] = ' ';
    note_change(editor, editor->cursor);
    editor->cursor += added.len;
}

void editor_set(struct editor *editor, const char *text)
{
    buf_truncate(&editor->text, 0);
    editor->cursor = 0;
    note_change(editor, 0);
    editor_insert(editor, text);
}

/* Goes to the same column of the row above or below. False if there is none. */
static bool change_row(struct editor *editor, int step)
{
    int columns_left = cursor_column(editor);
    int row = cursor_row(editor) + step;
    if (!has_row(editor, row))
        return false;
    bool is_last = !has_row(editor, row + 1);
    struct slice rest = row_text(editor, row);
    editor->cursor = editor->row_starts[row];
    while (rest.len > 0) {
        columns_left -= glyph_next(&rest).width;
        if (columns_left < 0 || (rest.len == 0 && !is_last)) /* its end is the next row's start */
            break;
        editor->cursor = (size_t)(rest.ptr - editor->text.ptr);
    }
    return true;
}

/* Where pastes come without brackets, an Enter amid other keys is part of the text. */
static bool breaks_line(struct editor *editor, const struct key *key)
{
    if (editor->one_line || (key->code != K_ENTER && key->code != ALT(K_ENTER)))
        return false;
    if (key->code == ALT(K_ENTER))
        return true;
    if (key->more_follows || editor->pasted_lines) {
        editor->pasted_lines = true;
        return true;
    }
    if (editor->cursor > 0 && editor->text.ptr[editor->cursor - 1] == '\\') {
        apply(editor, &(struct binding){ .reach = previous_character, .effect = ERASE });
        return true;
    }
    return false;
}

static bool insert_key(struct editor *editor, const struct key *key)
{
    struct buf typed = { 0 };
    bool is_pasted_tab = key->code == K_TAB && key->in_burst && editor->text.len > 0;
    if (key->code == K_PASTE)
        buf_puts(&typed, key->pasted);
    else if (key->code == CONTROL('Y'))
        buf_puts(&typed, buf_text(&editor->killed));
    else if (key_is_text(key->code) || is_pasted_tab)
        utf8_put(&typed, key->code);
    else if (breaks_line(editor, key))
        buf_putc(&typed, '\n');
    else
        return false;
    editor_insert(editor, buf_text(&typed));
    buf_free(&typed);
    return true;
}

bool editor_key(struct editor *editor, const struct key *key)
{
    bool inserted = insert_key(editor, key);
    if (!key->more_follows)
        editor->pasted_lines = false;
    if (inserted)
        return true;
    if (key->code == K_UP || key->code == K_DOWN)
        return !editor->one_line && change_row(editor, key->code == K_UP ? -1 : 1);
    for (size_t i = 0; i < COUNT(bindings); i++) {
        if (key->code == bindings[i].key || key->code == bindings[i].other_key) {
            apply(editor, &bindings[i]);
            return true;
        }
    }
    return false;
}

int editor_height(struct editor *editor, int width, int most)
{
    if (editor->secret)
        return 1;
    set_width(editor, width);
    return has_row(editor, most - 1) ? most : editor->known_rows;
}

static void draw_secret(const struct editor *editor, struct area area)
{
    struct arena arena = { 0 };
    int dots = smaller((int)utf8_count(text_of(editor)), area.width - 1);
    draw_text(area.y, area.x, area.width, text_repeat("•", dots, &arena));
    draw_cursor(area.y, area.x + dots);
    arena_free(&arena);
}

void editor_draw(struct editor *editor, struct area area)
{
    if (editor->secret) {
        draw_secret(editor, area);
        return;
    }
    set_width(editor, area.width);
    int row = cursor_row(editor);
    if (!has_row(editor, editor->top + area.height - 1)) /* the text has become shorter */
        editor->top = editor->known_rows - area.height;
    editor->top = scroll_to_show(editor->top, row, area.height);
    struct arena arena = { 0 };
    for (int i = 0; i < area.height && has_row(editor, editor->top + i); i++) {
        const char *text = arena_text(&arena, row_text(editor, editor->top + i));
        draw_text(area.y + i, area.x, area.width, text);
    }
    int column = smaller(cursor_column(editor), area.width - 1);
    draw_cursor(area.y + row - editor->top, area.x + column);
    arena_free(&arena);
}

void editor_lend(struct editor *editor, struct app *app)
{
    struct arena arena = { 0 };
    struct error err;
    const char *before = arena_text(&arena, text_of(editor));
    terminal_give_back();
    const char *after = monitor_ask_text(MONITOR(EDIT, edit, TEXT(before)), &arena, &err);
    terminal_take_again();
    if (after != NULL)
        editor_set(editor, after);
    else
        dialog_error(app, &err);
    arena_free(&arena);
}

void editor_free(struct editor *editor)
{
    if (editor->secret && editor->text.ptr != NULL)
        explicit_bzero(editor->text.ptr, editor->text.cap);
    if (editor->secret && editor->killed.ptr != NULL)
        explicit_bzero(editor->killed.ptr, editor->killed.cap);
    buf_free(&editor->text);
    buf_free(&editor->killed);
    free(editor->row_starts);
}
