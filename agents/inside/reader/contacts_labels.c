#include "agents/inside/reader/contacts_labels.h"

#include <glib.h>

#include "agents/inside/reader/lines.h"

/* Names are given without these. */
static const char *const makers[] = { "X-MS-", "X-EVOLUTION-", "X-KADDRESSBOOK-X-", "X-WAB-",
                                      "X-" };

static const struct {
    const char *names, *label;
} labels[] = {
    { "FN", "Name" },
    { "N", "Family and given names" },
    { "ORG", "Organisation" },
    { "TITLE ROLE", "Title" },
    { "TEL", "Phone" },
    { "ADR", "Address" },
    { "LABEL", "Address as printed" },
    { "BDAY", "Birthday" },
    { "ABDATE", "Date" },
    { "DEATHDATE", "Died" },
    { "URL", "Web site" },
    { "CATEGORIES", "Groups" },
    { "ABRELATEDNAMES", "Related" },
    { "SPOUSESNAME SPOUSE-NAME", "Spouse" },
    { "IMPP IMADDRESS", "Chat" },
    { "SOCIALPROFILE", "Profile" },
    { "MAIDENNAME", "Maiden name" },
    { "FBURL", "Free and busy times" },
    { "LANG", "Language" },
    { "TZ", "Time zone" },
    { "GEO", "Coordinates" },
};

static const char never_shown[] =
    "VERSION PRODID UID REV PHOTO LOGO SOUND KEY CLASS PROFILE SOURCE NAME MAILER KIND XML "
    "CLIENTPIDMAP SORT-STRING CALURI CALADRURI ABLABEL ABADR ABUID ABSHOWAS CARDPICTURE "
    "FILE-AS MOZILLA-HTML IMAGETYPE IMAGEHASH CREATED";
static const char *const never_shown_starts[] = { "OL-",          "APPLE-", "ADDRESSING-",
                                                  "SHARED-PHOTO", "IRMC-",  "RADICALE-" };

static struct slice without_maker(struct slice name)
{
    for (size_t i = 0; i < COUNT(makers); i++)
        if (starts_in_any_case(name, makers[i]))
            return slice_skip(name, slice_of(makers[i]).len);
    return name;
}

bool contacts_label(struct buf *out, struct slice name)
{
    name = without_maker(name);
    if (name.len == 0 || word_in(name, never_shown))
        return false;
    for (size_t i = 0; i < COUNT(never_shown_starts); i++)
        if (starts_in_any_case(name, never_shown_starts[i]))
            return false;
    for (size_t i = 0; i < COUNT(labels); i++) {
        if (word_in(name, labels[i].names)) {
            buf_puts(out, labels[i].label);
            return true;
        }
    }
    /* The others are words already, as SPOUSE and PHONETIC-LAST-NAME are. */
    buf_putc(out, g_ascii_toupper(name.ptr[0]));
    for (size_t i = 1; i < name.len; i++) {
        if (name.ptr[i] == '-')
            buf_putc(out, ' ');
        else
            buf_putc(out, g_ascii_tolower(name.ptr[i]));
    }
    return true;
}

bool contacts_is_date(struct slice name)
{
    return word_in(without_maker(name), "BDAY ANNIVERSARY ABDATE DEATHDATE");
}

bool contacts_is_use(struct slice type)
{
    return type.len > 0 && !word_in(type, "pref voice internet postal parcel dom intl x400 "
                                          "quoted-printable 8bit 7bit base64");
}

const char *contacts_android_label(bool is_event, long kind)
{
    static const char *const events[] = { "", "Anniversary", "Other", "Birthday" };
    static const char *const relations[] = {
        "",        "Assistant",   "Brother",  "Child",  "Domestic partner",
        "Father",  "Friend",      "Manager",  "Mother", "Parent",
        "Partner", "Referred by", "Relative", "Sister", "Spouse",
    };
    if (is_event && kind >= 0 && (size_t)kind < COUNT(events))
        return events[kind];
    if (!is_event && kind >= 0 && (size_t)kind < COUNT(relations))
        return relations[kind];
    return "";
}
