#include "tui/kit/passphrase.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { PASSPHRASE_BYTES = 1000 };

bool passphrase_can_be_typed(const char *passphrase)
{
    return strlen(passphrase) <= PASSPHRASE_BYTES && strpbrk(passphrase, "\r\n") == NULL;
}

bool input_passphrase(const char *prompt, char out[static PASSPHRASE_MAX], struct error *err)
{
    char *typed = isatty(STDIN_FILENO) ? getpass(prompt) : fgets(out, PASSPHRASE_MAX, stdin);
    if (typed == NULL)
        return fail(err, ERR_POLICY,
                    "This needs your passphrase. Run it in a terminal, or give the passphrase as a "
                    "line of standard input.");
    if (typed != out) {
        snprintf(out, PASSPHRASE_MAX, "%s", typed);
        explicit_bzero(typed, strlen(typed));
    }
    out[strcspn(out, "\r\n")] = '\0';
    if (!passphrase_can_be_typed(out))
        return fail(err, ERR_LIMIT, "That passphrase is too long. Use at most 1,000 bytes.");
    return true;
}
