#include "tests/unit/unit.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/files.h"
#include "base/process.h"
#include "base/syscalls.h"
#include "base/utf8.h"

static void every_code_point_survives_utf8(void **state)
{
    (void)state;
    struct buf text = { 0 };
    for (int32_t point = 1; point <= 0x10FFFF; point++) {
        buf_truncate(&text, 0);
        utf8_put(&text, point);
        struct slice rest = buf_slice(&text);
        bool surrogate = point >= 0xD800 && point <= 0xDFFF;
        assert_int_equal(utf8_next(&rest), surrogate ? -1 : point);
    }
    buf_free(&text);
}

static void bad_utf8_is_refused_and_repaired(void **state)
{
    (void)state;
    const char *bad[] = { "\xC0\x80", "\xE0\x80\xAF", "\xF4\x90\x80\x80", "a\xE2\x82", "\x80" };
    for (size_t i = 0; i < COUNT(bad); i++) {
        struct buf mended = { 0 };
        assert_false(utf8_valid(slice_of(bad[i])));
        utf8_repair(&mended, slice_of(bad[i]));
        assert_true(mended.len > 0 && utf8_valid(buf_slice(&mended)));
        buf_free(&mended);
    }
    assert_false(utf8_valid((struct slice){ "a\0b", 3 }));
    assert_int_equal(utf8_prefix(slice_of("a\xC3\xA9"), 2).len, 1);
}

static void an_arena_array_keeps_its_items(void **state)
{
    (void)state;
    struct arena arena = { 0 };
    char **items = NULL;
    size_t count = 0;
    for (int i = 0; i < 1000; i++)
        ARENA_PUSH(&arena, items, count, arena_printf(&arena, "%d", i));
    assert_int_equal(count, 1000);
    assert_string_equal(items[0], "0");
    assert_string_equal(items[999], "999");
    arena_free(&arena);
}

static void within_means_whole_names(void **state)
{
    (void)state;
    assert_true(path_within("/a/b", "/a") && path_within("/a", "/a") && path_within("/a", "/"));
    assert_false(path_within("/ab", "/a") || path_within("/a", "/a/b"));
}

static void removal_follows_no_link_and_has_no_depth_limit(void **state)
{
    (void)state;
    char root[] = "/tmp/airlock-test-XXXXXX";
    struct error err;
    assert_non_null(mkdtemp(root));
    assert_int_equal(chdir(root), 0);
    assert_true(folder_make("kept", &err) && file_replace("kept/file", slice_of("x"), &err));
    assert_true(folder_make("tree", &err) && chdir("tree") == 0);
    assert_int_equal(symlink("../kept", "link"), 0);
    for (int depth = 0; depth < 3000; depth++)
        assert_true(mkdir("deep", 0700) == 0 && chdir("deep") == 0);
    assert_int_equal(mkdir("locked", 0), 0);
    assert_int_equal(chdir(root), 0);

    assert_true(folder_remove("tree", &err));
    assert_int_equal(access("tree", F_OK), -1);
    assert_int_equal(access("kept/file", F_OK), 0);
    assert_true(chdir("/") == 0 && folder_remove(root, &err));
}

static int probe_in_child(bool confined)
{
    struct error err;
    pid_t pid = fork();
    if (pid == 0 && confined && !syscalls_keep("", &err))
        _exit(99);
    if (pid == 0)
        _exit((socket(AF_INET, SOCK_STREAM, 0) >= 0) + (open("/", O_RDONLY) >= 0));
    return process_wait(pid);
}

static void a_confined_process_gets_no_socket_and_no_file(void **state)
{
    (void)state;
    assert_int_equal(probe_in_child(false), 2);
    assert_int_equal(probe_in_child(true), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_code_point_survives_utf8),
        cmocka_unit_test(bad_utf8_is_refused_and_repaired),
        cmocka_unit_test(an_arena_array_keeps_its_items),
        cmocka_unit_test(a_confined_process_gets_no_socket_and_no_file),
        cmocka_unit_test(within_means_whole_names),
        cmocka_unit_test(removal_follows_no_link_and_has_no_depth_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
