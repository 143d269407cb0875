/* Changing the person's never-send list. It keeps keyed hashes, so it cannot be shown. */
#ifndef TUI_ADMIN_SETUP_NEVER_SEND_H
#define TUI_ADMIN_SETUP_NEVER_SEND_H

#include "base/arena.h"
#include "base/error.h"

/* One way to write an entry. A name counts only where it is used as one: "Will", but not "will it".
 */
struct never_send_form {
    const char *text;
    bool is_name;
};

struct never_send_forms {
    struct never_send_form *items;
    size_t count;
};

/* Adds the forms of `text` to `forms`. */
typedef void never_send_former(const char *text, struct never_send_forms *forms,
                               struct arena *arena);

/* Case, spaces and punctuation in an entry do not matter. Adding one twice is no error; removing
 * one that is not there is ERR_NOT_FOUND. */
MUST_CHECK bool never_send_add(const char *entry, struct error *err);
/* Adds one entry that matches in all of the forms that `former` gives, and is removed as one. */
MUST_CHECK bool never_send_add_forms(struct never_send_form entry, never_send_former *former,
                                     struct error *err);
MUST_CHECK bool never_send_remove(const char *entry, struct error *err);
/* For many entries, none of them empty or with a line break. Both stop at the first that fails, and
 * `done` counts those before it. */
typedef bool never_send_changer(struct string_list lines, size_t *done, struct error *err);
MUST_CHECK never_send_changer never_send_add_lines, never_send_remove_lines;
MUST_CHECK bool never_send_count(size_t *count, struct error *err);
MUST_CHECK bool never_send_clear(struct error *err);

#endif
