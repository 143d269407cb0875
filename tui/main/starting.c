#include "tui/main/starting.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"

static void add(struct string_list *words, const char *word, struct arena *arena)
{
    ARENA_PUSH(arena, words->items, words->count, word);
}

static void allow(struct string_list *words, const char *how, const char *path, struct arena *arena)
{
    if (path == NULL)
        return;
    add(words, how, arena);
    add(words, path, arena);
}

/* A reader that may write nothing can follow a database that is in use only if these two exist.
 * Empty ones mean that all is in the database itself. */
static void make_database_side_files(void)
{
    static const char *const names[] = { "store/airlock.db-wal", "store/airlock.db-shm" };
    if (access(path_in(PLACE_STATE, "store/airlock.db"), F_OK) != 0)
        return;
    for (size_t i = 0; i < COUNT(names); i++) {
        int fd = open(path_in(PLACE_STATE, names[i]), O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
        fd_close(&fd);
    }
}

static void allow_for_audit(struct string_list *words, const struct session *session,
                            struct arena *arena)
{
    const struct invocation *call = session->call;
    mkdir(path_in(PLACE_STATE, "store"), 0700); /* the router may be about to make the log */
    make_database_side_files();
    allow(words, "--read", path_in(PLACE_STATE, "store"), arena);
    allow(words, "--read", path_in(PLACE_STATE, "keys/public"), arena);
    if (session->errand != NULL || call->arg_count == 0 || strcmp(call->args[0], "verify") != 0)
        return;
    allow(words, "--named", call->args[1], arena);
    allow(words, "--named", option(call, "checkpoint"), arena);
}

/* These are all the files that each program can open, beside the system's libraries and tables. */
static void allow_files(struct string_list *words, const struct session *session,
                        struct arena *arena)
{
    if (session->program == PROGRAM_AUDIT) {
        allow_for_audit(words, session, arena);
    } else if (session->program == PROGRAM_REVIEW) {
        allow(words, "--read", path_in(PLACE_STATE, "keys/person/sign"), arena);
        allow(words, "--read", path_in(PLACE_STATE, "keys/public"), arena);
        allow(words, "--device", "/dev/tty", arena); /* to ask for the passphrase */
    } else if (strcmp(session->call->command->name, "chat") == 0) {
        mkdir(path_in(PLACE_STATE, "unsent"), 0700);
        allow(words, "--write", path_in(PLACE_STATE, "unsent"), arena);
    }
}

const char *const *starting_prepare(const struct session *session, struct arena *arena)
{
    static const char *const programs[] = { [PROGRAM_TALK] = "airlock-talk",
                                            [PROGRAM_REVIEW] = "airlock-review",
                                            [PROGRAM_AUDIT] = "airlock-audit",
                                            [PROGRAM_ADMIN] = "airlock-admin" };
    struct string_list words = { 0 };
    if (session->program != PROGRAM_ADMIN) {
        add(&words, path_in(PLACE_LIBEXEC, "airlock-confine"), arena);
        allow_files(&words, session, arena);
        add(&words, "--", arena);
    }
    add(&words, path_in(PLACE_LIBEXEC, programs[session->program]), arena);
    if (session->errand != NULL)
        add(&words, ERRAND_WORD, arena);
    else
        for (size_t i = 1; session->argv[i] != NULL; i++)
            add(&words, session->argv[i], arena);
    add(&words, NULL, arena);
    return words.items;
}
