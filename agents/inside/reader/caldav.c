/* A CalDAV server's "multistatus" reply, stored as it came. Each of its responses holds one small
 * calendar in a calendar-data element, and together they are read as one. */
#include <string.h>

#include "agents/inside/reader/package.h"

struct reply {
    struct buf calendars;
    bool is_multistatus;
    size_t unread; /* responses that should have held a calendar, and did not */
};

/* False if it holds no whole calendar. One that is cut off would swallow those after it. */
static bool add_data(struct reply *reply, const xmlNode *data)
{
    xmlChar *content = xmlNodeGetContent(data);
    struct slice text = slice_trim(slice_of(content != NULL ? (const char *)content : ""));
    bool whole =
        starts_in_any_case(text, "BEGIN:VCALENDAR") &&
        starts_in_any_case(slice_skip(text, text.len - strlen("END:VCALENDAR")), "END:VCALENDAR");
    if (whole) {
        buf_append(&reply->calendars, text);
        buf_putc(&reply->calendars, '\n');
    }
    xmlFree(content);
    return whole;
}

static void add_response(const xmlNode *node, void *context)
{
    struct reply *reply = context;
    if (xml_is(node, "multistatus"))
        reply->is_multistatus = true;
    if (!xml_is(node, "response"))
        return;
    for (const xmlNode *child = node->children; child != NULL; child = child->next) {
        const xmlNode *data = xml_child(xml_child(child, "prop"), "calendar-data");
        if (data != NULL && add_data(reply, data))
            return;
    }
    /* Some servers list the collection itself too. It speaks up only to say that it left some out.
     */
    struct slice address = slice_trim(slice_of(xml_text(xml_child(node, "href"))));
    bool cut_short = strstr(xml_text(xml_child(node, "status")), " 507") != NULL;
    if (cut_short || !slice_ends(address, "/"))
        reply->unread++;
}

bool read_caldav(const struct source *source, struct result *result)
{
    struct package package = { .result = result };
    struct reply reply = { 0 };
    xml_walk(&package, source->bytes, "response", add_response, &reply);
    package_close(&package);
    bool ok = result->problem == 0;
    if (ok && !reply.is_multistatus)
        ok = give_up(result, DAMAGED, "it is not a calendar server's reply");
    if (reply.calendars.len == 0)
        buf_puts(&reply.calendars, "BEGIN:VCALENDAR\nEND:VCALENDAR\n");
    struct source calendars = *source;
    calendars.bytes = buf_slice(&reply.calendars);
    calendars.hints.type = NULL;
    if (ok)
        ok = read_as(KIND_CALENDAR, &calendars, result);
    if (ok && reply.unread > 0)
        buf_printf(&result->text,
                   "[Not read: the server left out, or cut off, at least %zu of "
                   "this calendar's entries.]\n",
                   reply.unread);
    buf_free(&reply.calendars);
    return ok;
}
