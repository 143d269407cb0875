#include "agents/cell/sharing/survey.h"
#include "base/utf8.h"

static const char *const reasons[] = {
    [SHOWN] = "",
    [WITHHELD_OWN] = "Airlock's own",
    [WITHHELD_OWN_COPY] = "a backup or copy of Airlock's own files",
    [WITHHELD_CREDENTIAL] = "keys or passwords",
    [WITHHELD_NAME] = "its name suggests passwords, codes or a wallet",
    [WITHHELD_CONTENT] = "it seems to hold a key or passwords",
    [WITHHELD_LOG_EXPORT] = "an export of the audit log, which may hold private drafts",
    [WITHHELD_LINK_TARGET] = "a hidden link leads to it",
    [WITHHELD_DOT] = "name starts with a dot",
    [WITHHELD_BY_AIRLOCKIGNORE] = "named in .airlockignore",
    [WITHHELD_BY_GITIGNORE] = "named in .gitignore",
    [WITHHELD_HARD_LINK] = "hard link to a hidden file",
    [WITHHELD_SPECIAL] = "socket, pipe or device",
    [WITHHELD_REMOTE] = "network or cloud drive",
    [WITHHELD_MISSING] = "not found",
    [WITHHELD_NO_ACCESS] = "no permission",
    [WITHHELD_BAD_RULES] =
        "its .gitignore or .airlockignore cannot be read, or is not saved as UTF-8",
    [WITHHELD_TOO_DEEP] = "too many folders deep",
};

const char *entry_reason(const struct entry *entry, struct arena *arena)
{
    const char *reason = reasons[entry->withholding];
    if (entry->withholding != WITHHELD_LINK_TARGET)
        return reason;
    return arena_printf(arena, "%s: %s", reason, utf8_repaired(arena, slice_of(entry->link)));
}
