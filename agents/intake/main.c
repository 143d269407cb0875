/* airlock-intake [NAME]
 *
 * Fetches one account for the person, and tells its FetchState on descriptor 3. With no name, it
 * fetches every account for the clock. It knows nothing of turns, the interlock or the index, so
 * that nothing a local agent does can show in what a server sees. */
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "agents/intake/intake.h"
#include "base/files.h"
#include "base/utf8.h"
#include "ipc/channel.h"

enum { CALLER_FD = 3, DETAIL_BYTES = 300 };
/* Providers lock an account whose wrong password is tried again and again. */
enum { REFUSED_REST_SECONDS = 6 * 3600 };

/* A fetch that failed may not have got as far as counting, so the last counts then stand. */
static void take_state(Pb__FetchState *state, const Pb__FetchState *untrusted, struct arena *arena)
{
    state->problem = untrusted->problem;
    state->detail = arena_text(arena, utf8_prefix(slice_of(untrusted->detail), DETAIL_BYTES));
    if (untrusted->messages > 0)
        state->messages = untrusted->messages;
    if (state->problem != FETCH_PROBLEM(NO_PROBLEM))
        return;
    state->fetched = time(NULL);
    state->messages = untrusted->messages;
    state->events = untrusted->events;
    state->too_old = untrusted->too_old;
    state->too_large = untrusted->too_large;
    state->too_many = untrusted->too_many;
    state->renumbered = untrusted->renumbered;
}

static bool fetch(const char *name, bool by_clock, int lock, Pb__FetchState *state,
                  struct arena *arena, struct error *err)
{
    Pb__FetchOrder order = PB__FETCH_ORDER__INIT;
    order.account = account_load(name, arena, err);
    if (order.account == NULL)
        return false;
    order.secret = account_secret(name, arena, err);
    if (order.secret == NULL)
        return false;
    if (order.secret->authority[0] == '\0' && !add_named_authorities(&order, arena, err))
        return false;
    if (!record_fetch(order.account, by_clock, err))
        return false;
    const Pb__FetchReport *untrusted = attend_fetcher(&order, lock, arena, err);
    if (untrusted == NULL)
        return false;
    take_state(state, untrusted->state, arena);
    if (state->problem != FETCH_PROBLEM(MOVED) || untrusted->moved == NULL)
        return true;
    order.secret->moved = untrusted->moved; /* it is checked if the person chooses to follow it */
    return account_store(order.account, order.secret, err);
}

static void note_not_started(Pb__FetchState *state, const struct error *why, struct arena *arena)
{
    state->problem = FETCH_PROBLEM(NOT_STARTED);
    state->detail = arena_printf(arena, "%s %s", why->message, why->detail);
}

static Pb__FetchState *fetch_and_note(const char *name, bool by_clock, struct arena *arena)
{
    struct error err;
    int lock = -1;
    bool locked = account_lock(name, &lock, &err);
    Pb__FetchState *state = account_state(name, arena);
    state->tried = time(NULL);
    if (accounts_disk_is_full())
        state->problem = FETCH_PROBLEM(DISK_FULL);
    else if (!locked || !fetch(name, by_clock, lock, state, arena, &err))
        note_not_started(state, &err, arena);
    if (locked && account_is_wanted(name) && !account_store_state(name, state, &err))
        error_report(&err);
    fd_close(&lock);
    return state;
}

static bool is_resting(const Pb__FetchState *state)
{
    if (state->problem != FETCH_PROBLEM(LOGIN))
        return false;
    return llabs(time(NULL) - state->tried) < REFUSED_REST_SECONDS;
}

static void fetch_all(struct arena *arena)
{
    struct string_list names = account_names(arena);
    for (size_t i = 0; i < names.count; i++)
        if (!is_resting(account_state(names.items[i], arena)))
            fetch_and_note(names.items[i], true, arena);
}

static bool fetch_for_caller(const char *name, struct arena *arena, struct error *err)
{
    if (account_load(name, arena, err) == NULL)
        return false;
    return channel_send(CALLER_FD, fetch_and_note(name, false, arena), err);
}

int main(int argc, char **argv)
{
    struct error err;
    if (!process_init(&err))
        return error_report(&err);
    struct arena arena = { 0 };
    int status = 0;
    if (argc < 2)
        fetch_all(&arena);
    else if (!fetch_for_caller(argv[1], &arena, &err))
        status = error_report(&err);
    arena_free(&arena);
    return status;
}
