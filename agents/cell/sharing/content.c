/* These bytes are hostile, and this code is trusted. So nothing is parsed: a bounded start of the
 * file is compared with fixed strings, and no length or offset is ever taken from it. */
#include "agents/cell/sharing/content.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/utf8.h"

/* A key may follow a chain of certificates. A database names its tables in its first pages. */
enum { START_BYTES = 8 * KIB, DATABASE_START_BYTES = CONTENT_START_MAX };
/* Airlock's keys are bare bytes: see schemas/keys.h and tui/kit/signing_key.c. */
enum { BARE_KEY_BYTES = 32, SEALED_KEY_BYTES = 89 };
/* A plain backup is whole pages of a database, and then a hash: see tui/admin/backup/archive.h. */
enum { SMALLEST_PAGE_BYTES = 512, BACKUP_HASH_BYTES = 32 };
/* Count this up with any change to this file that is not a change to the table. */
enum { LOGIC_EDITION = 1 };

/* clang-format off */
#define FIXED(text) { text, sizeof(text) - 1 }
#define STARTS(text) .starts = FIXED(text)
#define THEN(offset, text) .at = (offset), .then = FIXED(text)
#define HOLDS(text) .holds = FIXED(text)
#define AND(text) .also = FIXED(text)
#define SQLITE "SQLite format 3"

/* A file bears a sign if it has all of the parts that are given. The first sign decides. */
static const struct sign {
    enum withholding verdict;
    struct slice starts;
    size_t at;
    struct slice then;
    struct slice holds, also;
} signs[] = {
    /* Airlock's database and its index. In a database that has grown, the list of tables may have
     * moved to the end, but the small table of recorded settings stays near the start. */
    { WITHHELD_OWN_COPY, STARTS(SQLITE), HOLDS("local.folders") },
    { WITHHELD_OWN_COPY, STARTS(SQLITE), HOLDS("local.model") },
    { WITHHELD_OWN_COPY, STARTS(SQLITE), HOLDS("model.file") },
    { WITHHELD_OWN_COPY, STARTS(SQLITE), HOLDS("CREATE TABLE audit_head") },
    { WITHHELD_OWN_COPY, STARTS(SQLITE), HOLDS("CREATE TABLE about (made INTEGER") },
    { WITHHELD_OWN_COPY, HOLDS("state/keys/person/"), AND("ustar") },
    /* Only a report says at its start whether it is private. */
    { WITHHELD_LOG_EXPORT, HOLDS("{\"seq\":"), AND("\"content_hash\":\"") },
    { WITHHELD_LOG_EXPORT, STARTS("seq,time,kind,direction,conversation,") },
    { WITHHELD_LOG_EXPORT, STARTS("<!doctype html>"), HOLDS("<h1>What left this house</h1>"),
      AND("it holds drafts and originals") },

    /* Private keys. The end of the line tells one from a sentence that names the label. */
    { WITHHELD_CONTENT, HOLDS("PRIVATE KEY-----\n") },
    { WITHHELD_CONTENT, HOLDS("PRIVATE KEY-----\r") },
    { WITHHELD_CONTENT, HOLDS("PRIVATE KEY-----\\") }, /* in a JSON string */
    { WITHHELD_CONTENT, HOLDS("-----BEGIN PGP PRIVATE KEY BLOCK") },
    { WITHHELD_CONTENT, HOLDS("-----BEGIN OpenVPN Static key") },
    { WITHHELD_CONTENT, HOLDS("AGE-SECRET-KEY-1") },
    { WITHHELD_CONTENT, STARTS("-----BEGIN "), HOLDS("PRIVATE KEY") },
    { WITHHELD_CONTENT, STARTS("---- BEGIN SSH2 ENCRYPTED PRIVATE KEY") },
    { WITHHELD_CONTENT, STARTS("PuTTY-User-Key-File-") },
    { WITHHELD_CONTENT, STARTS("untrusted comment:"), HOLDS("secret key\n") },
    { WITHHELD_CONTENT, STARTS("\x30\x82"), THEN(4, "\x02\x01\x00") }, /* PKCS #1 and #8 */
    { WITHHELD_CONTENT, STARTS("\x30\x81"), THEN(3, "\x02\x01\x00\x30") },
    { WITHHELD_CONTENT, STARTS("\x30\x2E\x02\x01\x00\x30") },
    { WITHHELD_CONTENT, STARTS("\x30\x77\x02\x01\x01\x04") },          /* SEC 1 */
    { WITHHELD_CONTENT, STARTS("\x30\x82"), THEN(4, "\x02\x01\x03\x30") }, /* PKCS #12 */
    { WITHHELD_CONTENT, STARTS("\x95"), THEN(3, "\x04") },             /* OpenPGP, not armoured */
    { WITHHELD_CONTENT, STARTS("\x94\x58\x04") },
    { WITHHELD_CONTENT, STARTS("\x94\x86\x04") },
    { WITHHELD_CONTENT, STARTS("\xFE\xED\xFE\xED") },                  /* Java */

    /* Networks and cloud accounts */
    { WITHHELD_CONTENT, HOLDS("\nPrivateKey"), AND("[Interface]") },
    { WITHHELD_CONTENT, HOLDS("\naws_secret_access_key") },
    { WITHHELD_CONTENT, HOLDS(" client-key-data: ") },
    { WITHHELD_CONTENT, HOLDS("\"refresh_token\":"), AND("\"client_secret\":") },
    { WITHHELD_CONTENT, STARTS("{"), HOLDS("\"client_secret\":") },
    { WITHHELD_CONTENT, STARTS("machine "), HOLDS("login "), AND("password ") },
    { WITHHELD_CONTENT, STARTS("Access key ID,Secret access key") },
    { WITHHELD_CONTENT, STARTS("# Netscape HTTP Cookie File") },

    /* Password managers, browsers, and their exports */
    { WITHHELD_CONTENT, STARTS("\x03\xD9\xA2\x9A") }, /* KeePass */
    { WITHHELD_CONTENT, STARTS("<?xml"), HOLDS("<KeePassFile") },
    { WITHHELD_CONTENT, STARTS("<?xml"), HOLDS("<KeyFile>") },
    { WITHHELD_CONTENT, STARTS("PWS3") },
    { WITHHELD_CONTENT, STARTS("kych") },
    { WITHHELD_CONTENT, STARTS("GnomeKeyring\n") },
    { WITHHELD_CONTENT, STARTS("KWALLET\n") },
    { WITHHELD_CONTENT, STARTS(SQLITE), HOLDS("CREATE TABLE logins (origin_url") },
    { WITHHELD_CONTENT, STARTS(SQLITE), HOLDS("CREATE TABLE moz_cookies") },
    { WITHHELD_CONTENT, STARTS(SQLITE), HOLDS("CREATE TABLE nssPrivate") },
    { WITHHELD_CONTENT, HOLDS("sername,password") },
    { WITHHELD_CONTENT, HOLDS("sername,Password") },
    { WITHHELD_CONTENT, HOLDS("sername\",\"password\"") },
    { WITHHELD_CONTENT, HOLDS("sername\",\"Password\"") },
    { WITHHELD_CONTENT, STARTS("folder,favorite,"), HOLDS(",login_password") },
    { WITHHELD_CONTENT, STARTS("\"Account\",\"Login Name\",\"Password\"") },
    { WITHHELD_CONTENT, STARTS("{"), HOLDS("\"encrypted\":"), AND("\"folders\":") }, /* Bitwarden */
    { WITHHELD_CONTENT, STARTS("{"), HOLDS("\"encryptedPassword\":") },

    /* Seeds of one-time codes, and wallets */
    { WITHHELD_CONTENT, HOLDS("otpauth://"), AND("secret=") },
    { WITHHELD_CONTENT, STARTS("otpauth-migration://") },
    { WITHHELD_CONTENT, STARTS("{"), HOLDS("\"secret\":"), AND("\"issuer\":") },
    { WITHHELD_CONTENT, STARTS("{"), HOLDS("\"secret\":"), AND("\"otp\":") },
    { WITHHELD_CONTENT, STARTS("["), HOLDS("\"secret\":"), AND("\"TOTP\"") },
    { WITHHELD_CONTENT, STARTS("{"), HOLDS("\"ciphertext\":"), AND("\"kdfparams\":") },
    { WITHHELD_CONTENT, STARTS("{"), HOLDS("\"xprv\":") },
    { WITHHELD_CONTENT, STARTS("{"), HOLDS("\"addr_history\":") }, /* Electrum */
    { WITHHELD_CONTENT, STARTS("# Wallet dump created by") },
    { WITHHELD_CONTENT, STARTS(SQLITE), HOLDS("CREATE TABLE main(key BLOB PRIMARY KEY") },
};
/* clang-format on */

static bool has_at(struct slice untrusted, size_t at, struct slice part)
{
    if (part.len == 0)
        return true;
    return untrusted.len >= at + part.len && memcmp(untrusted.ptr + at, part.ptr, part.len) == 0;
}

static bool has_anywhere(struct slice untrusted, struct slice part)
{
    return part.len == 0 || memmem(untrusted.ptr, untrusted.len, part.ptr, part.len) != NULL;
}

static bool bears(struct slice untrusted, const struct sign *sign)
{
    if (!has_at(untrusted, 0, sign->starts) || !has_at(untrusted, sign->at, sign->then))
        return false;
    return has_anywhere(untrusted, sign->holds) && has_anywhere(untrusted, sign->also);
}

/* The signs of text are ASCII, which UTF-16 spells with a NUL beside each letter. */
static struct slice without_encoding(char *untrusted, size_t len)
{
    struct slice start = { untrusted, len };
    if (slice_starts(start, "\xEF\xBB\xBF"))
        return slice_skip(start, 3);
    if (!slice_starts(start, "\xFF\xFE") && !slice_starts(start, "\xFE\xFF"))
        return start;
    size_t kept = 0;
    for (size_t i = 2; i < len; i++) {
        if (untrusted[i] != '\0') {
            untrusted[kept] = untrusted[i];
            kept++;
        }
    }
    return (struct slice){ untrusted, kept };
}

/* Three in five random bytes are not printable ASCII. A note in an old encoding has a few. */
static bool looks_random(struct slice untrusted)
{
    size_t unprintable = 0;
    for (size_t i = 0; i < untrusted.len; i++)
        if ((uint8_t)untrusted.ptr[i] < ' ' || (uint8_t)untrusted.ptr[i] > '~')
            unprintable++;
    return unprintable > untrusted.len / 5 && !utf8_valid(untrusted);
}

static bool is_bare_key(struct slice untrusted, int64_t size)
{
    if (size == SEALED_KEY_BYTES)
        return slice_starts(untrusted, "\x01") && looks_random(untrusted);
    return size == BARE_KEY_BYTES && looks_random(untrusted);
}

/* Gives the number of bytes that were read, or -1. */
static ssize_t read_start(const char *path, char *room, size_t size)
{
    int flags = O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_NOCTTY | O_CLOEXEC;
    /* Mail programs tell new mail by the time of access. Only a file's owner may leave it alone. */
    int fd = open(path, flags | O_NOATIME);
    if (fd < 0 && errno == EPERM)
        fd = open(path, flags);
    if (fd < 0)
        return -1;
    ssize_t got = read(fd, room, size);
    close(fd);
    return got;
}

enum withholding content_judge(const char *path, int64_t size)
{
    static char untrusted[DATABASE_START_BYTES];
    ssize_t got = read_start(path, untrusted, START_BYTES);
    if (got > 0 && slice_starts((struct slice){ untrusted, (size_t)got }, SQLITE))
        got = read_start(path, untrusted, DATABASE_START_BYTES);
    if (got < 0)
        return WITHHELD_NO_ACCESS;
    return content_judge_start(untrusted, (size_t)got, size);
}

enum withholding content_judge_start(char *untrusted, size_t len, int64_t size)
{
    bool is_database = slice_starts((struct slice){ untrusted, len }, SQLITE);
    if (is_database && size % SMALLEST_PAGE_BYTES == BACKUP_HASH_BYTES)
        return WITHHELD_OWN_COPY;
    if (!is_database && len > START_BYTES)
        len = START_BYTES;

    struct slice untrusted_start = without_encoding(untrusted, len);
    for (size_t i = 0; i < COUNT(signs); i++)
        if (bears(untrusted_start, &signs[i]))
            return signs[i].verdict;
    bool says_it_is_text = untrusted_start.len < len;
    if (!says_it_is_text && is_bare_key(untrusted_start, size))
        return WITHHELD_CONTENT;
    return SHOWN;
}

bool content_is_zip(const char *path)
{
    char untrusted[4];
    if (read_start(path, untrusted, sizeof untrusted) != sizeof untrusted)
        return false;
    return memcmp(untrusted, "PK\3\4", sizeof untrusted) == 0;
}

static uint64_t mix(uint64_t hash, struct slice part)
{
    for (size_t i = 0; i < part.len; i++)
        hash = hash * 31 + (uint8_t)part.ptr[i];
    return hash;
}

uint64_t content_edition(void)
{
    uint64_t hash = LOGIC_EDITION;
    for (size_t i = 0; i < COUNT(signs); i++) {
        hash = mix(hash + signs[i].at, signs[i].starts);
        hash = mix(hash, signs[i].then);
        hash = mix(hash, signs[i].holds);
        hash = mix(hash, signs[i].also);
    }
    return hash;
}
