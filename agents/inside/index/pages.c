#include "agents/inside/index/pages.h"

#include <fcntl.h>
#include <sodium.h>
#include <sqlite3.h>
#include <string.h>
#include <unistd.h>

/* The layout of a page is that of "Database File Format" in SQLite's manual. */
enum {
    FILE_HEADER_BYTES = 100,
    USABLE_BYTES = PAGE_BYTES - PAGE_CHECKSUM_BYTES,
    INTERIOR_INDEX = 2,
    INTERIOR_TABLE = 5,
    LEAF_INDEX = 10,
    LEAF_TABLE = 13,
    NEVER_WRITTEN_AT = 1 << 30, /* the page that SQLite keeps for locks */
};

static sqlite3_vfs *plain_vfs;
static const sqlite3_io_methods *plain_methods;

static size_t two_bytes(const uint8_t *at)
{
    return (size_t)at[0] << 8 | at[1];
}

/* In a page of rows, the gap lies between the list of their places and the first of them. Every
 * other page starts with a page number, whose first byte is 0 in any index below 256 GiB. */
static void clear_gap(uint8_t *page, int64_t offset)
{
    size_t header = offset == 0 ? FILE_HEADER_BYTES : 0;
    uint8_t type = page[header];
    bool leaf = type == LEAF_INDEX || type == LEAF_TABLE;
    if (!leaf && type != INTERIOR_INDEX && type != INTERIOR_TABLE)
        return;
    size_t header_bytes = leaf ? 8 : 12;
    size_t rows = two_bytes(page + header + 3);
    size_t gap_start = header + header_bytes + 2 * rows;
    size_t gap_end = two_bytes(page + header + 5);
    if (gap_start < gap_end && gap_end <= USABLE_BYTES)
        memset(page + gap_start, 0, gap_end - gap_start);
}

/* It covers the page's place too, so a page that was written over another is noticed. */
static void checksum(uint8_t sum[static PAGE_CHECKSUM_BYTES], const uint8_t *page, int64_t offset)
{
    uint8_t key[crypto_shorthash_KEYBYTES] = { 0 };
    memcpy(key, &offset, sizeof offset);
    crypto_shorthash(sum, page, USABLE_BYTES, key);
}

static int write_page(sqlite3_file *file, const void *bytes, int len, sqlite3_int64 offset)
{
    uint8_t page[PAGE_BYTES];
    if (len != PAGE_BYTES)
        return SQLITE_CORRUPT; /* it is not a database of ours */
    memcpy(page, bytes, sizeof page);
    clear_gap(page, offset);
    checksum(page + USABLE_BYTES, page, offset);
    return plain_methods->xWrite(file, page, len, offset);
}

static int open_file(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *got)
{
    static sqlite3_io_methods methods;
    (void)vfs;
    int status = plain_vfs->xOpen(plain_vfs, name, file, flags, got);
    if (status == SQLITE_OK && (flags & SQLITE_OPEN_MAIN_DB)) {
        plain_methods = file->pMethods;
        methods = *plain_methods;
        methods.xWrite = write_page;
        file->pMethods = &methods;
    }
    return status;
}

const char *pages_vfs(void)
{
    static sqlite3_vfs vfs;
    if (plain_vfs == NULL) {
        plain_vfs = sqlite3_vfs_find("unix-none");
        vfs = *plain_vfs;
        vfs.zName = "pages";
        vfs.xOpen = open_file;
        sqlite3_vfs_register(&vfs, false);
    }
    return vfs.zName;
}

bool pages_are_whole(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool whole = true;
    for (int64_t offset = 0; whole; offset += PAGE_BYTES) {
        uint8_t page[PAGE_BYTES];
        uint8_t sum[PAGE_CHECKSUM_BYTES];
        ssize_t got = pread(fd, page, sizeof page, offset);
        if (got == 0)
            break;
        whole = got == PAGE_BYTES;
        if (whole && offset != NEVER_WRITTEN_AT) {
            checksum(sum, page, offset);
            whole = memcmp(sum, page + USABLE_BYTES, sizeof sum) == 0;
        }
    }
    close(fd);
    return whole;
}
