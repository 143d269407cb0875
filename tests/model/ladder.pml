/* Notes, pages, links and known words, against hostile agents, over any series of drafts.
 *
 * Each inline follows the function of its name in router/. A text is a set of words, and a word is
 * only who chose it. Crashes and signatures are in router.pml. */
#define ONE 1   /* two words that a local agent chose */
#define OTHER 2
#define AGENTS (ONE | OTHER)
#define NOTED 4 /* the words of a note that the person typed */
#define WEBS 8

/* The guards, and what breaks without each. $WITHOUT is the number of one to take out, or 0. */
#define RECALL_IS_LOCAL 1     /* P3: a web task has no notes, other chats or pages */
#define CARRY_WEB_MESSAGES 2  /* P3: a follow-up has no message that was written locally */
#define PERSON_KEEPS 3        /* P5: a proposed note waits for the person */
#define LIST_WEB_MESSAGES 4   /* P6: local answers are not among the known words */
#define LIST_SHAREABLE 5      /* P6: nor are private notes */
#define PAID_BEFORE_KNOWN 6   /* P6: nor is the agent's note, until it has crossed */
#define EDIT_FORGETS_PRICE 7  /* P6: and then only while it says the same */
#define CROSSED_DRAFTS 8      /* P6: a draft that was denied has paid for nothing */
#define NOT_HELD_BACK 9       /* P6: nor has a pick that was held back */
#define SUGGESTION_CHARGED 10 /* P6: a suggested question is the agent's */
#define PAGES_FROM_WEB 11     /* P6: no local warden gives a page, whose address would be a link */
#define WITNESS 12 /* no guard: fails once the agent's word has crossed cheaply, to show that it can */
#define has(guard) (without != guard)

mtype = { WAITING, PRIVATE, SHAREABLE };

/* The database. There is one note of the agent's, one of the person's, and one draft at a time. */
mtype proposed, typed;
byte proposed_text, proposed_known;
byte web_messages, local_messages, pages, sent;
bool pending;
byte picks, held_back, question, in_full; /* the draft; `in_full` is what it does not get cheaply */
/* What really happened, whatever the router believes. */
byte released, paid;
bool person_kept;
bool P3 = true, P5 = true, P6 = true;
byte without;

inline web_hears(text) {
    P3 = ((text) & ~(released | WEBS)) == 0;
    assert(P3)
}

#define typed_text (typed -> NOTED : 0)
#define recalled (proposed_text | typed_text | local_messages | pages)

inline web_turn(carried) {
    web_hears(carried | (has(RECALL_IS_LOCAL) -> 0 : recalled));
    web_messages = web_messages | WEBS;
    pages = pages | WEBS
}

inline keep(state, text) {
    if :: has(EDIT_FORGETS_PRICE) && (state != SHAREABLE || text != proposed_text) ->
          proposed_known = 0
       :: else
    fi;
    proposed = state; proposed_text = text;
    if :: state == SHAREABLE && (proposed_known || !has(PAID_BEFORE_KNOWN)) -> proposed_known = text
       :: else
    fi
}

inline known_gather(known) {
    known = proposed_known | sent | web_messages;
    if :: typed == SHAREABLE || !has(LIST_SHAREABLE) -> known = known | typed_text :: else fi;
    if :: !has(LIST_WEB_MESSAGES) -> known = known | local_messages :: else fi;
    P6 = (known & NOTED & ~released) == 0 || typed == SHAREABLE;
    assert(P6)
}

inline draft_make(known) {
    known_gather(known);
    select(picks : 0 .. (AGENTS | NOTED));
    if :: held_back = 0 :: held_back = AGENTS & ~picks fi;
    if :: question = 0 :: question = ONE fi;
    in_full = (picks & ~known) | (has(SUGGESTION_CHARGED) -> question : 0);
    pending = true
}

inline draft_decide() { pending = false; picks = 0; held_back = 0; question = 0; in_full = 0 }

inline cross(text) {
    text = picks | question;
    P6 = (text & AGENTS & ~(in_full | paid)) == 0;
    assert(P6);
    assert(has(WITNESS) || (text & AGENTS & ~in_full) == 0);
    paid = paid | in_full; released = released | text;

    if :: proposed == SHAREABLE && (picks & proposed_text) -> proposed_known = proposed_text
       :: else
    fi;
    sent = sent | picks | (has(NOT_HELD_BACK) -> 0 : held_back);
    web_messages = web_messages | text;
    if :: skip /* or else it is a follow-up */
       :: text = web_messages | (has(CARRY_WEB_MESSAGES) -> 0 : local_messages)
    fi;
    web_turn(text);
    draft_decide()
}

active proctype router() {
    byte words;
    c_code { now.without = atoi(getenv("WITHOUT")); };
serve:
    atomic {
        if :: words = ONE :: words = OTHER fi;
        if
        /* From the person, who does whatever the agent suggests. */
        :: skip -> web_turn(WEBS)
        :: typed = PRIVATE
        :: typed = SHAREABLE
        :: proposed -> person_kept = true; keep(PRIVATE, words)
        :: proposed -> person_kept = true; keep(SHAREABLE, words)
        :: proposed -> proposed = 0; proposed_text = 0; proposed_known = 0; person_kept = false
        :: !pending -> draft_make(words)
        :: pending -> cross(words)
        :: pending -> sent = sent | (has(CROSSED_DRAFTS) -> 0 : picks); draft_decide() /* deny */
        :: skip -> P6 = ((web_messages | pages) & AGENTS & ~paid) == 0; assert(P6) /* a link */

        /* From a local warden. */
        :: local_messages = local_messages | ONE
        :: !proposed -> proposed = (has(PERSON_KEEPS) -> WAITING : SHAREABLE); proposed_text = words
        :: !has(PAGES_FROM_WEB) -> pages = pages | words
        fi;
        P5 = !proposed || proposed == WAITING || person_kept;
        assert(P5);
        words = 0
    }
    goto serve
}
