/* today: reads a TodayQuestion, and prints the TodayPage. It sees the index, and asks no model. */
#include <time.h>
#include <unistd.h>

#include "agents/inside/index/database.h"
#include "agents/inside/index/lookup.h"
#include "agents/inside/today/changes.h"
#include "agents/inside/today/today.h"
#include "base/files.h"
#include "ipc/index_snapshot.h"

static struct arena arena;
static struct buf input, output;

static void add_gap(Pb__TodayPage *page, const char *sentence)
{
    ARENA_PUSH(&arena, page->gaps, page->n_gaps, sentence);
}

static void add_from_index(Pb__TodayPage *page)
{
    if (access(INDEX_FOLDER "/" INDEX_DATABASE, F_OK) != 0)
        return;
    int64_t now = time(NULL);
    struct index_counts counts;
    if (!lookup_counts(&counts) || !today_add_events(page, now, &arena) ||
        !today_add_mail(page, now, &arena)) {
        add_gap(page, "The index of your files could not be read, so events and mail are missing.");
        return;
    }
    if (counts.waiting > 0)
        add_gap(page, "Some files have not been read yet.");
    if (counts.away > 0)
        add_gap(page, "Files on a drive that is not connected are left out.");
}

int main(void)
{
    struct error err;
    if (!fd_read_all(STDIN_FILENO, WIRE_MAX, &input, &err))
        return error_report(&err);
    const Pb__TodayQuestion *question =
        codec_decode(&pb__today_question__descriptor, buf_slice(&input), &arena, &err);
    if (question == NULL)
        return error_report(&err);
    Pb__TodayPage page = PB__TODAY_PAGE__INIT;
    for (size_t i = 0; i < question->n_answers; i++) {
        Pb__AnswerChange *change = answer_change(question->answers[i], &arena);
        ARENA_PUSH(&arena, page.changes, page.n_changes, change);
    }
    add_from_index(&page);
    if (question->may_be_stale)
        add_gap(&page, "Your newest files may be missing. To read them, run: airlock files");
    codec_encode(&page, &output);
    return !fd_write_all(STDOUT_FILENO, buf_slice(&output));
}
