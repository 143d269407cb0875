/* The one allowlist: the normalizer builds its output from it, and trusted code checks that output
 * against it. It links no parser. */
#ifndef AIRLOCK_ALPHABET_H
#define AIRLOCK_ALPHABET_H

#include "base/buf.h"
#include "base/error.h"

enum glyph_kind { GLYPH_REFUSED, GLYPH_LETTER, GLYPH_MARK, GLYPH_JOINER, GLYPH_DIGIT, GLYPH_SIGN };

/* Two groups of scripts. Any other script has its ICU number. */
enum {
    SCRIPT_ACCENTED = 254, /* Latin, Greek, Cyrillic: nearly every accent is precomposed */
    SCRIPT_ARABIC = 255,   /* with Syriac, which shares its marks */
};
enum { ALPHABET_MARKS_MAX = 4, ALPHABET_INDENT = 3, ALPHABET_DEPTH_MAX = 4 };

/* How a character shows. What the person typed may hold any that does, whatever its kind. */
enum glyph_look { LOOK_UNSEEN, LOOK_ALONE, LOOK_ON_ANOTHER };

struct glyph {
    uint8_t kind, script, look;
};

/* White space is GLYPH_REFUSED here: it has rules of its own. */
struct glyph alphabet_glyph(int32_t code_point);

/* Where a word has got to. Starts as { 0 }, and again after white space. */
struct spelling {
    int32_t last;
    uint8_t script, marks;
};

/* Whether `code_point` may come next. If so, it is taken into `word`. */
bool alphabet_accept(struct spelling *word, int32_t code_point);
/* The same for the person's own words. */
bool alphabet_accept_typed(struct spelling *word, int32_t code_point);

/* Fails with ERR_POLICY unless every character is one that canonical prose may hold there. */
MUST_CHECK bool alphabet_check(struct slice untrusted_text, struct error *err);
/* The same for the person's own words, which may also hold any other character that can be seen. */
MUST_CHECK bool alphabet_check_typed(struct slice untrusted_text, struct error *err);

#endif
