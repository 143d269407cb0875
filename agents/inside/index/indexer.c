/* The indexer: the one writer of the index. It works in rounds, which airlock-index orders through
 * its door. A round makes the index match a manifest, and then reads files and embeds passages,
 * side by side, until nothing is left or it is told to stop. */
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "agents/inside/index/documents.h"
#include "agents/inside/index/embedding.h"
#include "agents/inside/index/intake.h"
#include "agents/inside/index/queue.h"
#include "agents/inside/index/store.h"
#include "base/cell.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/handing.h"
#include "ipc/channel.h"

enum { HANDING_FD = STDIN_FILENO, STATUS_MS = 250, SAVE_MS = 1000 };
#define MANIFEST_MAX (2048 * MIB)

struct round {
    const Pb__IndexRound *order;
    struct arena arena;
    struct database index;
    struct shared_files shared;
    struct queue queue;
    struct intake *intake;
    struct shared_file *file; /* the one that `intake` holds, or NULL */
    struct intake ahead;      /* a second reader, which has the message after that one */
    struct shared_file *file_ahead;
    struct batch batch; /* empty unless the embedder has it */
    bool may_embed, stopped;
    int64_t status_at, save_at;
};

/* If the door has closed, nobody is waiting, and what was saved is whole. */
static void tell(const Pb__IndexEvent *event)
{
    struct error err;
    if (!channel_send(CELL_DOOR_FD, event, &err))
        _exit(0);
}

static const Pb__IndexOrder *hear(struct arena *arena)
{
    struct error err;
    const Pb__IndexOrder *order =
        channel_receive(CELL_DOOR_FD, &pb__index_order__descriptor, WIRE_MAX, arena, &err);
    if (order == NULL)
        _exit(0);
    return order;
}

static int take_handed_file(void)
{
    int fd;
    if (!hand_take(HANDING_FD, &fd))
        _exit(0);
    return fd;
}

static Pb__IndexStatus status_of(struct round *round)
{
    Pb__IndexStatus status = PB__INDEX_STATUS__INIT;
    status.files = round->shared.count;
    for (size_t i = 0; i < round->shared.count; i++)
        status.files_waiting += round->shared.files[i]->waits != 0;
    status.passages =
        (uint64_t)database_number(&round->index, "SELECT sum(passages) FROM shards", "");
    status.by_meaning = round->order->embedder[0] != '\0';
    if (status.by_meaning)
        status.passages_waiting =
            (uint64_t)embedding_backlog(&round->index, round->order->embedder);
    status.absent = round->shared.absent;
    status.n_absent = round->shared.absent_count;
    return status;
}

static void save(struct round *round)
{
    documents_erase_doomed(&round->index);
    store_save(&round->index);
    round->save_at = clock_ms() + SAVE_MS;
}

static void keep_up(struct round *round)
{
    if (clock_ms() >= round->save_at)
        save(round);
    if (clock_ms() < round->status_at)
        return;
    Pb__IndexStatus status = status_of(round);
    Pb__IndexEvent event = PB__INDEX_EVENT__INIT;
    SET_BODY(event, PB__INDEX_EVENT__BODY_STATUS, status, &status);
    tell(&event);
    round->status_at = clock_ms() + STATUS_MS;
}

static void take_up_file_in_hand(struct round *round)
{
    for (size_t i = 0; round->intake->in_hand && i < round->shared.count; i++) {
        struct shared_file *file = round->shared.files[i];
        if (file->waits != 0 && intake_holds(round->intake, &round->index, file)) {
            round->file = file;
            return;
        }
    }
    intake_drop(round->intake);
}

static void send_next_batch(struct round *round)
{
    struct arena arena = { 0 };
    Pb__IndexEvent event = PB__INDEX_EVENT__INIT;
    Pb__Embed *embed = embedding_next(&round->index, round->order->embedder, &round->batch, &arena);
    SET_BODY(event, PB__INDEX_EVENT__BODY_EMBED, embed, embed);
    if (embed != NULL)
        tell(&event);
    arena_free(&arena);
}

static void take_order(struct round *round)
{
    struct arena arena = { 0 };
    const Pb__IndexOrder *order = hear(&arena);
    if (order->body_case != PB__INDEX_ORDER__BODY_EMBEDDED) {
        round->stopped = true;
    } else if (order->embedded->body_case == PB__MODEL_EVENT__BODY_EMBEDDINGS) {
        round->may_embed =
            embedding_store(&round->index, &round->batch, order->embedded->embeddings);
    } else {
        round->may_embed = false;
    }
    round->batch.count = 0;
    arena_free(&arena);
}

/* airlock-index may be in the middle of sending vectors, and hands over nothing until they are
 * taken.
 */
static int await_file(struct round *round)
{
    struct pollfd items[] = { { HANDING_FD, POLLIN, 0 }, { CELL_DOOR_FD, POLLIN, 0 } };
    while (items[0].revents == 0)
        if (poll(items, COUNT(items), -1) > 0 && items[1].revents != 0)
            take_order(round);
    return take_handed_file();
}

/* Gives the file, or NULL if it is done already. */
static struct shared_file *begin_reading(struct round *round, struct intake *intake,
                                         struct shared_file *file)
{
    Pb__IndexEvent event = PB__INDEX_EVENT__INIT;
    SET_BODY(event, PB__INDEX_EVENT__BODY_WANTS_FILE, wants_file, file->place);
    tell(&event);
    int fd = await_file(round);
    intake_begin(intake, &round->index, file, fd, await_file(round));
    if (!intake->in_hand)
        return NULL;
    return file;
}

/* Mail comes in thousands of small files, so one is parsed while the one before is stored. */
static void read_ahead(struct round *round)
{
    if (round->file == NULL || round->file_ahead != NULL || round->stopped)
        return;
    struct shared_file *file = queue_next_message(&round->queue);
    if (file != NULL)
        round->file_ahead = begin_reading(round, &round->ahead, file);
}

static void take_file_ahead(struct round *round)
{
    struct intake idle = *round->intake;
    *round->intake = round->ahead;
    round->ahead = idle;
    round->file = round->file_ahead;
    round->file_ahead = NULL;
}

/* False if no file is left. */
static bool take_next_file(struct round *round)
{
    if (round->file_ahead != NULL) {
        take_file_ahead(round);
        return true;
    }
    int last_waits = round->order->quick ? FILE_PENDING : FILE_AWAITS_OCR;
    struct shared_file *file = queue_next(&round->queue, round->shared, last_waits, &round->arena);
    if (file == NULL)
        return false;
    round->file = begin_reading(round, round->intake, file);
    return true;
}

/* Waits for the door or the reader, unless `busy` says that more files can be taken at once. */
static void attend(struct round *round, bool busy)
{
    struct pollfd items[] = { { CELL_DOOR_FD, POLLIN, 0 }, { -1, POLLIN, 0 } };
    int wait_ms = busy ? 0 : STATUS_MS;
    int file_ms = round->file != NULL ? intake_wait(round->intake, &items[1].fd) : wait_ms;
    poll(items, COUNT(items), file_ms < wait_ms ? file_ms : wait_ms);
    if (items[0].revents != 0)
        take_order(round);
    if (round->file == NULL || round->stopped)
        return;
    if (items[1].revents != 0 || file_ms == 0)
        intake_step(round->intake, &round->index, round->file);
    if (!round->intake->in_hand)
        round->file = NULL;
}

static void work(struct round *round)
{
    take_up_file_in_hand(round);
    while (round->index.status == SQLITE_OK && !round->stopped) {
        keep_up(round);
        bool has_files = round->file != NULL || take_next_file(round);
        read_ahead(round);
        if (round->may_embed && !round->stopped && round->batch.count == 0)
            send_next_batch(round);
        if (round->stopped || (!has_files && round->batch.count == 0))
            return;
        attend(round, has_files && round->file == NULL);
    }
}

/* One answer has waited for these as long as it could. The next need not wait again. */
static void leave_to_the_background(struct round *round)
{
    for (size_t i = 0; i < round->shared.count; i++)
        if (round->shared.files[i]->waits == FILE_PENDING)
            round->shared.files[i]->waits = FILE_SLOW;
    database_do(&round->index, "UPDATE files SET waits = ? WHERE waits > 0 AND waits = ?", "ii",
                (int64_t)FILE_SLOW, (int64_t)FILE_PENDING);
}

static void tell_result(struct round *round)
{
    struct buf states = { 0 };
    for (size_t i = 0; i < round->shared.count; i++) {
        const struct shared_file *file = round->shared.files[i];
        buf_putc(&states, (char)(file->waits != 0 ? file->waits : file->state));
    }
    Pb__IndexStatus status = status_of(round);
    Pb__IndexResult result = PB__INDEX_RESULT__INIT;
    result.states = bytes_of(states.ptr, states.len);
    result.status = &status;
    Pb__IndexEvent event = PB__INDEX_EVENT__INIT;
    SET_BODY(event, PB__INDEX_EVENT__BODY_RESULT, result, &result);
    store_close(&round->index); /* the result tells airlock-index that the files are at rest */
    if (round->index.status == SQLITE_OK)
        tell(&event);
    buf_free(&states);
}

/* Gives SQLite's status. Unless that is a failure, the result has been told. */
static int run_round(const Pb__IndexRound *order, struct slice manifest, struct intake *intake,
                     bool *stopped)
{
    struct round round = { .order = order,
                           .intake = intake,
                           .may_embed = order->embed,
                           .stopped = *stopped,
                           .save_at = clock_ms() + SAVE_MS };
    store_open(&round.index, order->verify);
    documents_begin(&round.index);
    round.shared = reconcile(&round.index, manifest, &round.arena);
    documents_erase_doomed(&round.index);
    work(&round);
    intake_drop(&round.ahead); /* its file still waits, for the next round */
    session_end(&round.ahead.session);
    if (order->quick && round.stopped)
        leave_to_the_background(&round);
    save(&round);
    while (round.index.status != SQLITE_OK && round.batch.count > 0)
        take_order(&round); /* so that a second try does not get this one's vectors */
    tell_result(&round);
    arena_free(&round.arena);
    *stopped = round.stopped;
    return round.index.status;
}

static bool is_damage(int status)
{
    return status != SQLITE_OK && status != SQLITE_FULL && status != SQLITE_IOERR &&
           status != SQLITE_NOMEM;
}

static void serve_round(const Pb__IndexRound *order, struct intake *intake)
{
    struct buf manifest = { 0 };
    struct error err;
    bool stopped = false;
    int status = SQLITE_NOMEM;
    int fd = take_handed_file();
    if (fd_read_all(fd, MANIFEST_MAX, &manifest, &err))
        status = run_round(order, buf_slice(&manifest), intake, &stopped);
    fd_close(&fd);
    if (is_damage(status)) {
        store_discard();
        status = run_round(order, buf_slice(&manifest), intake, &stopped);
    }
    buf_free(&manifest);
    if (status == SQLITE_OK)
        return;
    Pb__Failure failure = PB__FAILURE__INIT;
    failure.detail = sqlite3_errstr(status);
    Pb__IndexEvent event = PB__INDEX_EVENT__INIT;
    SET_BODY(event, PB__INDEX_EVENT__BODY_FAILURE, failure, &failure);
    tell(&event);
}

int main(void)
{
    static struct intake intake;
    if (sodium_init() < 0)
        return 1;
    for (;;) {
        struct arena arena = { 0 };
        const Pb__IndexOrder *order = hear(&arena);
        if (order->body_case == PB__INDEX_ORDER__BODY_ROUND) /* a `stop` may come too late */
            serve_round(order->round, &intake);
        arena_free(&arena);
    }
}
