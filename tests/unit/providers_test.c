/* The table of mail providers, as a pure function: nothing here connects. */
#include "tui/admin/accounts/providers.h"

#include <string.h>

#include "tests/unit/unit.h"

static void common_addresses_have_their_hosts(void **state)
{
    (void)state;
    struct error err;
    assert_string_equal(provider_host("a@gmail.com", &err), "imap.gmail.com");
    assert_string_equal(provider_host("A.B+c@GoogleMail.COM", &err), "imap.gmail.com");
    assert_string_equal(provider_host("a@me.com", &err), "imap.mail.me.com");
    assert_string_equal(provider_host("a@yahoo.co.uk", &err), "imap.mail.yahoo.com");
    assert_string_equal(provider_host("jürgen@gmx.de", &err), "imap.gmx.net");
}

static void a_lookalike_has_no_host(void **state)
{
    (void)state;
    static const char *const addresses[] = {
        "a@gmail.com.example", "a@notgmail.com", "gmail.com", "a@gmail.com@example.org",
        "a@yahoo.example",     "a@live.example", "a@*",       "",
    };
    for (size_t i = 0; i < COUNT(addresses); i++) {
        struct error err;
        assert_null(provider_host(addresses[i], &err));
        assert_int_equal(err.code, ERR_NOT_FOUND);
    }
}

static void those_that_take_no_password_are_named(void **state)
{
    (void)state;
    static const char *const addresses[] = { "a@outlook.com", "a@hotmail.co.uk", "a@Live.fr",
                                             "a@outlook.com.br", "a@msn.com" };
    struct error err;
    for (size_t i = 0; i < COUNT(addresses); i++) {
        assert_null(provider_host(addresses[i], &err));
        assert_non_null(strstr(err.message, "OAuth"));
    }
    assert_null(provider_host("a@proton.me", &err));
    assert_non_null(strstr(err.message, "no IMAP"));
    assert_false(provider_takes_passwords("Outlook.Office365.com", &err));
    assert_true(provider_takes_passwords("imap.gmail.com", &err));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(common_addresses_have_their_hosts),
        cmocka_unit_test(a_lookalike_has_no_host),
        cmocka_unit_test(those_that_take_no_password_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
