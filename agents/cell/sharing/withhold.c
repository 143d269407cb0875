#include "agents/cell/sharing/withhold.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "agents/cell/sharing/content.h"
#include "agents/cell/sharing/name_words.h"

/* In any case of letters. */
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
    "bitwarden*export*\nlastpass*export*\n*passwords*.csv\npasswords.txt\nlogins.csv\nwallet.dat\n"
    "*.wallet\n*.2fas\nUTC--*Z--*\n"
    /* WireGuard, and the parts of Airlock's database that have no fixed start */
    "wg[0-9]*.conf\nairlock.db-*\n";

/* "server.key.bak" is judged as "server.key". */
static const char *const endings_of_copies[] = { "~", ".bak", ".backup", ".old", ".orig", ".save" };

static const char *const store_markers[] = { "key3.db",    "key4.db", "Local State",
                                             "Login Data", ".gpg-id", "private-keys-v1.d" };

void withhold_rules_for_names(struct withhold_rules *rules, struct arena *arena)
{
    *rules = (struct withhold_rules){ .vocabulary = vocabulary_make(arena) };
    rules->credentials = ignore_parse(NULL, slice_of(credentials), 0, true, arena);
}

void withhold_rules_init(struct withhold_rules *rules, struct string_list shown,
                         struct arena *arena)
{
    struct stat *own = arena_alloc(arena, (PLACE_DATA + 1) * sizeof *own);
    for (enum place place = PLACE_CONFIG; place <= PLACE_DATA; place++)
        stat(path_in(place, ""), &own[place]); /* zeros match no folder */
    withhold_rules_for_names(rules, arena);
    rules->own = own;
    rules->shown = shown;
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

bool withhold_is_guess(enum withholding withholding)
{
    return withholding >= WITHHELD_CREDENTIAL && withholding <= WITHHELD_LINK_TARGET;
}

bool withhold_is_overruled(const struct withhold_rules *rules, const char *path)
{
    for (size_t i = 0; i < rules->shown.count; i++)
        if (strcmp(rules->shown.items[i], path) == 0)
            return true;
    return false;
}

static bool exists(int folder, const char *path)
{
    return faccessat(folder, path, F_OK, AT_SYMLINK_NOFOLLOW) == 0;
}

enum withholding withhold_by_marker(int folder, const char *name)
{
    if (strcmp(name, "keys") == 0 && exists(folder, "keys/public/router-sign"))
        return WITHHELD_OWN_COPY;
    if (strcmp(name, "store") == 0 && exists(folder, "store/airlock.db"))
        return WITHHELD_OWN_COPY;
    if (strcmp(name, "public") == 0 && exists(folder, "public/router-sign") &&
        exists(folder, "person"))
        return WITHHELD_OWN_COPY;
    if (withhold_marks_a_store(name))
        return WITHHELD_CREDENTIAL;
    return SHOWN;
}

bool withhold_marks_a_store(const char *name)
{
    for (size_t i = 0; i < COUNT(store_markers); i++)
        if (strcmp(name, store_markers[i]) == 0)
            return true;
    return false;
}

static bool is_copy_of_credential(const struct withhold_rules *rules, struct slice path,
                                  bool is_folder)
{
    char original[PATH_MAX];
    for (size_t i = 0; i < COUNT(endings_of_copies); i++) {
        if (!slice_ends(path, endings_of_copies[i]) || path.len >= sizeof original)
            continue;
        size_t len = path.len - strlen(endings_of_copies[i]);
        memcpy(original, path.ptr, len);
        original[len] = '\0';
        return ignore_matches(rules->credentials, original, is_folder);
    }
    return false;
}

/* Keynote gives its presentations the ending of a key. */
static bool is_presentation(const char *path, const struct stat *info)
{
    return S_ISREG(info->st_mode) && slice_ends(slice_of(path), ".key") && content_is_zip(path);
}

static bool is_named_as_credential(const struct withhold_rules *rules, const char *path,
                                   const struct stat *info)
{
    if (ignore_matches(rules->credentials, path, S_ISDIR(info->st_mode)))
        return !is_presentation(path, info);
    return is_copy_of_credential(rules, slice_of(path), S_ISDIR(info->st_mode));
}

enum withholding withhold_always(const struct withhold_rules *rules, const char *path,
                                 const struct stat *info)
{
    for (enum place place = PLACE_CONFIG; place <= PLACE_DATA; place++)
        if (info->st_ino == rules->own[place].st_ino && info->st_dev == rules->own[place].st_dev)
            return WITHHELD_OWN;
    if (is_named_as_credential(rules, path, info) && !withhold_is_overruled(rules, path))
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
    const char *name = strrchr(path, '/') + 1;
    if (name[0] == '.')
        return WITHHELD_DOT;
    if (ignore_matches(rules->airlockignore, path, S_ISDIR(info->st_mode)))
        return WITHHELD_BY_AIRLOCKIGNORE;
    if (ignore_matches(rules->gitignore, path, S_ISDIR(info->st_mode)))
        return WITHHELD_BY_GITIGNORE;
    if (name_suggests_secret(rules->vocabulary, name, S_ISDIR(info->st_mode)) &&
        !withhold_is_overruled(rules, path))
        return WITHHELD_NAME;
    return SHOWN;
}

bool withhold_by_name(const struct withhold_rules *rules, const char *path, bool is_folder)
{
    const char *name = strrchr(path, '/') + 1;
    if (name[0] == '.' || ignore_matches(rules->credentials, path, is_folder))
        return true;
    if (is_copy_of_credential(rules, slice_of(path), is_folder))
        return true;
    return name_suggests_secret(rules->vocabulary, name, is_folder);
}
