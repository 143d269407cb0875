#include "agents/inside/reader/archive_secrets.h"

#include <limits.h>
#include <string.h>

#include "agents/inside/encoding/encoding.h"

/* What only a copy of Airlock's state has, and what is then withheld is the folder above it. */
static const char *const own_markers[] = { "/keys/public/router-sign", "/store/airlock.db",
                                           "/public/router-sign" };

void secrets_begin(struct secrets *secrets)
{
    *secrets = (struct secrets){
        .closed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .ignored = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                         (GDestroyNotify)g_ptr_array_unref),
    };
    withhold_rules_for_names(&secrets->rules, &secrets->arena);
}

void secrets_end(struct secrets *secrets)
{
    g_hash_table_destroy(secrets->closed);
    g_hash_table_destroy(secrets->ignored);
    arena_free(&secrets->arena);
}

/* As "/a/b", with no "." or "..". The caller frees it. */
static char *absolute(const char *untrusted_path)
{
    return g_canonicalize_filename(untrusted_path + strspn(untrusted_path, "/"), "/");
}

void secrets_learn_name(struct secrets *secrets, const char *untrusted_path)
{
    char *path = absolute(untrusted_path);
    for (size_t i = 0; i < COUNT(own_markers); i++)
        if (g_str_has_suffix(path, own_markers[i]))
            g_hash_table_add(secrets->closed,
                             g_strndup(path, strlen(path) - strlen(own_markers[i])));
    for (char *slash = strrchr(path, '/'); slash != NULL; slash = strrchr(path, '/')) {
        *slash = '\0';
        if (withhold_marks_a_store(slash + 1))
            g_hash_table_add(secrets->closed, g_strdup(path));
    }
    g_free(path);
}

bool secrets_is_rules_file(const char *untrusted_path)
{
    const char *slash = strrchr(untrusted_path, '/');
    return withhold_is_rules_file(slash != NULL ? slash + 1 : untrusted_path);
}

void secrets_learn_rules(struct secrets *secrets, const char *untrusted_path,
                         const struct slice *lines)
{
    char *folder = absolute(untrusted_path);
    *strrchr(folder, '/') = '\0';
    if (lines == NULL || encoding_of(*lines, NULL).guessed) {
        g_hash_table_add(secrets->closed, folder);
        return;
    }
    struct buf decoded = { 0 };
    encoding_decode(&decoded, *lines, NULL);
    struct slice text = slice_of(arena_take(&secrets->arena, &decoded));
    if (!g_hash_table_contains(secrets->ignored, folder))
        g_hash_table_insert(secrets->ignored, g_strdup(folder), g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(secrets->ignored, folder),
                    (void *)ignore_parse(NULL, text, strlen(folder), false, &secrets->arena));
    g_free(folder);
}

static bool is_ignored(const GPtrArray *lists, const char *path, bool is_folder)
{
    for (unsigned i = 0; i < lists->len; i++)
        if (ignore_matches(lists->pdata[i], path, is_folder))
            return true;
    return false;
}

/* Walks down from the top, as the survey of a shared folder does. */
bool secrets_by_name(const struct secrets *secrets, const char *untrusted_path)
{
    char *path = absolute(untrusted_path);
    GPtrArray *lists = g_ptr_array_new();
    size_t len = strlen(path);
    bool withheld = len <= 1 || len >= PATH_MAX; /* a name that cannot be judged */
    for (size_t end = 0; end <= len && !withheld; end++) {
        bool is_folder = path[end] == '/';
        if (!is_folder && end < len)
            continue;
        char *step = g_strndup(path, end);
        withheld = g_hash_table_contains(secrets->closed, step);
        if (end > 0 && withhold_by_name(&secrets->rules, step, is_folder))
            withheld = true;
        if (end > 0 && is_ignored(lists, step, is_folder))
            withheld = true;
        GPtrArray *more = g_hash_table_lookup(secrets->ignored, step);
        if (more != NULL)
            g_ptr_array_extend(lists, more, NULL, NULL);
        g_free(step);
    }
    g_ptr_array_unref(lists);
    g_free(path);
    return withheld;
}

bool secrets_by_content(struct slice start, int64_t size)
{
    struct buf copy = { 0 };
    buf_append(&copy, (struct slice){ start.ptr, MIN(start.len, SECRETS_START_BYTES) });
    bool withheld = copy.len > 0 && content_judge_start(copy.ptr, copy.len, size) != SHOWN;
    buf_free(&copy);
    return withheld;
}
