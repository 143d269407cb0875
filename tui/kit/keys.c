#include "tui/kit/keys.h"

#include <curses.h>

#include "base/utf8.h"
#include "tui/kit/keyboard.h"
#include "tui/kit/text.h"

enum { PASTE_PAUSE_MS = 3000, PASTE_MAX = 2 << 20, LONG_BURST_KEYS = 1000 };
enum { PASTE_END = KEY_MAX + 1, FIRST_DEFINED };

/* Curses knows most keys from the terminal's description. The sequences are those it may lack. */
static const struct special {
    int code, curses;
    const char *name, *sequence;
} specials[] = {
    { K_UP, KEY_UP, "↑", "\033[A" },
    { K_DOWN, KEY_DOWN, "↓", "\033[B" },
    { K_RIGHT, KEY_RIGHT, "Right", "\033[C" },
    { K_LEFT, KEY_LEFT, "Left", "\033[D" },
    { K_HOME, KEY_HOME, "Home", "\033[H" },
    { K_HOME, KEY_HOME, "Home", "\033[1~" },
    { K_END, KEY_END, "End", "\033[F" },
    { K_END, KEY_END, "End", "\033[4~" },
    { K_PAGE_UP, KEY_PPAGE, "PgUp", NULL },
    { K_PAGE_DOWN, KEY_NPAGE, "PgDn", NULL },
    { K_DELETE, KEY_DC, "Del", NULL },
    { K_F1, KEY_F(1), "F1", NULL },
    { K_F2, KEY_F(2), "F2", NULL },
    { K_TAB, '\t', "Tab", NULL },
    { K_ESCAPE, 27, "Esc", NULL },
    { K_ENTER, KEY_ENTER, "Enter", NULL },
    { K_ENTER, '\n', "Enter", NULL },
    { K_BACKSPACE, KEY_BACKSPACE, "Backspace", NULL },
    { K_BACKSPACE, '\b', "Backspace", NULL },
    { K_TOP, FIRST_DEFINED, "Ctrl-Home", "\033[1;5H" },
    { K_BOTTOM, FIRST_DEFINED + 1, "Ctrl-End", "\033[1;5F" },
    { ALT('b'), FIRST_DEFINED + 2, "Alt-b", "\033[1;5D" },
    { ALT('f'), FIRST_DEFINED + 3, "Alt-f", "\033[1;5C" },
    { ALT(K_ENTER), FIRST_DEFINED + 4, "Alt-Enter", "\033[13;2u" },
    { K_PASTE, FIRST_DEFINED + 5, "", "\033[200~" },
    { K_UNKNOWN, PASTE_END, "", "\033[201~" },
};

void keys_start(void)
{
    keypad(stdscr, TRUE);
    for (size_t i = 0; i < COUNT(specials); i++) {
        if (specials[i].sequence != NULL) {
            define_key(specials[i].sequence, 0);
            define_key(specials[i].sequence, specials[i].curses);
        }
    }
}

static size_t utf8_length(int first)
{
    if (first >= 0xF0)
        return 4;
    if (first >= 0xE0)
        return 3;
    return first >= 0xC2 ? 2 : 1;
}

/* We decode UTF-8 ourselves, since curses does not in the C locale. */
static int read_character(int first)
{
    char bytes[4] = { (char)first };
    size_t len = utf8_length(first);
    for (size_t i = 1; i < len; i++) {
        int next = keyboard_next(SEQUENCE_MS);
        if (next < 0x80 || next > 0xBF) {
            if (next != ERR)
                keyboard_put_back(next);
            return K_UNKNOWN;
        }
        bytes[i] = (char)next;
    }
    int32_t point = utf8_next(&(struct slice){ bytes, len });
    return point > 0 ? point : K_UNKNOWN;
}

static int code_of(int first)
{
    for (size_t i = 0; i < COUNT(specials); i++)
        if (specials[i].curses == first)
            return specials[i].code;
    return first > 0xFF ? K_UNKNOWN : read_character(first);
}

static int after_escape(void)
{
    int next = keyboard_next(0);
    if (next == '[' || next == 'O') {
        do /* skip a sequence that we do not know, up to the letter that ends it */
            next = keyboard_next(0);
        while (next >= ' ' && next < '@');
        return K_UNKNOWN;
    }
    if (next >= '\n' && next <= K_BACKSPACE && next != K_ESCAPE)
        return ALT(code_of(next));
    if (next != ERR)
        keyboard_put_back(next);
    return next == KEY_BACKSPACE ? ALT(K_BACKSPACE) : K_ESCAPE;
}

static const char *read_paste(void)
{
    static struct buf text;
    struct buf bytes = { 0 };
    int before = 0;
    /* PASTE_MAX is more than any field takes, so a paste that is cut there will be refused. */
    for (;;) {
        int byte = keyboard_next(PASTE_PAUSE_MS);
        if (byte == PASTE_END || byte == ERR)
            break;
        bool ends_line = byte == '\r' || (byte == '\n' && before != '\r');
        bool is_text = byte == '\t' || (byte >= ' ' && byte <= 0xFF);
        if (ends_line && bytes.len < PASTE_MAX)
            buf_putc(&bytes, '\n');
        else if (is_text && bytes.len < PASTE_MAX)
            buf_putc(&bytes, (char)byte);
        before = byte;
    }
    buf_truncate(&text, 0);
    utf8_repair(&text, buf_slice(&bytes));
    buf_free(&bytes);
    return buf_text(&text);
}

bool key_read(struct key *key, int ms)
{
    static size_t burst; /* how many keys came just before this one */
    int first = keyboard_next(ms);
    if (first == ERR)
        return false;
    *key = (struct key){ .code = first == K_ESCAPE ? after_escape() : code_of(first) };
    if (key->code == K_PASTE)
        key->pasted = read_paste();
    /* A long paste comes in pieces, and a line's end at the end of one must not send it. */
    int patience = burst >= LONG_BURST_KEYS ? SEQUENCE_MS : 0;
    int next = keyboard_next(patience);
    if (first == '\r' && next == '\n')
        next = keyboard_next(patience);
    if (next != ERR)
        keyboard_put_back(next);
    key->more_follows = next != ERR;
    key->in_burst = burst > 0 || key->more_follows;
    burst = key->more_follows ? burst + 1 : 0;
    return true;
}

bool key_is_text(int code)
{
    bool is_control = code < ' ' || (code >= K_BACKSPACE && code < 0xA0);
    return !is_control && code < K_UP;
}

const char *key_label(int code, struct arena *arena)
{
    for (size_t i = 0; i < COUNT(specials); i++)
        if (specials[i].code == code)
            return specials[i].name;
    if (code == 0)
        return "";
    if (code < ' ')
        return arena_printf(arena, "Ctrl-%c", code + '@');
    return arena_printf(arena, "%c", code);
}

bool key_moves(int code, int *at, int last, int page)
{
    const struct {
        int code, to;
    } moves[] = { { K_UP, *at - 1 },         { K_DOWN, *at + 1 },         { K_HOME, 0 },
                  { K_PAGE_UP, *at - page }, { K_PAGE_DOWN, *at + page }, { K_END, last } };
    for (size_t i = 0; i < COUNT(moves); i++) {
        if (moves[i].code == code) {
            *at = larger(0, smaller(moves[i].to, last));
            return true;
        }
    }
    return false;
}
