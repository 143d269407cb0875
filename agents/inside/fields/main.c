/* fields: a packed FindFields on standard input, and packed FoundFields on standard output. */
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "agents/inside/assistant/wanted.h"
#include "agents/inside/fields/fields.h"
#include "base/files.h"
#include "base/utf8.h"

void fields_remark(Pb__FoundFields *found, const char *remark, struct arena *arena)
{
    for (size_t i = 0; i < found->n_remarks; i++)
        if (strcmp(found->remarks[i], remark) == 0)
            return;
    ARENA_PUSH(arena, found->remarks, found->n_remarks, remark);
}

const char *fields_copy(const char *text, struct arena *arena)
{
    if (text == NULL)
        return "";
    return utf8_repaired(arena, slice_of(text));
}

/* How often the household's clock shows that time: never or twice, on a night when it is changed.
 */
static int times_shown(struct tm wanted)
{
    int count = 0;
    for (int summer = 0; summer <= 1; summer++) {
        struct tm parts = wanted;
        parts.tm_isdst = summer;
        mktime(&parts);
        if (parts.tm_isdst == summer && parts.tm_hour == wanted.tm_hour &&
            parts.tm_min == wanted.tm_min)
            count++;
    }
    return count;
}

static void check_clock(const char *field, Pb__FoundFields *found, struct arena *arena)
{
    struct tm parts = { 0 };
    if (strptime(field, TIME_FORM, &parts) == NULL)
        return;
    int count = times_shown(parts);
    if (count == 0)
        fields_remark(found, "The clocks go forward that night, and skip this time. Check it.",
                      arena);
    else if (count > 1)
        fields_remark(found, "The clocks go back that night, so this time comes twice. Check it.",
                      arena);
}

static void find_events(const char *text, Pb__FoundFields *found, struct arena *arena)
{
    if (strstr(text, "BEGIN:VEVENT") != NULL)
        fields_of_calendar(text, found, arena);
    else
        fields_of_prose(text, found, arena);
    for (size_t i = 0; i < found->document->n_events; i++) {
        check_clock(found->document->events[i]->start, found, arena);
        check_clock(found->document->events[i]->end, found, arena);
    }
}

static void find_wish(const char *request, Pb__FoundFields *found)
{
    static const Pb__Document__Format formats[] = {
        [WANTS_AN_EVENT] = PB__DOCUMENT__FORMAT__ICS, [WANTS_A_LETTER] = PB__DOCUMENT__FORMAT__PDF,
        [WANTS_A_MAIL] = PB__DOCUMENT__FORMAT__EML,   [WANTS_A_REPLY] = PB__DOCUMENT__FORMAT__EML,
        [WANTS_A_TABLE] = PB__DOCUMENT__FORMAT__CSV,
    };
    enum wanted wanted = wanted_by(request);
    if (wanted == WANTS_A_CHANGE) {
        found->wish = PB__FOUND_FIELDS__WISH__A_CHANGE;
    } else if (wanted != WANTS_AN_ANSWER) {
        found->wish = PB__FOUND_FIELDS__WISH__A_DOCUMENT;
        found->document->format = formats[wanted];
    }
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
    if (wanted->is_request)
        find_wish(wanted->text, &found);
    else if (wanted->format == PB__DOCUMENT__FORMAT__ICS)
        find_events(wanted->text, &found, &arena);
    else if (wanted->format == PB__DOCUMENT__FORMAT__EML)
        fields_of_mail(wanted->text, &found, &arena);
    else if (wanted->format == PB__DOCUMENT__FORMAT__CSV)
        fields_of_table(wanted->text, &found, &arena);
    else
        fields_remark_on_letter(wanted->text, &found, &arena);
    codec_encode(&found, &output);
    return !fd_write_all(STDOUT_FILENO, buf_slice(&output));
}
