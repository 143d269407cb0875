/* One draft, its standing approval and its runs, with a clock, crashes, backups and a hostile
 * local agent.
 *
 * Each inline follows the function of its name in router/watches.c, or in the restore's carry.c.
 * Time is the number of the present period. The tables of watches only repeat the log, so they and
 * their triggers are left out. One-time approvals are in router.pml. */
#define SHORT 2 /* two end dates that the person may sign */
#define LONG 3
#define LAST_TIME 3

/* The guards, and what breaks without each. $WITHOUT is the number of one to take out, or 0. */
#define FORM_OF_WATCH 1       /* P4: a one-time approval does not pass for a standing one */
#define FORM_OF_ONCE 2        /* P4: nor the other way round */
#define SCHEDULE_SIGNED 3     /* P4: the signature covers the schedule */
#define SINGLE_USE 4          /* P4: only a pending draft becomes a watch */
#define CHECKED_AT_EACH_RUN 5 /* P4: the stored text is compared with the signature again */
#define ONCE_A_PERIOD 6       /* P4: a period that has had its run has no other */
#define PRESENT_PERIOD 7      /* P4: missed runs are made up once, and not one by one */
#define END_DATE 8            /* P4: none runs after its end date */
#define END_IS_FINAL 9        /* P4: nor after the person has ended it */
#define RESTORE_KEEPS_LOG 10  /* P4: a restore keeps the records of runs and ends */
#define RESTORE_ENDS 11       /* P4: or else, if they are lost, ends the watch */
#define FRESH_CONVERSATION 12 /* P3: a run's conversation holds nothing of the last one's */
#define BITS_ONCE 13          /* P6: the draft is charged when it is signed, and no run is */
#define COMMIT_BEFORE_LAUNCH 14 /* P7: a run's record is on the disk before its cell starts */
#define NO_LIMIT_ON_JOBS 15   /* P10: local jobs cannot keep a run waiting */
#define OUTLIVES_SOURCE 16    /* P10: nor can an agent that has its conversation forgotten */
#define HELD_AHEAD 17         /* P10: local agents are held before a run is due */
#define WITNESS 18 /* no guard: fails once a missed run was made up, to show that one can be */
#define has(guard) (without != guard)

mtype = { ONCE, STANDING };

typedef Log {
    bool decided, is_watch, ended, text_changed;
    byte until, next_run, charges
};
Log db, disk, backup;
byte time;
bool has_backup, running;
/* What a local agent can bring about. */
bool local_busy, local_jobs_full, source_forgotten, last_run_has_secret;
/* What really happened, whatever the router believes. */
mtype signed_form;
byte signed_until, crossed_at; /* a bit for each period */
bool person_ended;
bool P3 = true, P4 = true, P6 = true, P7 = true, P10 = true;
byte without;

inline copy(to, from) {
    to.decided = from.decided; to.is_watch = from.is_watch; to.ended = from.ended;
    to.text_changed = from.text_changed; to.until = from.until; to.next_run = from.next_run;
    to.charges = from.charges
}
inline commit() { d_step { copy(disk, db) } }
inline crash() { d_step { copy(db, disk); running = false; local_busy = false }; goto serve }
inline may_crash() { if :: skip :: skip -> crash() fi }
inline store_commit() { may_crash(); commit(); may_crash() }

#define is_standing (signed_form == STANDING || (signed_form && !has(FORM_OF_WATCH)))
#define is_one_time (signed_form == ONCE || (signed_form && !has(FORM_OF_ONCE)))

/* The request may name any end date, whatever was signed. */
inline watch_add(wanted) {
    if
    :: is_standing && (wanted == signed_until || !has(SCHEDULE_SIGNED)) ->
        db.decided = true; db.is_watch = true; db.ended = false; db.until = wanted;
        db.next_run = 0; db.charges = 1;
        store_commit()
    :: else
    fi
}

/* A web cell hears the run. */
inline observe() {
    P4 = signed_form == STANDING && time < signed_until && !person_ended && !db.text_changed &&
         !(crossed_at & (1 << time));
    P3 = has(FRESH_CONVERSATION) || !last_run_has_secret;
    P6 = db.charges == 1;
    P7 = disk.next_run == db.next_run;
    P10 = !local_busy; /* pausing one that resists would delay the cell */
    assert(P4); assert(P3); assert(P6); assert(P7); assert(P10);
    assert(has(WITNESS) || crossed_at != 1 || time != 2);
    crossed_at = crossed_at | (1 << time)
}

inline begin_run() {
    if
    :: db.text_changed && has(CHECKED_AT_EACH_RUN) -> db.ended = true; store_commit()
    :: else ->
        db.next_run = (has(PRESENT_PERIOD) -> time + 1 : db.next_run + 1);
        db.charges = db.charges + !has(BITS_ONCE);
        if :: has(COMMIT_BEFORE_LAUNCH) -> store_commit() :: else fi;
        running = true;
        observe();
        store_commit()
    fi
}

#define is_due (db.is_watch && (!db.ended || !has(END_IS_FINAL)) && \
                (time < db.until || !has(END_DATE)) && (db.next_run <= time || !has(ONCE_A_PERIOD)))
#define is_hindered ((local_jobs_full && !has(NO_LIMIT_ON_JOBS)) || \
                     (source_forgotten && !has(OUTLIVES_SOURCE)))

inline carry(log_is_whole) {
    running = false; local_busy = false;
    if
    :: log_is_whole && has(RESTORE_KEEPS_LOG)
    :: log_is_whole && !has(RESTORE_KEEPS_LOG) -> copy(db, backup)
    :: !log_is_whole -> copy(db, backup); db.decided = true; db.ended = db.ended || has(RESTORE_ENDS)
    fi;
    commit()
}

active proctype router() {
    c_code { now.without = atoi(getenv("WITHOUT")); };
serve:
    atomic {
        if
        /* watches_run() comes after every event. */
        :: is_due && !running ->
            P10 = !is_hindered;
            assert(P10);
            begin_run()
        :: !is_due || running ->
            if
            :: time < LAST_TIME -> time++; local_busy = local_busy && !has(HELD_AHEAD)
            :: time + 1 < LAST_TIME -> time = time + 2; crash() /* the machine was off */
            :: running -> running = false; local_busy = false /* answered, and moved to local */

            /* From the person. A request may come at any time, altered or replayed. */
            :: !signed_form -> signed_form = ONCE; signed_until = SHORT
            :: !signed_form -> signed_form = STANDING; signed_until = SHORT
            :: !signed_form -> signed_form = STANDING; signed_until = LONG
            :: !db.decided || !has(SINGLE_USE) ->
                local_busy = false; /* nobody on the web knows when the first run is due */
                if :: skip -> watch_add(SHORT) :: skip -> watch_add(LONG) fi
            :: !db.decided && is_one_time ->
                db.decided = true; store_commit();
                P4 = signed_form == ONCE;
                assert(P4)
            :: db.is_watch -> db.ended = true; may_crash(); commit(); person_ended = true
            :: !has_backup -> copy(backup, disk); has_backup = true
            :: has_backup -> carry(true)
            :: has_backup -> carry(false)
            :: source_forgotten = true

            /* From a local agent, and from damage to the database. */
            :: !running -> local_busy = true
            :: local_jobs_full = !local_jobs_full
            :: crossed_at && !running -> last_run_has_secret = true
            :: db.is_watch -> db.text_changed = true; commit()
            :: skip -> crash()
            fi
        fi
    }
    goto serve
}
