/* The address rules, as pure functions: nothing here looks up a name or connects. */
#include "tests/unit/unit.h"

#include "agents/brokers/target.h"

static struct address address_of(const char *text)
{
    struct address address;
    assert_true(address_parse(&address, text));
    return address;
}

static void expect_reach(enum reach wanted, const char *list, struct networks networks)
{
    struct arena arena = { 0 };
    for (struct slice rest = slice_of(list), item; slice_split(&rest, ' ', &item);) {
        const char *text = arena_text(&arena, item);
        enum reach reach = address_reach(address_of(text), networks);
        if (reach != wanted)
            fail_msg("%s has reach %d, not %d\n", text, reach, wanted);
    }
    arena_free(&arena);
}

static void ranges_end_where_they_should(void **state)
{
    (void)state;
    struct networks none = { 0 };
    expect_reach(REACH_MACHINE, "0.0.0.0 127.0.0.0 127.255.255.255 :: ::1", none);
    expect_reach(REACH_HOUSE,
                 "10.0.0.0 10.255.255.255 100.64.0.0 100.127.255.255 169.254.0.0 169.254.255.255 "
                 "172.16.0.0 172.31.255.255 192.168.0.0 192.168.255.255 fc00:: fdff::1 fe80::1 "
                 "febf::1 fec0::1",
                 none);
    expect_reach(REACH_NOBODY,
                 "0.0.0.1 0.255.255.255 192.0.0.8 192.0.2.1 192.88.99.1 198.18.0.0 198.19.255.255 "
                 "198.51.100.1 203.0.113.1 224.0.0.1 239.255.255.250 240.0.0.0 255.255.255.255 "
                 "::2 100::1 1fff::1 2001:1ff::1 2001:db8::1 3fff::1 4000::1 ff02::1",
                 none);
    expect_reach(REACH_PUBLIC,
                 "1.0.0.0 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 126.255.255.255 "
                 "128.0.0.0 169.253.255.255 169.255.0.0 172.15.255.255 172.32.0.0 192.167.255.255 "
                 "192.169.0.0 198.17.255.255 198.20.0.0 223.255.255.255 2000::1 2001:200::1 "
                 "2003::1 2a00::1",
                 none);
}

static void ipv4_cannot_hide_in_ipv6(void **state)
{
    (void)state;
    struct networks none = { 0 };
    expect_reach(REACH_MACHINE, "::ffff:127.0.0.1 ::ffff:7f00:1", none);
    expect_reach(REACH_HOUSE, "::ffff:10.0.0.1", none);
    expect_reach(REACH_NOBODY,
                 "::127.0.0.1 ::ffff:0:127.0.0.1 64:ff9b::127.0.0.1 64:ff9b::192.168.0.1 "
                 "64:ff9b:1::10.0.0.1 2002:7f00:1::1 2002:b00:1::1 2001:0:b00:1::80ff:fffe",
                 none);
    expect_reach(REACH_PUBLIC, "::ffff:11.0.0.1 64:ff9b::11.0.0.1", none);
}

static void this_machine_and_its_links_are_not_public(void **state)
{
    (void)state;
    struct network items[] = { { address_of("11.0.4.9"), 96 + 22 },
                               { address_of("192.168.1.5"), 96 + 24 },
                               { address_of("2a00:1:2:3::9"), 128 } };
    struct networks networks = { items, COUNT(items) };
    expect_reach(REACH_MACHINE, "11.0.4.9 192.168.1.5 2a00:1:2:3::9", networks);
    expect_reach(REACH_HOUSE, "192.168.1.6 2a00:1:2:3:ffff::1", networks);
    expect_reach(REACH_NOBODY, "11.0.4.0 11.0.7.255 64:ff9b::11.0.4.9", networks);
    expect_reach(REACH_PUBLIC, "11.0.3.255 11.0.8.0 2a00:1:2:4::9", networks);
}

static void one_bad_address_spoils_a_name(void **state)
{
    (void)state;
    struct networks none = { 0 };
    struct target target = { .addresses = { address_of("11.0.0.1"), address_of("10.0.0.1") },
                             .address_count = 1 };
    assert_true(target_within(&target, none, REACH_PUBLIC, REACH_PUBLIC));
    target.address_count = 2;
    assert_false(target_within(&target, none, REACH_PUBLIC, REACH_PUBLIC));
    assert_false(target_within(&target, none, REACH_MACHINE, REACH_HOUSE));
}

static void a_server_is_known_under_any_name(void **state)
{
    (void)state;
    struct network own = { address_of("192.168.1.5"), 96 + 24 };
    struct networks networks = { &own, 1 };
    struct target a = {
        .host = "a", .port = 80, .addresses = { address_of("127.0.0.1") }, .address_count = 1
    };
    struct target b = { .host = "b", .port = 80, .address_count = 1 };
    const char *same[] = { "127.0.0.1", "127.9.9.9", "::1", "0.0.0.0", "192.168.1.5" };
    for (size_t i = 0; i < COUNT(same); i++) {
        b.addresses[0] = address_of(same[i]);
        assert_true(target_same_server(&a, &b, networks));
    }
    b.port = 81;
    assert_false(target_same_server(&a, &b, networks));
    b = (struct target){
        .host = "b", .port = 80, .addresses = { address_of("192.168.1.6") }, .address_count = 1
    };
    assert_false(target_same_server(&a, &b, networks));
}

static void only_plain_web_urls_parse(void **state)
{
    (void)state;
    const char *refused[] = { "",
                              "file:///etc/passwd",
                              "ftp://a.test/",
                              "gopher://a.test/",
                              "dict://a.test/",
                              "data:text/plain,a",
                              "javascript:alert(1)",
                              "http://me:secret@a.test/",
                              "http://a.test@b.test/",
                              "http://:secret@a.test/",
                              "http://a.test:0/",
                              "http://a.test:65536/",
                              "http://a.test/\r\nHost: b",
                              "http://a%ff.test/",
                              "http://" };
    struct arena arena = { 0 };
    struct target target;
    struct error err;
    for (size_t i = 0; i < COUNT(refused); i++)
        if (target_parse(&target, refused[i], &arena, &err))
            fail_msg("%s was accepted\n", refused[i]);
    assert_true(target_parse(&target, "a.test/b c#d", &arena, &err));
    assert_string_equal(target.url, "https://a.test/b%20c");
    assert_int_equal(target.port, 443);
    assert_true(target_parse(&target, "HTTP://[2a00::1]:81", &arena, &err));
    assert_string_equal(target.host, "2a00::1");
    assert_int_equal(target.port, 81);
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_end_where_they_should),
        cmocka_unit_test(ipv4_cannot_hide_in_ipv6),
        cmocka_unit_test(this_machine_and_its_links_are_not_public),
        cmocka_unit_test(one_bad_address_spoils_a_name),
        cmocka_unit_test(a_server_is_known_under_any_name),
        cmocka_unit_test(only_plain_web_urls_parse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
