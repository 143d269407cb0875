/* fields: a packed FindFields on standard input, and packed FoundFields on standard output. */
#include <string.h>
#include <unistd.h>

#include "agents/inside/fields/fields.h"
#include "base/files.h"

void fields_remark(Pb__FoundFields *found, const char *remark, struct arena *arena)
{
    for (size_t i = 0; i < found->n_remarks; i++)
        if (strcmp(found->remarks[i], remark) == 0)
            return;
    ARENA_PUSH(arena, found->remarks, found->n_remarks, remark);
}

/* A calendar file may stand in the middle of an answer. */
static void find_events(const char *text, Pb__FoundFields *found, struct arena *arena)
{
    const char *calendar = strstr(text, "BEGIN:VCALENDAR");
    if (calendar == NULL)
        calendar = strstr(text, "BEGIN:VEVENT");
    if (calendar != NULL)
        fields_of_calendar(calendar, found, arena);
    else
        fields_of_prose(text, found, arena);
}

int main(void)
{
    static struct arena arena;
    static struct buf input;
    static struct buf output;
    struct error err;
    if (!fd_read_all(STDIN_FILENO, WIRE_MAX, &input, &err))
        return error_report(&err);
    const Pb__FindFields *wanted =
        codec_decode(&pb__find_fields__descriptor, buf_slice(&input), &arena, &err);
    if (wanted == NULL)
        return error_report(&err);
    Pb__FoundFields found = PB__FOUND_FIELDS__INIT;
    found.document = codec_new(&pb__document__descriptor, &arena);
    if (wanted->format == PB__DOCUMENT__FORMAT__ICS)
        find_events(wanted->text, &found, &arena);
    else if (wanted->format == PB__DOCUMENT__FORMAT__EML)
        fields_of_mail(wanted->text, &found, &arena);
    else
        fields_of_table(wanted->text, &found, &arena);
    codec_encode(&found, &output);
    return !fd_write_all(STDOUT_FILENO, buf_slice(&output));
}
