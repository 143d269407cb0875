#include "tui/kit/editor.h"

#include <ctype.h>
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
    const char *text = buf_text(&editor->text), *feed = memrchr(text, '\n', editor->cursor);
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
        while (--at > 0 && (text[at] & 0xC0) == 0x80)
            continue;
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

static void apply(struct editor *editor, const struct binding *binding)
{
    size_t reach = binding->reach(editor);
    size_t from = reach < editor->cursor ? reach : editor->cursor;
    size_t to = reach + editor->cursor - from;
    editor->cursor = binding->effect == MOVE ? reach : from;
    if (binding->effect == MOVE || from == to)
        return;
    char *text = editor->text.ptr;
    if (binding->effect == KILL) {
        buf_truncate(&editor->killed, 0);
        buf_append(&editor->killed, (struct slice){ text + from, to - from });
    }
    memmove(text + from, text + to, editor->text.len - to);
    buf_truncate(&editor->text, editor->text.len - (to - from));
    editor->changed = true;
}

void editor_insert(struct editor *editor, const char *text)
{
    struct slice added =
        editor->one_line && text[0] != ' ' ? slice_trim(slice_of(text)) : slice_of(text);
    size_t after = editor->text.len - editor->cursor;
    if (editor->text.len + added.len > MIB) {
        editor->too_long = true;
        return;
    }
    buf_append(&editor->text, added);
    if (added.len == 0)
        return;
    char *at = editor->text.ptr + editor->cursor;
    memmove(at + added.len, at, after);
    for (size_t i = 0; i < added.len; i++)
        at[i] = (char)(editor->one_line && added.ptr[i] == '\n' ? ' ' : added.ptr[i]);
    editor->cursor += added.len;
    editor->changed = true;
}

void editor_set(struct editor *editor, const char *text)
{
    buf_truncate(&editor->text, 0);
    editor->cursor = 0;
    editor->changed = true;
    editor_insert(editor, text);
}

/* The rows of the text, one at a time. After a last line feed comes an empty one. */
struct walk {
    struct slice rest, row;
    int number; /* from 1 */
};

static bool next_row(struct walk *walk, int width)
{
    if (walk->number > 0 && walk->rest.len == 0 && !slice_ends(walk->row, "\n"))
        return false;
    walk->row = text_take_row(&walk->rest, width - 1);
    walk->number++;
    return true;
}

static struct slice text_of(const struct editor *editor)
{
    return slice_of(buf_text(&editor->text));
}

static int cursor_row(const struct editor *editor, int *column)
{
    const char *cursor = buf_text(&editor->text) + editor->cursor;
    struct walk walk = { .rest = text_of(editor), .row = text_of(editor) };
    while (next_row(&walk, editor->width) && cursor >= walk.rest.ptr)
        continue;
    *column = text_width((struct slice){ walk.row.ptr, (size_t)(cursor - walk.row.ptr) });
    return walk.number;
}

static bool change_row(struct editor *editor, int step)
{
    int column, wanted = cursor_row(editor, &column) + step;
    struct walk walk = { .rest = text_of(editor) };
    while (walk.number < wanted && next_row(&walk, editor->width))
        continue;
    if (wanted < 1 || walk.number != wanted)
        return false;
    bool last = walk.rest.len == 0 && !slice_ends(walk.row, "\n");
    struct slice at = walk.row;
    for (struct slice after = at; after.len > 0; at = after)
        if ((column -= glyph_next(&after).width) < 0 || (after.len == 0 && !last))
            break;
    editor->cursor = (size_t)(at.ptr - buf_text(&editor->text));
    return true;
}

/* Where pastes come without brackets, an Enter amid other keys is part of the text. */
static bool breaks_line(struct editor *editor, const struct key *key)
{
    if (editor->one_line || (key->code != K_ENTER && key->code != ALT(K_ENTER)))
        return false;
    if (key->code == K_ENTER && (key->more_follows || editor->pasted_lines))
        return editor->pasted_lines = true;
    if (key->code == K_ENTER && editor->cursor > 0 &&
        editor->text.ptr[editor->cursor - 1] == '\\') {
        apply(editor, &(struct binding){ .reach = previous_character, .effect = ERASE });
        return true;
    }
    return key->code != K_ENTER;
}

static bool insert_key(struct editor *editor, const struct key *key)
{
    struct buf typed = { 0 };
    if (key->code == K_PASTE)
        buf_puts(&typed, key->pasted);
    else if (key->code == CONTROL('Y'))
        buf_puts(&typed, buf_text(&editor->killed));
    else if (key_is_text(key->code) ||
             (key->code == K_TAB && key->in_burst && editor->text.len > 0))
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
    bool used = insert_key(editor, key);
    editor->pasted_lines &= key->more_follows;
    if (key->code == K_UP || key->code == K_DOWN)
        return !editor->one_line && change_row(editor, key->code == K_UP ? -1 : 1);
    for (size_t i = 0; i < COUNT(bindings) && !used; i++)
        if ((used = key->code == bindings[i].key || key->code == bindings[i].other_key))
            apply(editor, &bindings[i]);
    return used;
}

int editor_height(const struct editor *editor, int width)
{
    struct walk walk = { .rest = text_of(editor) };
    while (next_row(&walk, width) && !editor->secret)
        continue;
    return walk.number;
}

void editor_draw(struct editor *editor, struct area area)
{
    struct arena arena = { 0 };
    int column = smaller((int)utf8_count(text_of(editor)), area.width - 1), row = 0;
    editor->width = area.width;
    if (editor->secret)
        draw_text(area.y, area.x, area.width, text_repeat("•", column, &arena));
    else
        row = cursor_row(editor, &column) - 1;
    editor->top = smaller(editor->top, editor_height(editor, area.width) - area.height);
    editor->top = scroll_to_show(editor->top, row, area.height);
    struct walk walk = { .rest = text_of(editor) };
    while (!editor->secret && walk.number < editor->top + area.height &&
           next_row(&walk, area.width))
        if (walk.number > editor->top)
            draw_text(area.y + walk.number - 1 - editor->top, area.x, area.width,
                      arena_text(&arena, walk.row));
    draw_cursor(area.y + row - editor->top, area.x + smaller(column, area.width - 1));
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
}
