/* OpenDocument's styles: how text looks, and how lists are numbered. */
#ifndef AGENTS_READER_ODF_STYLES_H
#define AGENTS_READER_ODF_STYLES_H

#include "agents/inside/reader/clauses.h"
#include "agents/inside/reader/colours.h"
#include "agents/inside/reader/package.h"
#include "agents/inside/reader/pen.h"

struct odf_list_style {
    struct level levels[LEVELS];
    struct counts *last; /* of the last list in this style, which the next may continue */
};

struct odf_styles {
    struct arena *arena;
    GHashTable *styles, *lists, *fonts;
    struct odf_list_style *outline; /* that numbers headings, or NULL */
};

/* What a style and those that it inherits from add up to. */
struct odf_style {
    bool invisible;
    long ink, marker, ground; /* colours; the marker lies behind letters alone */
    const char *list; /* the name of a paragraph's list style, or NULL if it says nothing of one */
};

struct odf_styles odf_styles_new(struct arena *arena);
void odf_styles_free(struct odf_styles *styles);
#define ODF_STYLES "style list-style outline-style font-face"
/* Takes one of those elements, whole. */
void odf_styles_add(struct odf_styles *styles, const xmlNode *node);

struct odf_style odf_style_named(const struct odf_styles *styles, const char *name);
/* Fills in the colours that `inner` leaves unset. */
void odf_inherit_colours(struct odf_style *inner, struct odf_style outer);
bool odf_is_lost_in_its_ground(struct odf_style style);
/* The look of text in this style, within text that looks like `outer`. */
struct look odf_look(const struct odf_styles *styles, const char *name, struct look outer);
/* Whether the attribute is one of the space-separated `values`. */
bool odf_has(const xmlNode *node, const char *attribute, const char *values);

#endif
