#include "agents/inside/reader/zones.h"

#include <string.h>
#include <unicode/ucal.h>
#include <unicode/ustring.h>

#include "base/memory.h"

enum { NAME_MAX_UNITS = 96 };

/* Outlook writes "W. Europe Standard Time" for Europe/Berlin. ICU knows both kinds of name. */
static GTimeZone *system_zone(const char *name)
{
    UChar given[NAME_MAX_UNITS], found[NAME_MAX_UNITS] = { 0 };
    char location[NAME_MAX_UNITS * 3];
    UErrorCode status = U_ZERO_ERROR;
    int32_t len = 0;
    u_strFromUTF8(given, COUNT(given), &len, name, -1, &status);
    if (ucal_getTimeZoneIDForWindowsID(given, len, NULL, found, COUNT(found) - 1, &status) == 0)
        ucal_getCanonicalTimeZoneID(given, len, found, COUNT(found) - 1, NULL, &status);
    u_strToUTF8(location, sizeof location, NULL, found, -1, &status);
    if (U_FAILURE(status))
        return NULL;
    if (g_str_has_prefix(location, "GMT+") || g_str_has_prefix(location, "GMT-"))
        return g_time_zone_new_identifier(location + strlen("GMT"));
    /* ICU's names are the old ones, such as Asia/Calcutta, which a system may not have. */
    GTimeZone *zone = g_time_zone_new_identifier(name);
    return zone ? zone : g_time_zone_new_identifier(location);
}

/* Some programs put their own name first, as in "/mozilla.org/20050126_1/Europe/Berlin". */
static GTimeZone *named_zone(const char *name)
{
    GTimeZone *zone = system_zone(name);
    const char *slash = strchr(name, '/');
    for (; zone == NULL && name[0] == '/' && slash != NULL; slash = strchr(slash + 1, '/'))
        zone = system_zone(slash + 1);
    return zone;
}

/* libical takes a zone with no rules for UTC. */
static bool has_rules(icaltimezone *zone)
{
    icalcompiter each =
        icalcomponent_begin_component(icaltimezone_get_component(zone), ICAL_ANY_COMPONENT);
    for (; icalcompiter_deref(&each) != NULL; icalcompiter_next(&each)) {
        icalcomponent *rule = icalcompiter_deref(&each);
        if (icalcomponent_count_properties(rule, ICAL_DTSTART_PROPERTY) > 0 &&
            icalcomponent_count_properties(rule, ICAL_TZOFFSETTO_PROPERTY) > 0)
            return true;
    }
    return false;
}

bool zone_of_household_is_known(const char *name)
{
    GTimeZone *zone = g_time_zone_new_identifier(name);
    if (zone == NULL)
        return false;
    g_time_zone_unref(zone);
    return true;
}

struct zone zone_of(icalcomponent *calendar, icalproperty *property)
{
    static GHashTable *known;
    icalparameter *parameter = icalproperty_get_first_parameter(property, ICAL_TZID_PARAMETER);
    const char *name = parameter ? icalparameter_get_tzid(parameter) : NULL;
    struct zone zone = { 0 };
    if (name == NULL)
        return zone;
    zone.defined = icalcomponent_get_timezone(calendar, name);
    if (zone.defined != NULL && has_rules(zone.defined))
        return zone;
    zone.defined = NULL;
    if (known == NULL)
        known = g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(known, name))
        g_hash_table_insert(known, g_strdup(name), named_zone(name));
    zone.named = g_hash_table_lookup(known, name);
    zone.unknown = zone.named ? NULL : name;
    return zone;
}

time_t zone_instant(struct zone zone, icaltimetype time)
{
    struct tm fields = {
        .tm_year = time.year - 1900, .tm_mon = time.month - 1, .tm_mday = time.day, .tm_isdst = -1
    };
    if (time.is_date)
        return mktime(&fields);
    fields.tm_hour = time.hour;
    fields.tm_min = time.minute;
    fields.tm_sec = time.second;
    if (icaltime_is_utc(time))
        return timegm(&fields);
    if (zone.defined != NULL)
        return timegm(&fields) - icaltimezone_get_utc_offset(zone.defined, &time, NULL);
    if (zone.named == NULL)
        return mktime(&fields);
    gint64 wall = timegm(&fields);
    int interval = g_time_zone_adjust_time(zone.named, G_TIME_TYPE_DAYLIGHT, &wall);
    return wall - g_time_zone_get_offset(zone.named, interval);
}
