#include "airlock/inside/normalize/normalize.h"

#include <cmark-gfm.h>
#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>

#include "airlock/alphabet/alphabet.h"
#include "base/utf8.h"

static void strip_markdown(struct slice text, struct buf *out)
{
    cmark_node *root = cmark_parse_document(text.ptr, text.len, CMARK_OPT_VALIDATE_UTF8);
    cmark_iter *walk = cmark_iter_new(root);
    while (cmark_iter_next(walk) != CMARK_EVENT_DONE) {
        cmark_node *node = cmark_iter_get_node(walk);
        cmark_node_type type = cmark_node_get_type(node);
        if (type == CMARK_NODE_TEXT || type == CMARK_NODE_CODE || type == CMARK_NODE_CODE_BLOCK)
            buf_puts(out, cmark_node_get_literal(node));
        else if (type == CMARK_NODE_SOFTBREAK || type < CMARK_NODE_TEXT)
            buf_putc(out, ' ');
    }
    cmark_iter_free(walk);
    cmark_node_free(root);
}

bool normalize(struct slice untrusted_text, const char *data, struct arena *arena,
               struct normalized *out, struct error *err)
{
    (void)data;
    if (untrusted_text.len > NORMALIZE_MAX)
        return fail(err, ERR_LIMIT, "That text is over 1 MiB. Take a shorter part of it.");
    struct buf plain = { 0 }, text = { 0 };
    strip_markdown(untrusted_text, &plain);
    UErrorCode status = U_ZERO_ERROR;
    int32_t room = (int32_t)plain.len * 6 + 1, len;
    UChar *wide = arena_alloc(arena, (size_t)room * 4), *composed = wide + room;
    u_strFromUTF8(wide, room, &len, buf_text(&plain), (int32_t)plain.len, &status);
    len = unorm2_normalize(unorm2_getNFKCInstance(&status), wide, len, composed, room, &status);
    Pb__Removal *removal = codec_new(&pb__removal__descriptor, arena);
    struct spelling word = { 0 };
    for (int32_t i = 0, c; U_SUCCESS(status) && i < len;) {
        u_strToUTF32(&c, 1, NULL, composed + i, U16_IS_LEAD(composed[i]) ? 2 : 1, &status);
        i += U16_LENGTH(c);
        bool first = word.last == 0;
        if (u_isUWhiteSpace(c)) {
            word = (struct spelling){ 0 };
        } else if (alphabet_accept(&word, c)) {
            buf_puts(&text, first && text.len > 0 ? " " : "");
            utf8_put(&text, c);
        } else {
            removal->count++;
        }
    }
    *out = (struct normalized){ .text = arena_strdup(arena, buf_text(&text)) };
    if (removal->count > 0)
        ARENA_PUSH(arena, out->removed, out->removed_count, removal);
    buf_free(&plain);
    buf_free(&text);
    return U_SUCCESS(status) || fail(err, ERR_FAILED, "That text could not be read as Unicode.");
}
