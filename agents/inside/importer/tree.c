/* One JSON value, built within a budget. */
#include <string.h>

#include "agents/inside/importer/importer.h"
#include "base/utf8.h"

enum { VALUE_COST = 160 }; /* about what jansson needs for a value and its key */

/* A byte that is not UTF-8 comes from an editor that saved the file as Windows-1252. */
static void put_windows_byte(struct buf *out, char byte)
{
    static iconv_t converter;
    if (converter == NULL)
        converter = iconv_open("UTF-8", "WINDOWS-1252");
    char *in = &byte, *to = buf_reserve(out, 4);
    size_t left = 1, unused = 4;
    if ((intptr_t)converter == -1 || iconv(converter, &in, &left, &to, &unused) == (size_t)-1)
        utf8_put(out, UTF8_REPLACEMENT);
    else
        buf_commit(out, 4 - unused);
}

static void repair(struct buf *out, struct slice rest)
{
    while (rest.len > 0) {
        struct slice at = rest;
        int32_t code_point = utf8_next(&rest);
        if (code_point >= 0) {
            utf8_put(out, code_point > 0 ? code_point : UTF8_REPLACEMENT);
        } else if (at.len >= 3 && at.ptr[0] == '\xED' && (at.ptr[1] & 0xE0) == 0xA0) {
            utf8_put(out, UTF8_REPLACEMENT); /* half of an escaped pair */
            rest = slice_skip(at, 3);
        } else {
            put_windows_byte(out, at.ptr[0]);
        }
    }
}

void tree_add(struct tree *tree, json_t *value)
{
    bool opens = json_is_object(value) || json_is_array(value);
    tree->cost += VALUE_COST + tree->key.len;
    json_t *parent = tree->depth - 1 < TREE_DEPTH_MAX ? tree->open[tree->depth - 1] : NULL;
    if (tree->depth == 0) {
        tree->root = value;
    } else if (parent == NULL || tree->cost > TREE_MAX) {
        json_decref(value);
        value = NULL;
    } else if (json_is_array(parent)
                   ? json_array_append_new(parent, value)
                   : json_object_set_new_nocheck(parent, buf_text(&tree->key), value)) {
        out_of_memory();
    }
    if (opens && tree->depth < TREE_DEPTH_MAX)
        tree->open[tree->depth] = value;
    tree->depth += opens;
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
    *tree = (struct tree){ 0 };
}
