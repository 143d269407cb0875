#include "tui/kit/synced.h"

#include <ctype.h>
#include <dirent.h>
#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>
#include <mntent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/buf.h"

/* A folder's name, or a word in it, as in "OneDrive - Contoso". */
static const char *const names[] = {
    "dropbox",      "onedrive",     "nextcloud",   "owncloud",      "google drive", "google-drive",
    "google_drive", "googledrive",  "gdrive",      "insync",        "icloud",       "iclouddrive",
    "pcloud",       "pclouddrive",  "megasync",    "seafile",       "seadrive",     "syncthing",
    "tresorit",     "tresors",      "koofr",       "kdrive",        "hidrive",      "magentacloud",
    "jottacloud",   "proton drive", "protondrive", "synologydrive", "yandex.disk",  "cloudstorage",
};
/* These are everyday words too, so they count only as a whole name, spelled so. */
static const char *const whole_names[] = { "MEGA", "My Drive", "Mobile Documents" };

/* What sync programs keep at the top of their folder. The .dropbox of a home is only settings. */
static const char *const marks[] = {
    ".dropbox.cache",
    ".stfolder",
    ".sync",
    ".debris",
    ".megaignore",
    ".nextcloudsync.log",
    ".owncloudsync.log",
    ".sync_*.db",
    "._sync_*.db",
    ".csync_journal.db",
    ".tmp.drivedownload",
    ".grive",
    ".insync-trash",
    ".SynologyWorkingDirectory",
};

/* FUSE file systems that only show this machine's own disks in another way. */
static const char *const local_fuse[] = {
    "bindfs",    "cryfs",    "encfs",   "exfat",    "ext4",    "fuse-overlayfs",
    "gocryptfs", "mergerfs", "ntfs-3g", "securefs", "unionfs", "veracrypt",
};

static bool has_word(const char *path, const char *word)
{
    for (const char *at = strcasestr(path, word); at != NULL; at = strcasestr(at + 1, word)) {
        bool starts = at == path || !isalpha((unsigned char)at[-1]);
        if (starts && !islower((unsigned char)at[strlen(word)]))
            return true;
    }
    return false;
}

static bool has_synced_name(const char *name)
{
    for (size_t i = 0; i < COUNT(names); i++)
        if (has_word(name, names[i]))
            return true;
    for (size_t i = 0; i < COUNT(whole_names); i++)
        if (strcmp(name, whole_names[i]) == 0)
            return true;
    return false;
}

static bool has_mark(const char *folder)
{
    DIR *listing = opendir(folder);
    if (listing == NULL)
        return false;
    bool found = false;
    for (struct dirent *entry = readdir(listing); entry != NULL && !found; entry = readdir(listing))
        for (size_t i = 0; entry->d_name[0] == '.' && i < COUNT(marks); i++)
            found |= fnmatch(marks[i], entry->d_name, 0) == 0;
    closedir(listing);
    return found;
}

/* A disk that is mounted through FUSE has the type "fuseblk", and so is not among these. */
static bool is_remote_type(const char *type)
{
    if (strcmp(type, "fuse") == 0 || strcmp(type, "davfs") == 0)
        return true;
    if (!slice_starts(slice_of(type), "fuse."))
        return false;
    for (size_t i = 0; i < COUNT(local_fuse); i++)
        if (strcmp(type + strlen("fuse."), local_fuse[i]) == 0)
            return false;
    return true;
}

static bool lies_in(const char *path, const char *folder)
{
    if (strcmp(folder, "/") == 0)
        return true;
    size_t len = strlen(folder);
    return strncmp(path, folder, len) == 0 && (path[len] == '/' || path[len] == '\0');
}

bool is_on_remote_mount(const char *real_path, const char *mounts)
{
    FILE *table = setmntent(mounts, "re");
    if (table == NULL)
        return false;
    bool remote = false;
    size_t longest = 0;
    for (struct mntent *mount = getmntent(table); mount != NULL; mount = getmntent(table)) {
        if (strlen(mount->mnt_dir) < longest || !lies_in(real_path, mount->mnt_dir))
            continue;
        longest = strlen(mount->mnt_dir);
        remote = is_remote_type(mount->mnt_type);
    }
    endmntent(table);
    return remote;
}

bool folder_looks_synced(const char *folder)
{
    char real[PATH_MAX];
    if (realpath(folder, real) == NULL)
        return false;
    if (is_on_remote_mount(real, "/proc/self/mounts"))
        return true;
    for (char *above = real; strcmp(above, "/") != 0; above = dirname(above))
        if (has_synced_name(strrchr(above, '/') + 1) || has_mark(above))
            return true;
    return false;
}

bool file_looks_synced(const char *path)
{
    char *copy = xasprintf("%s", path);
    bool synced = folder_looks_synced(dirname(copy));
    free(copy);
    return synced;
}
