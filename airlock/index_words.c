/* Runs at build time: reads a table of words, and prints its index. */
#include <unistd.h>

#include "airlock/word_table.h"
#include "base/files.h"

int main(void)
{
    struct buf text = { 0 }, index = { 0 };
    struct error err;
    bool ok = fd_read_all(STDIN_FILENO, UINT32_MAX, &text, &err);
    word_table_index(buf_slice(&text), &index);
    ok = ok && (fd_write_all(STDOUT_FILENO, buf_slice(&index)) ||
                fail_errno(&err, ERR_FILE, "An index could not be written. Make room on the disk.",
                           "standard output"));
    buf_free(&text);
    buf_free(&index);
    return ok ? 0 : error_report(&err);
}
