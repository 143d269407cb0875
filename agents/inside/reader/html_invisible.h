/* Which elements of a page a person would not see. This knows the usual ways; it is no browser. */
#ifndef AGENTS_READER_HTML_INVISIBLE_H
#define AGENTS_READER_HTML_INVISIBLE_H

#include <glib.h>
#include <gumbo.h>
#include <stdbool.h>

/* The value, or "" if the element has no such attribute. */
const char *html_attribute(const GumboNode *element, const char *name);
/* What its attribute `style` gives one of the space-separated `names`, in lower case, or NULL. The
 * caller frees it with g_free(). */
char *html_own_style(const GumboNode *element, const char *names);

/* Ordinary pages and mail also use the finer tricks for layout and animation, so only a draft,
 * which must rather lose text than carry it unseen, is `strict`. */
struct visibility {
    bool strict;
    GHashTable *selectors; /* what the style sheets make invisible */
    GHashTable *removing;  /* those of them that leave no gap */
    GHashTable *striking;  /* and what they strike out */
    bool sheets_white;     /* no style sheet has another background, though an element may */
    bool all_white; /* the page has no other background, so white text is invisible anywhere */
};

struct visibility visibility_for(const char *html, bool strict);
void visibility_add_sheet(struct visibility *visibility, const char *sheet);
/* A book's style sheets are files of their own, and these are all of them. */
void visibility_add_book(struct visibility *visibility, const char *sheets);
void visibility_free(struct visibility *visibility);
/* Whether an invisible element leaves a gap, as white text does. */
bool keeps_its_room(const struct visibility *visibility, const GumboNode *element);
bool is_struck_out(const struct visibility *visibility, const GumboNode *element);
bool is_invisible(const struct visibility *visibility, const GumboNode *element);

#endif
