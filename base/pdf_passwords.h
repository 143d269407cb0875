/* The passwords of locked PDFs, which the person gave with `airlock files unlock`. They go only to
 * the cells that read files for the index, a draft or an attachment, and no agent runs in those.
 *
 * They are kept in secrets/pdf_passwords, in the state folder. Each is three texts that end in a
 * NUL: when it was given, the path of a file or a folder, and the password.
 *
 * A folder's password is tried on every PDF in it, so next month's payslip opens too. A locked PDF
 * in a mail or an archive must be saved out first. Backups hold the passwords. */
#ifndef BASE_PDF_PASSWORDS_H
#define BASE_PDF_PASSWORDS_H

#include "base/arena.h"
#include "base/error.h"

struct pdf_password {
    int64_t given; /* microseconds since 1970 */
    const char *path, *password;
};

struct pdf_passwords {
    struct pdf_password *items;
    size_t count;
};

MUST_CHECK bool pdf_passwords_load(struct pdf_passwords *all, struct arena *arena,
                                   struct error *err);
/* Keeps this one in the place of any other for `path`. With NULL, none is kept for it. */
MUST_CHECK bool pdf_passwords_set(const char *path, const char *password, struct error *err);
/* Appends those to try on a file, one to a line, unless `out` is NULL. A folder's are only for
 * files named *.pdf. Gives a number that changes when they do, and is 0 if there are none. */
int64_t pdf_passwords_for(struct pdf_passwords all, const char *path, struct buf *out);

#endif
