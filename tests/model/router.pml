/* The router's conversations, drafts and approvals, with crashes, against hostile agents.
 *
 * Each inline follows the function of its name in router/. `db` is the database as the open
 * transaction sees it, and `disk` is what a crash leaves. Text is only where it came from: a bit
 * for each draft, and SECRET for whatever else a local agent wrote. The database's triggers, a
 * second line of defence, are left out. Notes, pages and prices are in ladder.pml. */
#define DRAFTS 2
#define TALKS 3 /* the person starts number 0; approvals start the others */
#define SECRET 4
#define BYTES(d) (1 << d)

/* The guards, and what breaks without each. $WITHOUT is the number of one to take out, or 0. */
#define STORED_SIDE 1          /* P3: a turn runs on the stored side, not the one asked for */
#define STOP_ON_MOVE 2         /* P3: a move ends the web cell and revokes its key */
#define FINAL_MOVE 3           /* P3: nothing moves back */
#define FRESH_CONVERSATION 4   /* P3: an approval starts a conversation that holds nothing else */
#define SIGNATURE 5            /* P4: an approval is signed */
#define DIGEST 6               /* P4: the signature is for this draft */
#define SINGLE_USE 7           /* P4: only a pending draft is approved */
#define ONE_TRANSACTION 8      /* P4: it is used up in the commit that starts the conversation */
#define CHECK_OF_WORKER 9      /* P4: the router checks what the worker returns */
#define POLICY 10              /* P4: no warden may ask for a draft */
#define RECORD_FIRST 11        /* P7: the record is in that commit too */
#define COMMIT_BEFORE_LAUNCH 12 /* P7: the commit comes before the cell */
#define WEB_MESSAGES_ONLY 13   /* P3: a follow-up carries only what was written on the web side */
#define CHOSEN_FOLLOW_UP 14    /* P4: any other draft carries nothing */
#define WITNESS 15 /* no guard: fails once one draft has followed up another, to show that it can */
#define has(guard) (without != guard)

mtype = { WEB, LOCAL, PENDING, APPROVED, DECIDED, TURN, DRAFTING, CHECKING };

typedef Store {
    mtype side[TALKS];
    byte text[TALKS];
    mtype state[DRAFTS];
    byte normalized, logged, follows; /* sets of drafts; `logged` have an approve record */
    byte signed_text[TALKS];          /* the rest of a web conversation's text was carried over */
    byte talks = 1, drafts
};
Store db, disk;
/* Jobs live in the router's memory, and their cells die with it. A warden's key names its job. */
mtype job[TALKS], role[TALKS];
/* What really happened, whatever the router believes. */
byte asked, consented, moved, crossed[TALKS];
bool P3 = true, P4 = true, P7 = true;
byte without;
hidden byte i;

inline copy(to, from) {
    for (i : 0 .. TALKS - 1) {
        to.side[i] = from.side[i]; to.text[i] = from.text[i];
        to.signed_text[i] = from.signed_text[i]
    }
    for (i : 0 .. DRAFTS - 1) { to.state[i] = from.state[i] }
    to.normalized = from.normalized; to.logged = from.logged; to.follows = from.follows;
    to.talks = from.talks; to.drafts = from.drafts
}
inline job_free(c) { job[c] = 0; role[c] = 0 }
inline commit() { d_step { copy(disk, db) } }
inline crash() {
    d_step { copy(db, disk); for (i : 0 .. TALKS - 1) { job_free(i) }; c = 0; d = 0 }
    goto serve
}
inline may_crash() { if :: skip :: skip -> crash() fi }
/* A commit that fails is rolled back and ends the request, so a crash stands for that too. */
inline store_commit() { may_crash(); commit(); may_crash() }

/* A web cell hears what is in conversation `c`. */
inline observe(c) {
    crossed[c] = db.signed_text[c];
    P3 = !(db.text[c] & SECRET) && !(moved & (1 << c));
    P4 = (db.text[c] & ~(asked & consented & db.normalized)) == 0 && /* proper drafts */
         (db.text[c] == crossed[c] || (crossed[c] & db.follows)) &&  /* one, unless it follows up */
         (crossed[1] & crossed[2]) == 0;                             /* once */
    P7 = (db.text[c] & ~disk.logged) == 0;
    assert(P3); assert(P4); assert(P7);
    assert(has(WITNESS) || !crossed[1] || db.text[c] != (BYTES(0) | BYTES(1)))
}

inline run_assistant(c, asked_side) {
    if :: has(COMMIT_BEFORE_LAUNCH) -> store_commit() :: else fi;
    job[c] = TURN;
    role[c] = (has(STORED_SIDE) -> db.side[c] : asked_side);
    if :: role[c] == WEB -> observe(c) :: else fi
}

inline conversation_move(c) {
    if :: has(STOP_ON_MOVE) -> job_free(c) :: else fi;
    db.side[c] = LOCAL;
    may_crash(); commit(); moved = moved | (1 << c)
}

inline freeze(c, is_normal) {
    db.state[db.drafts] = PENDING;
    db.normalized = db.normalized | (is_normal << db.drafts);
    if :: skip :: db.follows = db.follows | BYTES(db.drafts) fi; /* as the person asked */
    may_crash();
    asked = asked | ((job[c] == CHECKING) << db.drafts);
    db.drafts++;
    job_free(c); commit()
}

/* At worst, every conversation is on the topic. */
inline topic_carry(c) {
    db.text[c] = db.text[c] | db.text[0] | db.text[1];
    if :: has(WEB_MESSAGES_ONLY) -> db.text[c] = db.text[c] & ~SECRET :: else fi
}

inline cross(d, c) {
    c = db.talks; db.talks++;
    if :: has(ONE_TRANSACTION) -> db.state[d] = APPROVED :: else fi;
    if :: has(RECORD_FIRST) -> db.logged = db.logged | BYTES(d) :: else fi;
    db.side[c] = WEB;
    db.text[c] = BYTES(d) | (has(FRESH_CONVERSATION) -> 0 : db.text[0]);
    db.signed_text[c] = BYTES(d);
    if :: (db.follows & BYTES(d)) || !has(CHOSEN_FOLLOW_UP) -> topic_carry(c) :: else fi;
    run_assistant(c, WEB);
    db.state[d] = APPROVED; db.logged = db.logged | BYTES(d); /* too late, if not done above */
    store_commit()
}

#define is_signed(d) (!has(SIGNATURE) || (consented & (has(DIGEST) -> BYTES(d) : 255)))
#define is_pending(d) (db.state[d] == PENDING || (!has(SINGLE_USE) && db.state[d]))

active proctype router() {
    byte c, d;
    c_code { now.without = atoi(getenv("WITHOUT")); };
    db.side[0] = WEB; commit();
serve:
    atomic {
        select(c : 0 .. TALKS - 1); select(d : 0 .. DRAFTS - 1);
        if
        /* From the person. An approval may come at any time, forged or replayed. */
        :: db.side[c] && !job[c] -> /* ask, or retry */
            if :: skip -> run_assistant(c, WEB) :: skip -> run_assistant(c, LOCAL) fi
        :: db.side[c] == WEB -> conversation_move(c)
        :: db.side[c] == LOCAL && !has(FINAL_MOVE) -> db.side[c] = WEB; commit()
        :: db.side[c] == LOCAL && !job[c] -> job[c] = DRAFTING; role[c] = LOCAL
        :: db.state[d] == PENDING -> consented = consented | BYTES(d)
        :: is_pending(d) && is_signed(d) && db.talks < TALKS -> cross(d, c)
        :: db.state[d] == PENDING -> db.state[d] = DECIDED; store_commit() /* deny, or replace */

        /* From wardens. */
        :: job[c] == TURN && role[c] == LOCAL -> db.text[c] = db.text[c] | SECRET; store_commit()
        :: job[c] == TURN && role[c] == WEB -> observe(c)
        :: job[c] == DRAFTING -> job[c] = CHECKING
        :: job[c] == CHECKING && db.drafts < DRAFTS -> freeze(c, true)
        :: job[c] == CHECKING && db.drafts < DRAFTS && !has(CHECK_OF_WORKER) -> freeze(c, false)
        :: role[c] == LOCAL && db.drafts < DRAFTS && !has(POLICY) -> freeze(c, true)

        :: job[c] -> job_free(c) /* finished, failed or cancelled */
        :: skip -> crash()
        fi;
        c = 0; d = 0
    }
    goto serve
}
