#include "tests/unit/unit.h"

#include <limits.h>
#include <locale.h>

#include "tui/kit/editor.h"

enum { WIDTH = 12 };

static void press(struct editor *editor, int code)
{
    editor_key(editor, &(struct key){ .code = code });
}

static void remembered_rows_are_those_of_a_fresh_layout(void **state)
{
    static const int keys[] = { 'a',   'a',          'b',          'b',          ' ',    0x754C,
                                0x301, ALT(K_ENTER), K_BACKSPACE,  K_DELETE,     K_LEFT, K_RIGHT,
                                K_UP,  K_DOWN,       CONTROL('W'), CONTROL('Y'), K_HOME, K_END };
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 40; round++) {
        struct editor editor = { 0 };
        editor_height(&editor, WIDTH, 1);
        for (int step = 0; step < 300; step++) {
            press(&editor, keys[random_next(&seed) % COUNT(keys)]);
            struct editor fresh = { 0 };
            editor_set(&fresh, buf_text(&editor.text));
            int height = editor_height(&fresh, WIDTH, INT_MAX);
            assert_int_equal(editor_height(&editor, WIDTH, INT_MAX), height);
            assert_memory_equal(editor.row_starts, fresh.row_starts,
                                (size_t)height * sizeof(size_t));
            editor_free(&fresh);
        }
        editor_free(&editor);
    }
}

static void a_key_lays_out_only_the_rows_near_it(void **state)
{
    (void)state;
    struct arena arena = { 0 };
    struct editor editor = { 0 };
    editor_set(&editor, text_repeat("word ", 20000, &arena));
    int rows = editor_height(&editor, WIDTH, INT_MAX);
    press(&editor, 'x');
    assert_in_range(editor.known_rows, rows - 4, rows);
    press(&editor, K_HOME);
    press(&editor, 'x');
    press(&editor, K_DOWN);
    assert_int_equal(editor_height(&editor, WIDTH, 8), 8);
    assert_int_equal(editor.known_rows, 8);
    editor_free(&editor);
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(remembered_rows_are_those_of_a_fresh_layout),
        cmocka_unit_test(a_key_lays_out_only_the_rows_near_it),
    };
    setlocale(LC_CTYPE, "C.UTF-8");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
