#include "tui/talk/transcript.h"

#include <stdlib.h>
#include <string.h>

#include "tui/kit/inert.h"

enum { PAGE_MESSAGES = 50 };

static void drop_live(struct transcript *transcript)
{
    buf_free(&transcript->live_text);
    transcript->live = (Pb__Message)PB__MESSAGE__INIT;
    transcript->live.role = PB__MESSAGE__ROLE__ASSISTANT;
    if (transcript->conversation != NULL)
        transcript->live.side = transcript->conversation->side;
    if (transcript->count > 0)
        transcript->entries[transcript->count - 1].width = 0;
}

void transcript_clear(struct transcript *transcript)
{
    for (size_t i = 0; i < transcript->count; i++)
        arena_free(&transcript->entries[i].arena);
    free(transcript->entries);
    buf_free(&transcript->known_links);
    buf_free(&transcript->live_text);
    arena_free(&transcript->arena);
    *transcript = (struct transcript){ .client = transcript->client };
}

static void insert(struct transcript *transcript, size_t at, Pb__Message *const *messages,
                   size_t count)
{
    transcript->entries =
        xreallocarray(transcript->entries, transcript->count + count + 1, sizeof(struct entry));
    struct entry *place = transcript->entries + at;
    memmove(place + count, place, (transcript->count - at) * sizeof *place);
    for (size_t i = 0; i < count; i++)
        place[i] = (struct entry){ .message = messages[i] };
    transcript->count += count;
}

static Pb__Transcript *fetch(struct transcript *transcript, const char *id, uint64_t before,
                             struct arena *arena, struct error *err)
{
    Pb__Show show = PB__SHOW__INIT;
    show.conversation = id;
    show.before = before;
    show.limit = PAGE_MESSAGES;
    Pb__Reply *reply = client_call(transcript->client, REQUEST(SHOW, show, &show), arena, err);
    if (reply == NULL && err->code == ERR_SERVICE) /* it went just then, and this starts another */
        reply = client_call(transcript->client, REQUEST(SHOW, show, &show), arena, err);
    return reply != NULL ? reply->transcript : NULL;
}

/* Where the page's new messages start; or SIZE_MAX if it does not carry on from what we hold. */
static size_t first_new(const struct transcript *transcript, const Pb__Transcript *page)
{
    if (transcript->count < 2)
        return SIZE_MAX;
    const Pb__Message *last = transcript->entries[transcript->count - 2].message;
    for (size_t i = 0; i < page->n_messages; i++)
        if (page->messages[i]->id == last->id && page->messages[i]->moved_at == last->moved_at)
            return i + 1;
    return SIZE_MAX;
}

static void take_page(struct transcript *transcript, const Pb__Transcript *page,
                      struct arena *scratch)
{
    size_t first = first_new(transcript, page);
    if (first == SIZE_MAX) {
        first = 0;
        transcript_clear(transcript);
        transcript->has_older = page->more;
        insert(transcript, 0, (Pb__Message *[]){ &transcript->live }, 1);
    }
    Pb__Transcript fresh = PB__TRANSCRIPT__INIT;
    for (size_t i = first; i < page->n_messages; i++) {
        Pb__Message *message = codec_copy(page->messages[i], &transcript->arena);
        ARENA_PUSH(scratch, fresh.messages, fresh.n_messages, message);
    }
    if (fresh.n_messages > 0)
        transcript->notes_wanted = false;
    insert(transcript, transcript->count - 1, fresh.messages, fresh.n_messages);
    inert_add_known(&transcript->known_links, &fresh);
    transcript->conversation = codec_copy(page->conversation, &transcript->arena);
}

bool transcript_refresh(struct transcript *transcript, const char *id, struct error *err)
{
    struct arena arena = { 0 };
    Pb__Transcript *page = fetch(transcript, id, 0, &arena, err);
    if (page != NULL)
        take_page(transcript, page, &arena);
    drop_live(transcript);
    arena_free(&arena);
    return page != NULL;
}

void transcript_replace(struct transcript *transcript, uint64_t from, const char *new_question)
{
    transcript->replaced_from = from;
    transcript->new_question = NULL;
    if (new_question != NULL)
        transcript->new_question = arena_strdup(&transcript->arena, new_question);
    for (size_t i = 0; i < transcript->count; i++)
        transcript->entries[i].width = 0;
    transcript->scrolled = false;
    transcript->notes_wanted = false;
}

/* The last entry is the live one, so this is the one before it. */
const Pb__Message *transcript_last_message(const struct transcript *transcript)
{
    if (transcript->count < 2)
        return NULL;
    return transcript->entries[transcript->count - 2].message;
}

void transcript_hear(struct transcript *transcript, const Pb__Reply *event)
{
    Pb__Message *live = &transcript->live;
    if (transcript->count == 0 || event->body_case == PB__REPLY__BODY_PROGRESS)
        return;
    if (event->body_case == PB__REPLY__BODY_RESTARTED)
        drop_live(transcript);
    else if (event->body_case == PB__REPLY__BODY_TEXT)
        buf_puts(&transcript->live_text, event->text->text);
    else if (event->body_case == PB__REPLY__BODY_ACTIVITY)
        ARENA_PUSH(&transcript->arena, live->activity, live->n_activity,
                   codec_copy(event->activity, &transcript->arena));
    live->text = buf_text(&transcript->live_text);
    transcript->entries[transcript->count - 1].width = 0;
}

static struct rows rows_of(struct transcript *transcript, size_t index)
{
    struct entry *entry = &transcript->entries[index];
    if (entry->width != transcript->area.width) {
        arena_free(&entry->arena);
        entry->width = transcript->area.width;
        entry->rows = message_rows(transcript, index, entry->width, &entry->answer, &entry->arena);
    }
    return entry->rows;
}

/* If it fails, the next scroll tries again. */
static void fetch_older(struct transcript *transcript)
{
    struct error err;
    Pb__Transcript *page = fetch(transcript, transcript->conversation->id,
                                 transcript->entries[0].message->id, &transcript->arena, &err);
    if (page == NULL)
        return;
    transcript->entries[0].width = 0; /* a border above it depends on the message before */
    insert(transcript, 0, page->messages, page->n_messages);
    inert_add_known(&transcript->known_links, page);
    transcript->top_entry += page->n_messages;
    transcript->has_older = page->more;
}

static int height_of(struct transcript *transcript, size_t index)
{
    return (int)rows_of(transcript, index).count;
}

/* Brings a top row that lies outside its entry into the right one. */
static void find_top(struct transcript *transcript)
{
    while (transcript->top_row < 0) {
        if (transcript->top_entry == 0 && transcript->has_older)
            fetch_older(transcript);
        if (transcript->top_entry == 0) {
            transcript->top_row = 0;
        } else {
            transcript->top_entry--;
            transcript->top_row += height_of(transcript, transcript->top_entry);
        }
    }
    while (transcript->top_entry + 1 < transcript->count &&
           transcript->top_row >= height_of(transcript, transcript->top_entry)) {
        transcript->top_row -= height_of(transcript, transcript->top_entry);
        transcript->top_entry++;
    }
}

static bool end_is_in_sight(struct transcript *transcript)
{
    int rows = -transcript->top_row;
    for (size_t i = transcript->top_entry; i < transcript->count; i++) {
        rows += height_of(transcript, i);
        if (rows > transcript->area.height)
            return false;
    }
    return true;
}

/* Notes must not push the last answer off the top. It may take two thirds of the window, which
 * leaves room for the first note: the warning, if there is one. */
static void keep_answer_in_sight(struct transcript *transcript)
{
    if (transcript->count < 2 || height_of(transcript, transcript->count - 1) > 0)
        return;
    size_t last = transcript->count - 2;
    int last_height = height_of(transcript, last);
    struct row_span answer = transcript->entries[last].answer;
    int top = larger(answer.first, answer.end - transcript->area.height * 2 / 3);
    if (answer.end == 0 || transcript->top_entry != last || transcript->top_row <= top)
        return;
    transcript->top_row = top;
    int filled_rows = last_height - 1 - top; /* its last row is blank */
    transcript->notes_below = filled_rows > transcript->area.height;
}

static void settle(struct transcript *transcript)
{
    if (transcript->scrolled) {
        find_top(transcript);
        transcript->scrolled = !end_is_in_sight(transcript);
    }
    transcript->notes_below = false;
    if (!transcript->scrolled) {
        transcript->top_entry = transcript->count - 1;
        transcript->top_row =
            height_of(transcript, transcript->top_entry) - transcript->area.height;
        find_top(transcript);
        if (!transcript->notes_wanted)
            keep_answer_in_sight(transcript);
    }
}

void transcript_scroll(struct transcript *transcript, int rows)
{
    if (transcript->count == 0 || transcript->area.width == 0)
        return;
    transcript->top_row += rows;
    transcript->scrolled = true;
    transcript->notes_wanted = true;
    settle(transcript);
}

void transcript_scroll_to_end(struct transcript *transcript)
{
    transcript->scrolled = false;
    transcript->notes_wanted = true;
}

bool transcript_has_more_below(const struct transcript *transcript)
{
    return transcript->scrolled || transcript->notes_below;
}

void transcript_draw(struct transcript *transcript, struct area area)
{
    transcript->area = area;
    settle(transcript);
    int top = transcript->top_row;
    for (size_t i = transcript->top_entry; i < transcript->count && area.height > 0; i++) {
        struct rows rows = rows_of(transcript, i);
        draw_rows(area, rows, top);
        area.y += (int)rows.count - top;
        area.height -= (int)rows.count - top;
        top = 0;
    }
}
