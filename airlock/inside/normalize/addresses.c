/* Web addresses shrink to their registrable domain, since a path can carry anything:
 * https://shop.example.co.uk/a?b=c becomes example.co.uk. */
#include <ctype.h>
#include <libpsl.h>
#include <string.h>

#include "airlock/inside/normalize/rules.h"

enum { HOST_MAX = 255 };

/* Such as "com", but not the "txt" of a file's name. */
static bool has_known_ending(const char *host)
{
    const char *dot = strrchr(host, '.');
    if (dot == NULL)
        return false;
    return psl_is_public_suffix2(psl_builtin(), dot + 1, PSL_TYPE_ANY | PSL_TYPE_NO_STAR_RULE);
}

/* A host that has none, such as 192.0.2.1, stays whole. */
static const char *domain_of(const char *host)
{
    const char *dot = strrchr(host, '.');
    bool is_numeric = dot != NULL && isdigit((unsigned char)dot[1]);
    const char *domain = psl_registrable_domain(psl_builtin(), host);
    if (domain == NULL || is_numeric)
        return host;
    return domain;
}

/* With no scheme, only a known ending makes it an address. */
static bool write_domain(struct pass *pass, const struct match *match, struct buf *out)
{
    (void)pass;
    struct slice scheme = match->group[1];
    struct slice written = match->group[2];
    char host[HOST_MAX + 1] = "";
    for (size_t i = 0; i < written.len && i < HOST_MAX; i++)
        host[i] = (char)tolower((unsigned char)written.ptr[i]);
    if (written.len <= HOST_MAX)
        buf_puts(out, domain_of(host));
    return scheme.len > 0 || has_known_ending(host);
}

// clang-format off
#define ADDRESS(pattern) { REMOVED(WEB_ADDRESS), pattern TAIL, NULL, write_domain }
#define SCHEME "(?<![a-z])([a-z]{2,12}+://)"
#define NO_SCHEME "(?<![\\w@.-])()"
#define USER "(?:[^\\s/@]{1,200}+@)?"
#define LABEL "[\\p{L}\\d_-]++"
#define IPV6 "\\[[\\da-f:]{2,45}]"
/* The marks that end a sentence or close a bracket are not part of an address. */
#define TAIL "(?:[:/?#][^\\s<>\"]*[^\\s<>\".,;:!?)\\]']|/)?"

static const struct rule rules[] = {
    /* data:image/png;base64,AAAA goes whole, and mailto:ann@example.org?body=x keeps its address. */
    { REMOVED(ENCODED_DATA), "\\bdata:[a-z]{1,20}/[^\\s\"]++", "", NULL },
    { REMOVED(WEB_ADDRESS), "\\b(?:mailto|tel):([^\\s?]++)(?:\\?\\S++)?", "$1", NULL },

    /* The host may be empty, as in file:///a, or end in a dot. */
    IN_LINES_WITH("://"),
    ADDRESS(SCHEME USER "(" LABEL "(?:\\." LABEL ")*+|" IPV6 "|)(?:\\.(?=/))?"),

    /* www.example.org/a (but not a part of an email address) */
    IN_LINES_WITH("\\." LABEL),
    ADDRESS(NO_SCHEME "(" LABEL "(?:\\." LABEL ")++)(?![\\w@])"),
};
// clang-format on

void shrink_addresses(struct pass *pass)
{
    RULES_APPLY(pass, rules);
}
