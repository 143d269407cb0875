/* The two command lines that make a cell: bubblewrap's, and that of `enter`, which it runs. */
#ifndef AGENTS_PLAN_H
#define AGENTS_PLAN_H

#include "agents/cell/profile.h"

/* One read-only mount of the host's programs or data. */
struct bind {
    size_t source_at;   /* its place in bubblewrap's command line */
    const char *source; /* the original, even if a copy has taken its place there */
    const char *inside;
    int held; /* for a cell that is built ahead: the source, or -1 if there was none */
};

struct plan {
    struct arena arena;
    const char *name; /* of the profile */
    struct profile profile;
    struct settings settings;
    const char *scratch;  /* the conversation's folder, or NULL */
    const char *account;  /* the account's folder, or NULL */
    const char *attached; /* that of its attached files, or NULL */
    const char *root;     /* the image that stands in for the system's folders, or NULL */
    struct string_list bwrap, enter;
    struct string_list shown; /* the host's folders that appear at their own paths */
    struct bind *binds;
    size_t bind_count;
    bool has_copies;            /* each of those is to be swapped for a copy */
    bool is_hopeful;            /* they are checked only while the cell is built */
    int copies_lock;            /* held until they are checked */
    int status;                 /* where bubblewrap reports on a cell that is built ahead, or -1 */
    int gate;                   /* a hopeful cell runs nothing until this is closed */
    struct string_list to_copy; /* what the settings add to the profile's list */
};

/* plan.c: what the other parts are written in. The paths live in the plan's arena. */
void plan_add(struct plan *plan, struct string_list *line, const char *const *words);
#define BWRAP(plan, ...) plan_add(plan, &(plan)->bwrap, (const char *[]){ __VA_ARGS__, NULL })
#define ENTER(plan, ...) plan_add(plan, &(plan)->enter, (const char *[]){ __VA_ARGS__, NULL })
const char *plan_join(struct plan *plan, const char *folder, const char *name);
const char *plan_parent(struct plan *plan, const char *path);
/* Follows links as far as the path exists, since the rest may be made later. */
const char *plan_real(struct plan *plan, const char *path);
/* The setting SIDE.NAME, or nothing if `side` is NULL. */
struct string_list plan_setting(struct plan *plan, const char *side, const char *name);
/* The folder that another agent's home is copied from. */
const char *plan_template(struct plan *plan, const char *side);
/* Mounts it read-only, with bubblewrap's `option`. */
void plan_bind(struct plan *plan, const char *option, const char *source, const char *inside);
/* Has it copied whole, if the cell gets copies. */
void plan_want(struct plan *plan, const char *inside);
/* Both show a file or a folder read-only; the first at its own path. */
void plan_show(struct plan *plan, const char *path);
void plan_show_at(struct plan *plan, const char *source, const char *inside);
bool plan_is_shown(const struct plan *plan, const char *path);
/* If `source` is a link, puts one with the same target at `inside`. */
bool plan_copy_link(struct plan *plan, const char *source, const char *inside);

/* refusals.c. Every cell checks the settings of both sides, so a bad change is refused at once. */
MUST_CHECK bool plan_check_settings(struct plan *plan, struct error *err);
bool plan_meets_shared(struct plan *plan, const char *path);
/* Whether a cell makes this top folder for itself, or it is the kernel's. */
bool plan_is_reserved(const char *path);

/* mounts.c adds every mount and its Landlock grant, some of them through the next three. */
MUST_CHECK bool plan_mounts(struct plan *plan, struct error *err);
/* folders.c: the shared folders, less what is withheld in them. */
MUST_CHECK bool plan_folders(struct plan *plan, struct error *err);
/* copies.c: brings the copies up to date, and mounts them in place of the originals. */
MUST_CHECK bool plan_copies(struct plan *plan, struct error *err);
/* For a hopeful plan, which leaves them as they are. */
MUST_CHECK bool plan_confirm_copies(struct plan *plan);
const char *plan_copies_folder(struct plan *plan, const char *copier);
/* copies_check.c. `command` is what the copier would now be run with. */
bool copies_are_current(struct plan *plan, const char *folder, struct string_list command);
/* ../engine/cell_plan.c: the built-in model's server. */
void plan_server(struct plan *plan);
/* programs.c: another agent. */
MUST_CHECK bool plan_programs(struct plan *plan, struct error *err);

/* ahead.c, for a profile that says so. The first two come before the cell is built. */
void ahead_note_sources(struct plan *plan);
MUST_CHECK bool ahead_ask_for_status(struct plan *plan, struct error *err);
/* Reads what is waiting at `status`. False also if that does not say. */
MUST_CHECK bool ahead_has_succeeded(const struct plan *plan);
/* Sleeps until the input is complete or the cell has ended. False if the cell is out of date. */
MUST_CHECK bool ahead_await_use(const struct plan *plan, int bwrap_pidfd);

#endif
