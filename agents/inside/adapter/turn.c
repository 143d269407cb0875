#include "agents/inside/adapter/turn.h"

#include <semaphore.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/utf8.h"

struct turn turn;

static sem_t request, door;
static _Atomic int64_t alive_ms;

static void take(sem_t *lock)
{
    while (sem_wait(lock) != 0)
        continue;
}

void turn_begin(const Pb__Task *task)
{
    turn.task = task;
    sem_init(&request, 0, 1);
    sem_init(&door, 0, 1);
    turn_note_life();
}

void request_take(void)
{
    take(&request);
}

void request_release(void)
{
    turn_note_life();
    sem_post(&request);
}

void door_take(void)
{
    take(&door);
}

void door_release(void)
{
    sem_post(&door);
}

void turn_note_life(void)
{
    alive_ms = clock_ms();
}

bool turn_is_stalled(void)
{
    int unused = 0;
    sem_getvalue(&request, &unused);
    return unused > 0 && clock_ms() - alive_ms > (int64_t)turn.task->agent_wait_seconds * 1000;
}

void turn_give_up(Pb__GiveUp__Reason reason, const char *detail)
{
    door_take();
    door_give_up(reason, detail);
}

void turn_fail(const char *format, ...)
{
    char detail[500];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    turn_give_up(PB__GIVE_UP__REASON__BROKEN,
                 utf8_repaired(&(struct arena){ 0 }, slice_of(detail)));
}
