#include "tui/kit/synced.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/files.h"
#include "tests/unit/unit.h"

static const char mounts[] = "/dev/sda1 / ext4 rw 0 0\n"
                             "work: /home/ann/work\\040files fuse.rclone rw 0 0\n"
                             "/dev/sda2 /home/ann/work\\040files/disk ext4 rw 0 0\n"
                             "https://dav.example /mnt/dav fuse rw 0 0\n"
                             "gvfsd-fuse /run/user/1000/gvfs fuse.gvfsd-fuse rw 0 0\n"
                             "/dev/sdb1 /media/stick fuseblk rw 0 0\n"
                             "/home/ann/.vault /home/ann/vault fuse.gocryptfs rw 0 0\n";

static void only_mounts_of_other_machines_count(void **state)
{
    (void)state;
    char table[64];
    int fd = memfd_create("mounts", MFD_CLOEXEC);
    assert_true(fd_write_all(fd, slice_of(mounts)));
    snprintf(table, sizeof table, "/proc/self/fd/%d", fd);
    assert_true(is_on_remote_mount("/home/ann/work files", table));
    assert_true(is_on_remote_mount("/home/ann/work files/2027/tax", table));
    assert_true(is_on_remote_mount("/mnt/dav/a", table));
    assert_true(is_on_remote_mount("/run/user/1000/gvfs/drive", table));
    assert_false(is_on_remote_mount("/home/ann/work files/disk/a", table));
    assert_false(is_on_remote_mount("/mnt/david", table));
    assert_false(is_on_remote_mount("/media/stick", table));
    assert_false(is_on_remote_mount("/home/ann/vault/a", table));
    close(fd);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(only_mounts_of_other_machines_count) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
