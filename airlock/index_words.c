/* Runs at build time: reads a table of words, and prints its index. */
#include <unistd.h>

#include "airlock/word_table.h"
#include "base/files.h"

static bool print_index(struct slice text, struct error *err)
{
    struct buf index = { 0 };
    word_table_index(text, &index);
    bool ok = fd_write_all(STDOUT_FILENO, buf_slice(&index));
    if (!ok)
        error_errno(err, ERR_FILE, "An index could not be written. Make room on the disk.",
                    "standard output");
    buf_free(&index);
    return ok;
}

int main(void)
{
    struct buf text = { 0 };
    struct error err;
    bool ok = fd_read_all(STDIN_FILENO, UINT32_MAX, &text, &err);
    if (ok)
        ok = print_index(buf_slice(&text), &err);
    buf_free(&text);
    if (!ok)
        return error_report(&err);
    return 0;
}
