#include "tui/talk/forget.h"

#include <stdlib.h>

#include "base/files.h"
#include "base/paths.h"
#include "tui/admin/audit/log.h"
#include "tui/kit/phrases.h"
#include "tui/talk/unsent.h"

const char forget_warning[] =
    "This erases the conversation, what was moved into it, its drafts and its working files, and "
    "cannot be undone. What already went to the web stays in the audit log.";

/* The conversations that were moved into this one, and are gone too. */
#define MOVED_IN                                                                                   \
    "SELECT conversation FROM audit WHERE kind = 'move' AND json_extract(facts, '$.into') = %Q "   \
    "AND conversation NOT IN (SELECT id FROM conversations)"

static const char *count_of(sqlite3 *log, const char *id, const char *kinds, const char *noun,
                            struct arena *arena)
{
    const char *count =
        log_lookup(log, arena,
                   "SELECT count(*) FROM audit WHERE +kind IN (%s) AND conversation IN "
                   "(SELECT %Q UNION " MOVED_IN ")",
                   kinds, id, id);
    return counted(strtoull(count, NULL, 10), noun, arena);
}

static const char *what_is_kept(sqlite3 *log, const char *id, struct arena *arena)
{
    const char *copy = log_lookup(log, arena,
                                  "SELECT id FROM audit JOIN conversations ON id = "
                                  "json_extract(facts, '$.into') WHERE conversation = %Q",
                                  id);
    return arena_printf(
        arena,
        "Kept in the audit log, because they went to the web: %s and %s from it, and each draft "
        "that you approved.\nKept too: when each thing happened, without the private words.\n%s"
        "Backups, exports and saved answers are not touched, nor what a restore set aside.\n",
        count_of(log, id, "'web_message', 'approve'", "message", arena),
        count_of(log, id, "'search', 'fetch'", "web request", arena),
        copy[0] == '\0' ? ""
                        : arena_printf(arena,
                                       "It was moved into conversation %s, which keeps its copy "
                                       "until you forget that one too.\n",
                                       copy));
}

static bool erase_files(const char *id, struct arena *arena, struct error *err)
{
    return !id_valid(id) ||
           (folder_remove(path_in(PLACE_STATE, arena_printf(arena, "scratch/%s", id)), err) &&
            (unsent_store(id, slice_of("")) ||
             fail(err, ERR_FILE, "What you had typed there could not be erased. Check the disk.")));
}

static bool erase_files_of_moved(sqlite3 *log, const char *id, struct arena *arena,
                                 struct error *err)
{
    struct slice ids = slice_of(
        log_lookup(log, arena, "SELECT group_concat(conversation) FROM (" MOVED_IN ")", id));
    for (struct slice moved; slice_split(&ids, ',', &moved);)
        if (!erase_files(arena_text(arena, moved), arena, err))
            return false;
    return true;
}

const char *forget(struct client *client, const char *id, struct arena *arena, struct error *err)
{
    sqlite3 *log = NULL;
    bool ok = client_call(client, REQUEST(FORGET, forget, ID(id)), arena, err) != NULL &&
              erase_files(id, arena, err) && log_open(&log, client, err) &&
              erase_files_of_moved(log, id, arena, err);
    const char *kept = ok ? what_is_kept(log, id, arena) : NULL;
    sqlite3_close(log);
    return kept;
}
