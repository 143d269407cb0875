/* One JSON value, built within a budget. */
#include <string.h>

#include "agents/inside/importer/importer.h"
#include "base/utf8.h"

enum { VALUE_COST = 160 }; /* about what jansson needs for a value and its key */

/* The source gives UTF-8, but JSON's escapes can still spell a NUL, or half of a surrogate pair.
 * Such a half arrives as three bytes, and becomes one U+FFFD. */
static void repair(struct buf *out, struct slice rest)
{
    while (rest.len > 0) {
        struct slice at = rest;
        int32_t code_point = utf8_next(&rest);
        if (code_point < 0 && slice_starts(at, "\xED"))
            rest = slice_skip(at, 3);
        if (code_point <= 0)
            code_point = UTF8_REPLACEMENT;
        utf8_put(out, code_point);
    }
}

/* The array or object that the next value goes into. NULL if it was too deep or too costly. */
static json_t *innermost(const struct tree *tree)
{
    if (tree->depth == 0 || tree->depth > TREE_DEPTH_MAX)
        return NULL;
    return tree->open[tree->depth - 1];
}

static void attach(json_t *parent, const char *key, json_t *value)
{
    int failed;
    if (json_is_array(parent))
        failed = json_array_append_new(parent, value);
    else
        failed = json_object_set_new_nocheck(parent, key, value);
    if (failed)
        out_of_memory();
}

void tree_add(struct tree *tree, json_t *value)
{
    bool opens = json_is_object(value) || json_is_array(value);
    tree->cost += VALUE_COST + tree->key.len;
    json_t *parent = innermost(tree);
    if (tree->depth == 0) {
        tree->root = value;
    } else if (parent == NULL || tree->cost > TREE_MAX) {
        json_decref(value);
        value = NULL;
    } else {
        attach(parent, buf_text(&tree->key), value);
    }
    if (opens) {
        if (tree->depth < TREE_DEPTH_MAX)
            tree->open[tree->depth] = value;
        tree->depth++;
    }
    buf_truncate(&tree->key, 0);
}

void tree_add_text(struct tree *tree, struct slice untrusted_text)
{
    struct buf repaired = { 0 };
    struct slice text = untrusted_text;
    /* Pictures come as data: addresses, and would use up the budget. */
    if (slice_starts(text, "data:") && text.len > 4 * KIB && !memchr(text.ptr, ' ', text.len))
        text.len = 0;
    tree->cost += text.len;
    if (tree->cost > TREE_MAX)
        text.len = 0;
    if (!utf8_valid(text)) {
        repair(&repaired, text);
        text = buf_slice(&repaired);
    }
    tree_add(tree, json_stringn_nocheck(text.ptr, text.len));
    buf_free(&repaired);
}

void tree_key(struct tree *tree, struct slice untrusted_key)
{
    buf_truncate(&tree->key, 0);
    repair(&tree->key, untrusted_key);
}

void tree_close(struct tree *tree)
{
    tree->depth--;
}

void tree_clear(struct tree *tree)
{
    json_decref(tree->root);
    buf_free(&tree->key);
    tree->root = NULL;
    tree->depth = 0;
    tree->cost = 0;
}
