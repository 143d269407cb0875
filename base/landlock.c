/* Turns a list of grants into a Landlock ruleset, and enters it. Every right over files that this
 * kernel knows of is denied unless a grant gives it. */
#include "base/landlock.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <stdint.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Rights that came after the oldest headers that we build with. */
#define FS_REFER (1ULL << 13)
#define FS_TRUNCATE (1ULL << 14)
#define FS_READ (LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR)
#define FS_OF_FILES                                                                                \
    (LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_READ_FILE |   \
     FS_TRUNCATE)

static const uint64_t rights_of[] = {
    [GRANT_LIST] = LANDLOCK_ACCESS_FS_READ_DIR,
    [GRANT_READ] = FS_READ,
    [GRANT_RUN] = FS_READ | LANDLOCK_ACCESS_FS_EXECUTE,
    [GRANT_DEVICE] = FS_READ | LANDLOCK_ACCESS_FS_WRITE_FILE | FS_TRUNCATE,
    [GRANT_WRITE] = ~(LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK),
};

static long abi_version(void)
{
    return syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

static uint64_t rights_known_to(long abi)
{
    uint64_t rights = FS_REFER - 1; /* the first version has all the bits below that one */
    if (abi >= 2)
        rights |= FS_REFER;
    if (abi >= 3)
        rights |= FS_TRUNCATE;
    return rights;
}

static bool add_rule(int ruleset, int fd, uint64_t rights)
{
    struct stat info;
    if (fstat(fd, &info) != 0)
        return false;
    if (!S_ISDIR(info.st_mode))
        rights &= FS_OF_FILES; /* the kernel refuses a folder's rights on a file */
    struct landlock_path_beneath_attr rule = { .allowed_access = rights, .parent_fd = fd };
    return syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
}

static bool add_grant(int ruleset, uint64_t known, struct grant grant)
{
    int fd = open(grant.path, O_PATH | O_CLOEXEC);
    if (fd < 0)
        return errno == ENOENT;
    bool ok = add_rule(ruleset, fd, rights_of[grant.kind] & known);
    close(fd);
    return ok;
}

static bool cannot_limit(const char *subject, struct error *err)
{
    return fail_errno(err, ERR_WALL,
                      "Airlock could not limit its access to files, so nothing was run. Check the "
                      "permissions of this path.",
                      subject);
}

static bool fill_and_enter(int ruleset, uint64_t known, const struct grant *grants, size_t count,
                           struct error *err)
{
    for (size_t i = 0; i < count; i++)
        if (!add_grant(ruleset, known, grants[i]))
            return cannot_limit(grants[i].path, err);
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        return cannot_limit("landlock", err);
    if (syscall(SYS_landlock_restrict_self, ruleset, 0) != 0)
        return cannot_limit("landlock", err);
    return true;
}

bool landlock_enter(const struct grant *grants, size_t count, struct error *err)
{
    long abi = abi_version();
    if (abi < 1)
        return fail_errno(err, ERR_WALL,
                          "This system has Landlock turned off, so nothing was run. Use Linux "
                          "5.13 or later, with landlock in the lsm= boot option.",
                          "landlock");
    struct landlock_ruleset_attr attributes = { .handled_access_fs = rights_known_to(abi) };
    int ruleset = (int)syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0);
    if (ruleset < 0)
        return cannot_limit("landlock", err);
    bool ok = fill_and_enter(ruleset, attributes.handled_access_fs, grants, count, err);
    close(ruleset);
    return ok;
}
