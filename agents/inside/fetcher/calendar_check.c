#include "agents/inside/fetcher/calendar_check.h"

#include <libxml/parser.h>
#include <libxml/xpath.h>
#include <libxml/xpathInternals.h>
#include <strings.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

bool is_whole_feed(struct slice untrusted_reply)
{
    static const char first[] = "BEGIN:VCALENDAR";
    static const char last[] = "END:VCALENDAR";
    struct slice text = untrusted_reply;
    if (slice_starts(text, BYTE_ORDER_MARK))
        text = slice_skip(text, sizeof BYTE_ORDER_MARK - 1);
    text = slice_trim(text);
    if (text.len < sizeof first + sizeof last)
        return false;
    if (strncasecmp(text.ptr, first, sizeof first - 1) != 0)
        return false;
    struct slice end = slice_skip(text, text.len - (sizeof last - 1));
    return strncasecmp(end.ptr, last, end.len) == 0;
}

/* False too if the reply is not well-formed XML. */
static bool satisfies(struct slice untrusted_reply, const char *xpath)
{
    int options = XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING;
    xmlDoc *document =
        xmlReadMemory(untrusted_reply.ptr, (int)untrusted_reply.len, NULL, NULL, options);
    if (document == NULL)
        return false;
    xmlXPathContext *context = xmlXPathNewContext(document);
    if (context == NULL)
        out_of_memory();
    xmlXPathRegisterNs(context, BAD_CAST "d", BAD_CAST "DAV:");
    xmlXPathRegisterNs(context, BAD_CAST "c", BAD_CAST "urn:ietf:params:xml:ns:caldav");
    xmlXPathObject *result = xmlXPathEvalExpression(BAD_CAST xpath, context);
    bool holds = result != NULL && xmlXPathCastToBoolean(result);
    xmlXPathFreeObject(result);
    xmlXPathFreeContext(context);
    xmlFreeDoc(document);
    return holds;
}

bool is_calendar_collection(struct slice untrusted_reply)
{
    return satisfies(untrusted_reply, "/d:multistatus//d:resourcetype/c:calendar");
}

/* A server says with a status of 500 or more, such as 507, that it has left events out. */
bool is_whole_collection(struct slice untrusted_reply)
{
    return satisfies(untrusted_reply, "/d:multistatus[not(.//d:status[contains(., ' 5')])]");
}

uint32_t count_events(const char *untrusted_reply)
{
    static const char start[] = "BEGIN:VEVENT";
    uint32_t count = 0;
    for (const char *at = untrusted_reply; *at != '\0'; at++)
        if (strncasecmp(at, start, sizeof start - 1) == 0)
            count++;
    return count;
}
