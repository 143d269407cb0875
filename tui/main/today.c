/* The day's page is written in a cell, since it is made of mail and calendars. The chat must not
 * wait for it, so one request starts the cell, and another asks whether it has finished. */
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/cell.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/process.h"
#include "base/utf8.h"
#include "ipc/accounts.h"
#include "ipc/files_client.h"
#include "tui/main/session.h"

enum { WRITING_MS = 30000, LATE_SECONDS = 86400 };

#define LATE_CAUSE "What is new there may be missing."
#define LATE_CURE "Fetch it under Settings, or with: airlock accounts sync"

/* One page at a time. The cell dies with us. */
static struct {
    pid_t cell;
    int output;
    int64_t deadline_ms;
} writing = { .output = -1 };

static void stop_writing(void)
{
    process_end(&writing.cell);
    fd_close(&writing.output);
}

/* A command can wait a moment for files that are new. The chat leaves them to the service. */
static bool refresh_for_command(struct exchange *exchange)
{
    if (strcmp(exchange->session->call->command->name, "today") != 0)
        return true;
    struct index_request refresh = { .seconds = 2, .patience = 3 };
    struct error said_on_the_page;
    return files_refresh(&refresh, &exchange->arena, &said_on_the_page) != NULL;
}

bool answer_begin_today(struct exchange *exchange, struct error *err)
{
    stop_writing();
    exchange->request->begin_today->may_be_stale = !refresh_for_command(exchange);
    writing.output = memfd_create("today", MFD_CLOEXEC);
    if (writing.output < 0)
        return fail_errno(err, ERR_FAILED, "Too many files are open. Close some programs.",
                          "memfd");
    const char *argv[] = { "/airlock/today", NULL };
    struct cell cell = { .profile = "searcher",
                         .argv = argv,
                         .in = -1,
                         .out = writing.output,
                         .errors = -1,
                         .door = -1 };
    struct buf question = { 0 };
    codec_encode(exchange->request->begin_today, &question);
    bool started = fd_from_bytes(&cell.in, buf_slice(&question), err);
    if (started)
        started = cell_start(&cell, &writing.cell, err);
    fd_close(&cell.in);
    buf_free(&question);
    writing.deadline_ms = clock_ms() + WRITING_MS;
    return started;
}

static bool was_not_written(struct error *err)
{
    return fail(err, ERR_FAILED, "The day's page could not be written. Run: airlock doctor");
}

static bool read_page(struct exchange *exchange, struct error *err)
{
    if (lseek(writing.output, 0, SEEK_SET) != 0)
        return was_not_written(err);
    struct buf untrusted_output = { 0 };
    Pb__TodayPage *page = NULL;
    if (fd_read_all(writing.output, WIRE_MAX, &untrusted_output, err))
        page = codec_decode(&pb__today_page__descriptor, buf_slice(&untrusted_output),
                            &exchange->arena, err);
    buf_free(&untrusted_output);
    if (page == NULL)
        return false;
    ANSWER(exchange, TODAY, today, page);
    return true;
}

bool answer_fetch_today(struct exchange *exchange, struct error *err)
{
    if (writing.cell <= 0)
        return was_not_written(err);
    int status = -1;
    bool has_ended = waitpid(writing.cell, &status, WNOHANG) != 0;
    if (!has_ended && clock_ms() < writing.deadline_ms)
        return true;
    if (has_ended)
        writing.cell = 0;
    bool ok;
    if (has_ended && status == 0)
        ok = read_page(exchange, err);
    else
        ok = was_not_written(err);
    stop_writing();
    return ok;
}

bool answer_failing_accounts(struct exchange *exchange, struct error *err)
{
    (void)err;
    struct arena *arena = &exchange->arena;
    Pb__FailingAccounts *failing = codec_new(&pb__failing_accounts__descriptor, arena);
    struct string_list names = account_names(arena);
    for (size_t i = 0; i < names.count; i++) {
        const Pb__FetchState *state = account_state(names.items[i], arena);
        bool has_failed = state->problem != FETCH_PROBLEM(NO_PROBLEM);
        if (!has_failed && state->fetched > time(NULL) - LATE_SECONDS)
            continue;
        Pb__FailingAccount *account = codec_new(&pb__failing_account__descriptor, arena);
        account->name = utf8_repaired(arena, slice_of(names.items[i]));
        account->only_late = !has_failed;
        account->trouble = LATE_CAUSE " " LATE_CURE;
        account->cause = LATE_CAUSE;
        if (has_failed) {
            account->trouble = account_trouble(state, arena);
            account->cause = account_cause(state);
        }
        account->fetched = state->fetched;
        ARENA_PUSH(arena, failing->items, failing->n_items, account);
    }
    ANSWER(exchange, FAILING_ACCOUNTS, failing_accounts, failing);
    return true;
}
