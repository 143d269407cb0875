/* The person's settings: one table of keys, and the values that the settings file gives them. */
#ifndef BASE_SETTINGS_H
#define BASE_SETTINGS_H

#include "base/arena.h"
#include "base/error.h"

enum setting_type {
    SETTING_TEXT,
    SETTING_NUMBER,
    SETTING_CHOICE, /* one of `choices` */
    SETTING_SWITCH, /* on or off */
    SETTING_URL,    /* http or https, or empty */
    SETTING_PATH,   /* absolute, or empty */
    SETTING_PATHS,  /* a line for each */
    SETTING_HOSTS,  /* HOST:PORT, a line for each or with commas between */
    SETTING_PAIRS,  /* NAME=VALUE, a line for each */
    SETTING_SECRET, /* kept in a file of its own, which only a broker reads */
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order is that of the table */
struct setting {
    const char *key; /* section.name */
    enum setting_type type;
    const char *fallback;
    const char *help;
    const char *choices; /* with a space between */
    long min, max;
    bool is_command;  /* text that is split into words as a shell would */
    bool takes_files; /* paths that need not be folders */
};

extern const struct setting setting_table[];
extern const size_t setting_count;

const struct setting *setting_find(const char *key);
bool setting_is_list(const struct setting *setting);
bool setting_is_path(const struct setting *setting);
MUST_CHECK bool setting_check(const struct setting *setting, const char *value, struct error *err);
/* Checks a value, and adds a copy of it to those that the setting has so far. */
MUST_CHECK bool setting_add(const struct setting *setting, const char *value,
                            struct string_list *values, struct arena *arena, struct error *err);

struct settings {
    struct string_list *values; /* in the table's order */
};

/* A missing file gives the defaults. An error names the line. The values live in `arena`. */
MUST_CHECK bool settings_load(struct settings *out, struct arena *arena, struct error *err);

/* A key that is not in the table is our own bug, and aborts. */
NEVER_NULL const char *settings_text(const struct settings *settings, const char *key);
long settings_number(const struct settings *settings, const char *key);
bool settings_on(const struct settings *settings, const char *key);
struct string_list settings_list(const struct settings *settings, const char *key);
/* The model server's URL for "web" or "local". Empty means the built-in model. */
NEVER_NULL const char *settings_model_url(const struct settings *settings, const char *side);
/* Empty if no embedder is set. Otherwise a name that changes when its vectors would. */
NEVER_NULL const char *embedder_name(const struct settings *settings, struct arena *arena);
/* `out` stays empty when no secret is set. */
MUST_CHECK bool settings_secret(const char *key, struct buf *out, struct error *err);

/* Checks the values and writes them, keeping comments and all other lines. */
MUST_CHECK bool settings_store(const char *key, struct string_list values, struct error *err);
/* The same for a setting with one value. */
MUST_CHECK bool settings_store_one(const char *key, const char *value, struct error *err);

#endif
