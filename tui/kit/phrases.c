/* The wording of steps, progress, findings and drafts. Whatever an agent wrote is escaped or made
 * inert as it is put into a sentence. */
#include "tui/kit/phrases.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "base/bound.h"
#include "base/utf8.h"
#include "schemas/finding_notes.h"
#include "tui/kit/escape.h"
#include "tui/kit/inert.h"

enum { QUERY_CHARS = 40 };

static const char *in_brackets(const char *untrusted_note, struct arena *arena)
{
    if (untrusted_note[0] == '\0')
        return "";
    return arena_printf(arena, " (%s)", inert_line(untrusted_note, arena));
}

const char *phrase_shortened(const char *text, size_t most_characters, struct arena *arena)
{
    struct slice whole = slice_trim(slice_of(text));
    struct slice rest = whole;
    for (size_t i = 0; i < most_characters && rest.len > 0; i++)
        utf8_next(&rest);
    const char *start = arena_text(arena, (struct slice){ whole.ptr, whole.len - rest.len });
    return arena_printf(arena, "%s%s", escape_line(start, arena), rest.len > 0 ? "…" : "");
}

const char *phrase_agent_line(const char *untrusted_text, Pb__Side side, struct arena *arena)
{
    if (side == PB__SIDE__WEB)
        return escape_line(untrusted_text, arena);
    return inert_line(untrusted_text, arena);
}

/* How a step's subject is worked into its sentence. */
enum subject_form { WHOLE, QUERY, PATH, LEFT_OUT };

static const struct step_words {
    const char *before, *after;
    enum subject_form form;
} step_words[] = {
    [PB__ACTIVITY__KIND__SEARCHED_WEB] = { "Searched the web for \"", "\"", WHOLE },
    [PB__ACTIVITY__KIND__OPENED_PAGE] = { "Opened the page ", "", WHOLE },
    [PB__ACTIVITY__KIND__LISTED_FILES] = { "Listed the files in ", "", PATH },
    [PB__ACTIVITY__KIND__SEARCHED_FILES] = { "Searched your files for \"", "\"", QUERY },
    [PB__ACTIVITY__KIND__OPENED_FILE] = { "Opened ", "", PATH },
    [PB__ACTIVITY__KIND__COULD_NOT_READ] = { "Could not read ", "", PATH },
    [PB__ACTIVITY__KIND__RAN_COMMAND] = { "Ran a command in its scratch folder", "", LEFT_OUT },
    [PB__ACTIVITY__KIND__WROTE_FILE] = { "Prepared ",
                                         ", which stays in this chat until you save it", PATH },
    [PB__ACTIVITY__KIND__SHORTENED_HISTORY] = { "Shortened ", " to fit the model", WHOLE },
    [PB__ACTIVITY__KIND__USED_TOOL] = { "Took another step", "", LEFT_OUT },
    [PB__ACTIVITY__KIND__COUNTED] = { "Counted ", "", WHOLE },
};

static const char *short_subject(const char *subject, enum subject_form form, struct arena *arena)
{
    if (form == LEFT_OUT)
        return "";
    if (form == QUERY)
        return phrase_shortened(subject, QUERY_CHARS, arena);
    if (form == PATH && subject[0] == '/' && basename(subject)[0] != '\0')
        return basename(subject);
    return subject;
}

const char *phrase_activity(const Pb__Activity *activity, Pb__Side side, struct arena *arena)
{
    const struct step_words *words = &step_words[activity->kind];
    const char *subject = short_subject(activity->subject, words->form, arena);
    return arena_printf(arena, "%s%s%s%s", words->before, phrase_agent_line(subject, side, arena),
                        words->after, in_brackets(activity->note, arena));
}

const char *phrase_activity_in_full(const Pb__Activity *activity, struct arena *arena)
{
    const struct step_words *words = &step_words[activity->kind];
    const char *colon = words->form == LEFT_OUT ? ": " : "";
    return arena_printf(arena, "%s%s%s%s%s", words->before, colon, activity->subject, words->after,
                        in_brackets(activity->note, arena));
}

const char *phrase_progress(const Pb__Progress *progress, struct arena *arena)
{
    static const char *const states[] = {
        [PB__PROGRESS__STATE__MODEL_LOADING] = "The model is loading",
        [PB__PROGRESS__STATE__MODEL_SLOW] = "The model is slow to answer",
        [PB__PROGRESS__STATE__MODEL_THINKING] = "The model is thinking",
        [PB__PROGRESS__STATE__INDEXING_FILES] = "Reading new files",
        [PB__PROGRESS__STATE__CHECKING_TEXT] = "Checking the text",
        [PB__PROGRESS__STATE__WAITING_FOR_WEB_SIDE] = "Waiting for the web side to finish",
    };
    if (progress->retry_seconds > 0)
        return arena_printf(arena, "Model busy; retry after %u s", progress->retry_seconds);
    const char *words = states[progress->state];
    if (words == NULL || progress->total == 0)
        return words;
    return arena_printf(arena, "%s, %" PRIu64 " of %" PRIu64, words, progress->done,
                        progress->total);
}

const char *phrase_finding(const Pb__Finding *finding, struct arena *arena)
{
    static const char *const claims[] = {
        [PB__FINDING__KIND__KEY_OR_PASSWORD] = "looks like a key or a password",
        [PB__FINDING__KIND__CARD_NUMBER] = "looks like a card number",
        [PB__FINDING__KIND__BANK_ACCOUNT] = "looks like a bank account",
        [PB__FINDING__KIND__ID_NUMBER] = "looks like a number that identifies someone",
        [PB__FINDING__KIND__PASSPORT_NUMBER] = "looks like a passport number",
        [PB__FINDING__KIND__PHONE_NUMBER] = "looks like a phone number",
        [PB__FINDING__KIND__EMAIL_ADDRESS] = "looks like an email address",
        [PB__FINDING__KIND__STREET_ADDRESS] = "looks like a street address",
        [PB__FINDING__KIND__SENSITIVE_TOPIC] = "is about a sensitive topic",
        [PB__FINDING__KIND__NEVER_SEND] = "is on your never-send list",
        [PB__FINDING__KIND__COPIED_FROM_FILE] = "is copied from your files",
        [PB__FINDING__KIND__COPIED_FROM_CONVERSATION] = "is copied from a local conversation",
    };
    if (finding->kind == PB__FINDING__KIND__COPIED_FROM_CONVERSATION &&
        strcmp(finding->note, NOTE_TAKEN_OUT) == 0)
        return arena_printf(arena, "\"%s\" is back, though you took it out",
                            inert_line(finding->text, arena));
    const char *claim = "may be private";
    if (finding->kind < COUNT(claims))
        claim = claims[finding->kind];
    return arena_printf(arena, "\"%s\" %s%s", inert_line(finding->text, arena), claim,
                        in_brackets(finding->note, arena));
}

const char *phrase_removal(const Pb__Removal *removal, struct arena *arena)
{
    const char *line = codec_enum_name(&pb__removal__kind__descriptor, removal->kind, ' ', arena);
    if (removal->count > 1)
        line = arena_printf(arena, "%s, %u times", line, removal->count);
    if (removal->decoded[0] != '\0')
        return arena_printf(arena, "%s, hiding \"%s\"", line, inert_line(removal->decoded, arena));
    return arena_printf(arena, "%s%s", line, in_brackets(removal->text, arena));
}

bool phrase_detail_is_own(const struct error *err)
{
    return err->code == ERR_USAGE || err->code == ERR_SETTINGS || err->code == ERR_MODEL_DOWN;
}

const char *phrase_detail(const struct error *err, struct arena *arena)
{
    if (phrase_detail_is_own(err))
        return escape_line(err->detail, arena);
    return inert_line(err->detail, arena);
}

const char *phrase_gap(Pb__Gap gap)
{
    if (gap == PB__GAP__LANGUAGE_NOT_CHECKED)
        return "Words in this language were not checked for sensitive topics.";
    if (gap == PB__GAP__PICTURES_NOT_CHECKED)
        return "It was not compared with your photos and scans, which are still being read.";
    return "It was not compared with all of your files.";
}

const char *phrase_draft_state(Pb__Draft__State state)
{
    static const char *const states[] = {
        [PB__DRAFT__STATE__PENDING] = "not sent",
        [PB__DRAFT__STATE__APPROVED] = "approved, but not delivered",
        [PB__DRAFT__STATE__SENT] = "sent",
        [PB__DRAFT__STATE__DENIED] = "not sent: denied",
        [PB__DRAFT__STATE__REPLACED] = "not sent: replaced by an edit",
    };
    return states[state];
}

const char *phrase_room(uint32_t bits, struct arena *arena)
{
    uint64_t digits = ((uint64_t)bits * 30103 + 99999) / 100000; /* log10(2), rounded up */
    return arena_printf(arena, "%" PRIu64 " digits (%u bits)", digits, bits);
}

const char *phrase_held_back(const Pb__HeldBack *held, struct arena *arena)
{
    return arena_printf(arena, "%s (+%s)", held->detail->value, counted(held->bits, "bit", arena));
}

const char *phrase_timing(uint32_t bits, struct arena *arena)
{
    return arena_printf(arena, "Whether it goes out, and when, can tell about %s more.",
                        counted(bits, "bit", arena));
}

const char *phrase_follow_up(uint32_t messages, struct arena *arena)
{
    return arena_printf(arena,
                        "A follow-up: the web also gets its %s on this topic, and nothing else.",
                        counted(messages, "earlier message", arena));
}

const char *phrase_link_price(uint32_t bits, struct arena *arena)
{
    return arena_printf(arena, "Which link you open can tell the web up to %s.",
                        counted(bits, "bit", arena));
}

const char *phrase_time(int64_t seconds, struct arena *arena)
{
    char text[64] = "";
    struct tm parts;
    time_t moment = seconds;
    if (localtime_r(&moment, &parts) != NULL)
        strftime(text, sizeof text, "%e %b %Y %H:%M", &parts);
    return arena_strdup(arena, text);
}

const char *phrase_date(int64_t seconds, struct arena *arena)
{
    char text[64] = "";
    struct tm parts;
    time_t moment = seconds;
    if (localtime_r(&moment, &parts) != NULL)
        strftime(text, sizeof text, "%e %b %Y", &parts);
    return arena_text(arena, slice_trim(slice_of(text)));
}

const char *phrase_schedule(const Pb__Schedule *schedule, struct arena *arena)
{
    enum { DAY = 86400 };
    const char *period = "week";
    if (schedule->period == DAY)
        period = "day";
    int64_t last_second = 0;
    if (schedule->until > 0)
        last_second = schedule->until - 1;
    return arena_printf(arena, "every %s until %s", period, phrase_date(last_second, arena));
}

const char *counted(uint64_t count, const char *noun, struct arena *arena)
{
    return arena_printf(arena, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

const char *phrase_bound_void(const char *id, struct arena *arena)
{
    const struct bound_gap *gap = bound_gap_find(id);
    return arena_printf(arena, BOUND_GAP_WORDS ", because %s. " BOUND_VOID_WORDS " %s", gap->cause,
                        gap->cure);
}
