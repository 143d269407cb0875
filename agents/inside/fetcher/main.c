/* fetcher [tunnel]
 *
 * Takes its order at the door, fetches, and reports. mbsync runs it again as its tunnel. */
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "agents/inside/fetcher/fetcher.h"
#include "agents/inside/fetcher/mail.h"
#include "base/cell.h"
#include "base/files.h"
#include "base/utf8.h"
#include "ipc/channel.h"

bool give_up(struct fetch *fetch, Pb__FetchState__Problem problem, const char *detail)
{
    const char *password = fetch->secret->password;
    if (password[0] != '\0' && strstr(detail, password) != NULL) /* a server may repeat it */
        detail = "";
    fetch->state.problem = problem;
    fetch->state.detail = utf8_repaired(&fetch->arena, slice_of(detail));
    return false;
}

bool not_stored(struct fetch *fetch)
{
    if (errno == ENOSPC || errno == EDQUOT)
        return give_up(fetch, FETCH_PROBLEM(DISK_FULL), "");
    return give_up(fetch, FETCH_PROBLEM(NOT_STORED), strerror(errno));
}

static void do_fetch(struct fetch *fetch)
{
    struct error err;
    const char *authority = fetch->authorities;
    if (authority[0] != '\0' && !file_replace(AUTHORITY_FILE, slice_of(authority), &err))
        give_up(fetch, FETCH_PROBLEM(NOT_STARTED), err.detail);
    else if (fetch->account->kind == PB__ACCOUNT__KIND__MAIL)
        mail_fetch(fetch);
    else
        calendar_fetch(fetch);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "tunnel") == 0)
        return mbsync_tunnel();

    signal(SIGPIPE, SIG_IGN);
    static struct fetch fetch = { .state = PB__FETCH_STATE__INIT };
    struct error err;
    const Pb__FetchOrder *order =
        channel_receive(CELL_DOOR_FD, &pb__fetch_order__descriptor, WIRE_MAX, &fetch.arena, &err);
    if (order == NULL)
        return error_report(&err);
    fetch.account = order->account;
    fetch.secret = order->secret;
    fetch.authorities = order->named_authorities;
    fetch.distrusts_system = order->only_named;
    if (order->secret->authority[0] != '\0') { /* the account's own comes before all others */
        fetch.authorities = order->secret->authority;
        fetch.distrusts_system = true;
    }
    do_fetch(&fetch);

    Pb__FetchReport report = PB__FETCH_REPORT__INIT;
    report.state = &fetch.state;
    report.moved = fetch.moved;
    Pb__FromFetcher message = PB__FROM_FETCHER__INIT;
    SET_BODY(message, PB__FROM_FETCHER__BODY_REPORT, report, &report);
    if (!channel_send(CELL_DOOR_FD, &message, &err))
        return error_report(&err);
    return 0;
}
