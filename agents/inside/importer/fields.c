/* Ways to read a JSON value that allow any field to be absent, or of another type. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "agents/inside/importer/importer.h"

json_t *json_first(json_t *object, const char *const *keys)
{
    for (; *keys != NULL; keys++) {
        json_t *value = object;
        for (struct slice rest = slice_of(*keys), key; slice_split(&rest, '.', &key);) {
            char name[64];
            snprintf(name, sizeof name, "%.*s", (int)key.len, key.ptr);
            value = json_object_get(value, name);
        }
        if (value && !json_is_null(value) && !(json_is_string(value) && !json_string_length(value)))
            return value;
    }
    return NULL;
}

const char *json_text(const json_t *value)
{
    const char *text = json_string_value(value);
    return text ? text : "";
}

static double parse_time(const char *text)
{
    struct tm parts = { 0 }, zone = { 0 };
    const char *rest = strptime(text, "%Y-%m-%d", &parts);
    if (rest == NULL)
        return strtod(text, NULL);
    rest = rest[0] == '\0' ? NULL : strptime(rest + 1, "%H:%M:%S", &parts);
    if (rest != NULL)
        strptime(rest + strspn(rest, ".0123456789"), "%z", &zone);
    return (double)(timegm(&parts) - zone.tm_gmtoff);
}

int64_t json_time(const json_t *value)
{
    double time = parse_time(json_text(value)); /* numbers are kept as text too */
    if (!(time > 0 && time < 1e20))
        return 0;
    while (time >= 1e11) /* the year 5138 in seconds, so a smaller unit */
        time /= 1000;
    return (int64_t)time;
}
