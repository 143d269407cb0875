#include "tui/admin/accounts/providers.h"

#include <fnmatch.h>
#include <string.h>

#include "base/arena.h"

/* A password goes to this host, so each domain is spelled out. */
static const struct {
    const char *host, *domains;
} providers[] = {
    { "imap.gmail.com", "gmail.com googlemail.com" },
    { "imap.mail.me.com", "icloud.com me.com mac.com" },
    { "imap.fastmail.com", "fastmail.com fastmail.fm" },
    { "imap.mail.yahoo.com", "yahoo.com yahoo.co.uk yahoo.ca yahoo.com.au yahoo.de yahoo.es "
                             "yahoo.fr yahoo.it ymail.com rocketmail.com" },
    { "imap.aol.com", "aol.com" },
    { "imap.gmx.net", "gmx.de gmx.net gmx.at gmx.ch" },
    { "imap.gmx.com", "gmx.com" },
    { "imap.web.de", "web.de" },
    { "posteo.de", "posteo.de posteo.net" },
    { "imap.mailbox.org", "mailbox.org" },
    { "secureimap.t-online.de", "t-online.de" },
    { "imap.orange.fr", "orange.fr wanadoo.fr" },
    { "imap.free.fr", "free.fr" },
    { "imap.comcast.net", "comcast.net" },
    { "mail.btinternet.com", "btinternet.com" },
    { "imap.zoho.com", "zoho.com zohomail.com" },
    { "imap.yandex.com", "yandex.com yandex.ru" },
};

static const char oauth_domains[] = "outlook.com outlook.?? outlook.co*.?? hotmail.com hotmail.?? "
                                    "hotmail.co*.?? live.com live.?? live.co*.?? msn.com";
static const char oauth_hosts[] = "outlook.office365.com outlook.office.com imap-mail.outlook.com "
                                  "apidata.googleusercontent.com";
static const char without_imap[] = "proton.me protonmail.com protonmail.ch pm.me tuta.com tuta.io "
                                   "tutanota.com tutanota.de tutamail.com hey.com";

static bool is_among(const char *name, const char *patterns)
{
    struct arena arena = { 0 };
    struct slice rest = slice_of(patterns);
    struct slice pattern;
    bool found = false;
    while (!found && slice_split(&rest, ' ', &pattern))
        found = fnmatch(arena_text(&arena, pattern), name, FNM_CASEFOLD) == 0;
    arena_free(&arena);
    return found;
}

static bool needs_oauth(const char *name, struct error *err)
{
    return fail_with(err, ERR_POLICY,
                     "That provider needs OAuth, which Airlock does not support. Have it forward "
                     "your mail to another provider. For a calendar, use its address for "
                     "subscribing, which needs no login.",
                     "%s", name);
}

const char *provider_host(const char *address, struct error *err)
{
    const char *domain = "";
    const char *at = strrchr(address, '@');
    if (at != NULL)
        domain = at + 1;
    for (size_t i = 0; i < COUNT(providers); i++)
        if (is_among(domain, providers[i].domains))
            return providers[i].host;
    if (is_among(domain, oauth_domains))
        needs_oauth(domain, err);
    else if (is_among(domain, without_imap))
        error_set(err, ERR_POLICY,
                  "That provider has no IMAP server. If it has a bridge program, use the command "
                  "`airlock accounts add` with --host. Otherwise have it forward your mail to "
                  "another provider.",
                  domain);
    else
        error_set(err, ERR_NOT_FOUND,
                  "Airlock does not know that address's server. Look for \"IMAP\" in your "
                  "provider's help, and name the server with --host.",
                  domain);
    return NULL;
}

bool provider_takes_passwords(const char *host, struct error *err)
{
    if (is_among(host, oauth_hosts))
        return needs_oauth(host, err);
    return true;
}
