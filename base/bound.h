/* The bound on a draft's hidden room assumes that the airlock is the only wide way from local to
 * web. Some settings open another. They keep working, and the person is told wherever it matters.
 */
#ifndef BASE_BOUND_H
#define BASE_BOUND_H

#include "base/settings.h"

/* Whether the web side runs on another machine, and what to call the one that it runs on. */
bool web_is_far(const struct settings *settings);
NEVER_NULL const char *web_machine_name(const struct settings *settings);

/* Whether that cell of the web side reads copies of its own, and not the system's files. */
bool web_agent_has_copies(const struct settings *settings);
bool web_model_has_copies(const struct settings *settings);

/* What any gap means to a person. Its cause follows. */
#define BOUND_GAP_WORDS "Local could pass secrets to Web without asking you"
#define BOUND_VOID_WORDS "So the bound on hidden room does not hold."

struct bound_gap {
    const char *id; /* as the log and JSON have it */
    const char *cause, *cure;
};

/* The ids of all that void the bound under these settings. */
struct string_list bound_gaps(const struct settings *settings, struct arena *arena);
/* An id from a later release gets general words. */
NEVER_NULL const struct bound_gap *bound_gap_find(const char *id);

/* The name under which the log's settings records list those ids. It is no setting itself. */
#define BOUND_GAPS_KEY "bound.void"

#endif
