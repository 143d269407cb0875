#include "agents/cell/sharing/withhold.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"

/* In any case of letters. docs/files.md describes this list. */
static const char credentials[] =
    /* SSH, PGP and TLS */
    ".ssh\n.gnupg\nid_rsa*\nid_dsa*\nid_ecdsa*\nid_ed25519*\nssh_host_*_key\nsecring.*\n"
    "*.pem\n*.key\n*.ppk\n*.p8\n*.p12\n*.pfx\n*.jks\n*.keystore\n*.keytab\n*.ovpn\n"
    /* cloud accounts and programs' tokens */
    ".aws\n.azure\n.kube\n.docker\ngcloud/\n**/gh/hosts.yml\nkubeconfig\n*.kubeconfig\n"
    "rclone.conf\ncredentials\ncredentials.json\ncredentials.csv\n*_credentials.json\n"
    "*_credentials.csv\n*accesskeys*.csv\nrootkey.csv\nclient_secret*.json\n"
    "*service?account*.json\ntoken.json\nauth.json\nsecrets.json\nsecrets.toml\nsecrets.yml\n"
    "secrets.yaml\n*.tfstate\n*.tfstate.backup\n*.tfvars\n*.env\n.env.*\n_netrc\n"
    /* but a folder of that name more likely holds diplomas */
    "!credentials/\n"
    /* browsers, and the data of snaps, which lies outside the dot folders */
    ".mozilla\nlogins.json\ncookies.sqlite*\ncookies.txt\n**/snap/*/common\n**/snap/*/current\n"
    "**/snap/*/[0-9]\n**/snap/*/[0-9][0-9]\n**/snap/*/[0-9][0-9][0-9]*/\n"
    /* password managers, their exports, and wallets */
    ".password-store\npassword-store\nkeyrings\nkwalletd\n*.kdbx\n*.kdb\n*.psafe3\n*.keyring\n"
    "*.kwl\n*.keychain\n*.keychain-db\n*.opvault\n*.agilekeychain\n*.1pux\n*.1pif\n"
    "bitwarden*export*\nlastpass*export*\n*passwords*.csv\npasswords.txt\nlogins.csv\nwallet.dat\n";

static const char *const store_markers[] = { "key3.db",    "key4.db", "Local State",
                                             "Login Data", ".gpg-id", "private-keys-v1.d" };

void withhold_rules_init(struct withhold_rules *rules, struct arena *arena)
{
    struct stat *own = arena_alloc(arena, (PLACE_DATA + 1) * sizeof *own);
    for (enum place place = PLACE_CONFIG; place <= PLACE_DATA; place++)
        stat(path_in(place, ""), &own[place]); /* zeros match no folder */
    *rules = (struct withhold_rules){ ignore_parse(NULL, slice_of(credentials), 0, true, arena),
                                      .own = own };
}

bool withhold_rules_enter(struct withhold_rules *rules, const char *folder, struct arena *arena)
{
    if (!ignore_load(&rules->airlockignore, folder, ".airlockignore", arena))
        return false;
    return ignore_load(&rules->gitignore, folder, ".gitignore", arena);
}

bool withhold_is_rules_file(const char *name)
{
    return strcmp(name, ".airlockignore") == 0 || strcmp(name, ".gitignore") == 0;
}

bool withhold_marks_store(const char *name)
{
    for (size_t i = 0; i < COUNT(store_markers); i++)
        if (strcmp(name, store_markers[i]) == 0)
            return true;
    return false;
}

/* People name keys as they like. Only small files with no ending, or one of a key, are opened. */
static bool holds_private_key(const char *path, const struct stat *info)
{
    if (!S_ISREG(info->st_mode) || info->st_size > 32 * (off_t)KIB)
        return false;
    const char *name = strrchr(path, '/');
    const char *ending = strrchr(name, '.');
    if (ending != NULL && strcmp(ending, ".asc") != 0 && strcmp(ending, ".priv") != 0)
        return false;

    char start[64] = { 0 };
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return false;
    ssize_t got = read(fd, start, sizeof start - 1);
    close(fd);
    if (got <= 0)
        return false;
    /* PEM and OpenPGP fix these labels. */
    return strstr(start, "-----BEGIN ") != NULL && strstr(start, "PRIVATE KEY") != NULL;
}

enum withholding withhold_always(const struct withhold_rules *rules, const char *path,
                                 const struct stat *info)
{
    for (enum place place = PLACE_CONFIG; place <= PLACE_DATA; place++)
        if (info->st_ino == rules->own[place].st_ino && info->st_dev == rules->own[place].st_dev)
            return WITHHELD_OWN;
    if (ignore_matches(rules->credentials, path, S_ISDIR(info->st_mode)) ||
        holds_private_key(path, info))
        return WITHHELD_CREDENTIAL;
    if (S_ISDIR(info->st_mode) || S_ISREG(info->st_mode) || S_ISLNK(info->st_mode))
        return SHOWN;
    return WITHHELD_SPECIAL;
}

enum withholding withhold_check(const struct withhold_rules *rules, const char *path,
                                const struct stat *info)
{
    enum withholding always = withhold_always(rules, path, info);
    if (always != SHOWN)
        return always;
    if (strrchr(path, '/')[1] == '.')
        return WITHHELD_DOT;
    if (ignore_matches(rules->airlockignore, path, S_ISDIR(info->st_mode)))
        return WITHHELD_BY_AIRLOCKIGNORE;
    if (ignore_matches(rules->gitignore, path, S_ISDIR(info->st_mode)))
        return WITHHELD_BY_GITIGNORE;
    return SHOWN;
}
