#include "agents/inside/compute/question.h"

#include <ctype.h>
#include <string.h>

#include "agents/inside/compute/cues.h"
#include "agents/inside/compute/terms.h"

enum {
    DIARY_DAYS_MAX = 62,     /* "What have we got?" about a longer time is not for the calendar */
    COMING_DAYS = 14,        /* what "coming up" covers, if no period is named */
    FOLLOW_UP_WORDS_MAX = 4, /* a question that says more can stand by itself */
};

struct question {
    struct wording *wording;
    bool has[CUES];
    struct query query;
};

/* The amount at `*at`, which it moves past. 0 if there is none, as in "over 2025". */
static int64_t skip_amount(const struct wording *wording, size_t *at)
{
    if (!isdigit((unsigned char)wording_word(wording, *at)[0]))
        return 0;
    const char *start = wording->words[*at].source.ptr;
    struct slice digits = { start, strspn(start, "0123456789.,") };
    while (!isdigit((unsigned char)digits.ptr[digits.len - 1]))
        digits.len--;
    size_t after = wording_index(wording, start + digits.len);
    struct amount amount;
    char next_byte = start[digits.len];
    bool of_a_date = isalpha((unsigned char)next_byte) || next_byte == '/' || next_byte == '-';
    if (of_a_date || !amount_parse(digits, &amount))
        return 0;
    bool of_money = start[-1] != ' ' || wording_match(wording, after, "euro*|pounds|dollars") > 0;
    bool like_a_year =
        digits.len == 4 && (slice_starts(digits, "19") || slice_starts(digits, "20"));
    if (like_a_year && !of_money)
        return 0;
    const char *next = wording_word(wording, after);
    if (month_named(next) != 0 || word_is(next, "days|weeks|months|years"))
        return 0;
    *at = after;
    return amount.value;
}

static void take_limits(struct wording *wording, struct query *query)
{
    for (size_t from = 0; from < wording->count; from++) {
        for (enum cue cue = CUE_AT_LEAST; cue <= CUE_BETWEEN; cue++) {
            size_t at = from;
            if (!wording_skip(wording, &at, cues[cue]))
                continue;
            int64_t amount = skip_amount(wording, &at);
            int64_t upper = 0;
            if (cue == CUE_BETWEEN && wording_skip(wording, &at, cues[CUE_AND]))
                upper = skip_amount(wording, &at);
            if (amount == 0 || (cue == CUE_BETWEEN && upper == 0))
                continue;
            /* Amounts are in millionths, so one more or less leaves out only the limit itself. */
            if (cue == CUE_BELOW)
                query->at_most = amount - 1;
            else if (cue == CUE_AT_MOST)
                query->at_most = amount;
            else if (cue == CUE_ABOVE)
                query->at_least = amount + 1;
            else
                query->at_least = amount;
            if (upper != 0)
                query->at_most = upper;
            wording_use(wording, from, at);
        }
    }
}

static bool about_events(const struct question *question)
{
    const bool *has = question->has;
    const struct query *query = &question->query;
    if (has[CUE_HOW_MUCH] || has[CUE_EARN] || has[CUE_HANDED])
        return false;
    if (has[CUE_SPEND] || has[CUE_PAID] || has[CUE_PAY] || has[CUE_TOTAL] || has[CUE_PAYMENTS])
        return false;
    if (query->periods.unclear)
        return false;
    if (has[CUE_WHEN] && (has[CUE_NEXT] || has[CUE_LAST]))
        return query->term_count > 0 || has[CUE_EVENTS];
    if (query->periods.count == 0)
        return has[CUE_EVENTS] && (has[CUE_NEXT] || (has[CUE_WHAT] && query->term_count == 0));
    if (has[CUE_EVENTS] || has[CUE_WHEN])
        return true;
    /* "What have we got tomorrow?", but not "What happened in 1989?" */
    int days = query->periods.items[0].last - query->periods.items[0].first;
    return has[CUE_WHAT] && query->term_count == 0 && days < DIARY_DAYS_MAX;
}

static void settle_events(struct question *question, int today)
{
    const bool *has = question->has;
    struct query *query = &question->query;
    query->topic = EVENTS;
    query->operation = LIST;
    query->tentative = query->term_count > 0 && !has[CUE_EVENTS];
    if (query->periods.count > 0)
        return;
    if (has[CUE_LAST] && has[CUE_PAST]) {
        query->operation = LATEST;
        query->tentative = true;
    } else if (has[CUE_NEXT]) {
        query->operation = SOONEST;
        query->tentative = query->term_count > 0;
    } else if (has[CUE_LAST]) {
        query->topic = NO_TOPIC; /* "When is the last day of term?" */
    } else {
        query->periods.items[0] = (struct period){ today, today + COMING_DAYS - 1 };
        query->periods.count = 1;
    }
}

static bool about_messages(const struct question *question)
{
    const bool *has = question->has;
    bool dated = question->query.periods.count > 0;
    if (has[CUE_MESSAGES])
        return dated || has[CUE_HOW_MANY];
    return has[CUE_MESSAGE] && dated && has[CUE_ARRIVED];
}

static void settle_operation(struct question *question)
{
    const bool *has = question->has;
    struct query *query = &question->query;
    if (has[CUE_BY_WEEK])
        query->grouping = BY_WEEK;
    else if (has[CUE_BY_MONTH] || has[CUE_EACH_MONTH])
        query->grouping = BY_MONTH;
    else if (has[CUE_BY_YEAR])
        query->grouping = BY_YEAR;
    else if (has[CUE_BY_PAYEE])
        query->grouping = BY_PAYEE;
    bool for_each = has[CUE_BY_WEEK] || has[CUE_BY_MONTH] || has[CUE_BY_YEAR];
    if (has[CUE_TIMES] || (has[CUE_HOW_MANY] && has[CUE_PAYMENTS]))
        query->operation = HOW_MANY;
    else if (has[CUE_LAST] && !has[CUE_TOTAL])
        query->operation = LATEST;
    else if (has[CUE_LARGEST])
        query->operation = LARGEST;
    else if (has[CUE_SMALLEST])
        query->operation = SMALLEST;
    else if (has[CUE_AVERAGE] || (for_each && !has[CUE_TOTAL]))
        query->operation = AVERAGE;
    else if (has[CUE_LIST] && has[CUE_PAYMENTS] && !has[CUE_TOTAL])
        query->operation = LIST;
    if (has[CUE_EARN])
        query->direction = MONEY_IN;
    else if (has[CUE_SPEND])
        query->direction = MONEY_OUT;
    query->compares = has[CUE_COMPARE];
}

static bool is_dated(const struct query *query)
{
    return query->periods.count > 0 || query->periods.unclear;
}

static bool has_limits(const struct query *query)
{
    return query->at_least != 0 || query->at_most != 0;
}

/* "What do we pay for broadband?" asks for a price; "What did we pay?" asks what happened. */
static bool tells_of_paying(const struct question *question)
{
    const bool *has = question->has;
    if (has[CUE_PAID] || has[CUE_EARN])
        return true;
    return has[CUE_PAY] && (has[CUE_PAST] || is_dated(&question->query));
}

static bool adds(const bool *has)
{
    return has[CUE_TOTAL] || has[CUE_AVERAGE];
}

static bool picks_payments(const struct question *question)
{
    const bool *has = question->has;
    if (!has[CUE_PAYMENTS])
        return false;
    return has[CUE_LARGEST] || has[CUE_SMALLEST] || has[CUE_LIST] || has[CUE_HOW_MANY] ||
           has[CUE_LAST] || has[CUE_WHAT] || has_limits(&question->query);
}

/* "How much was the bill for March?" and "What is the total on the invoice?" */
static bool one_document_answers(const struct question *question)
{
    const bool *has = question->has;
    if (has[CUE_SPEND] || has[CUE_AVERAGE])
        return false;
    if (has[CUE_TOTAL])
        return has[CUE_ONE_DOCUMENT] && !tells_of_paying(question) && !is_dated(&question->query);
    if (has[CUE_ONE_DOCUMENT])
        return true;
    if (has[CUE_PAID] || has[CUE_PAYMENTS] || has[CUE_HOW_MANY] || has[CUE_TIMES])
        return false;
    /* "What do we pay in council tax this year?" is on the bill. */
    return has[CUE_WAS] || (has[CUE_OTHER_QUESTION] && !has[CUE_PAST]);
}

static bool surely_about_rows(const struct question *question)
{
    const bool *has = question->has;
    const struct query *query = &question->query;
    bool dated = is_dated(query);
    bool paying = tells_of_paying(question);
    if (has[CUE_SPEND])
        return has[CUE_HOW_MUCH] || has[CUE_WHAT] || has[CUE_BY_PAYEE] || adds(has) || dated;
    if (adds(has) && (paying || has[CUE_PAYMENTS]))
        return true;
    if (picks_payments(question) && (dated || has_limits(query)))
        return true;
    if (has[CUE_HOW_MUCH] && dated && (paying || has[CUE_HANDED]))
        return true;
    if (has[CUE_WHAT] && dated && paying)
        return true;
    return adds(has) && dated && query->term_count > 0 && !has[CUE_HOW_MANY];
}

static bool perhaps_about_rows(const struct question *question)
{
    const bool *has = question->has;
    bool dated = is_dated(&question->query);
    bool paying = tells_of_paying(question);
    if (adds(has) || picks_payments(question) || has[CUE_SPEND])
        return true;
    if (has[CUE_TIMES] || has[CUE_HOW_MANY])
        return dated || has[CUE_PAST];
    if (has[CUE_HOW_MUCH])
        return dated || paying || (has[CUE_HANDED] && has[CUE_PAST]);
    if (dated)
        return paying || (has[CUE_WHAT] && has[CUE_HANDED]);
    return paying && (has[CUE_LAST] || has[CUE_WHAT]);
}

static void settle_rows(struct question *question)
{
    const bool *has = question->has;
    struct query *query = &question->query;
    if (has[CUE_SUPPOSING] || one_document_answers(question))
        return;
    bool sure = surely_about_rows(question);
    if (!sure && !perhaps_about_rows(question))
        return;
    query->topic = ROWS;
    query->tentative = !sure;
    if (has[CUE_HOW_MANY] && !has[CUE_TIMES] && !has[CUE_PAYMENTS] && !sure)
        query->needs_column = true;
    settle_operation(question);
}

/* "And in April?", "What about fuel?", or a bare "In 2024?". */
static bool follows_up(const struct question *question, bool opens_like_one)
{
    const bool *has = question->has;
    if (has[CUE_OTHER_QUESTION] || has[CUE_SUPPOSING] || has[CUE_WHEN] || has[CUE_ONE_DOCUMENT])
        return false;
    if (opens_like_one)
        return question->query.term_count <= FOLLOW_UP_WORDS_MAX;
    return question->query.term_count == 0 && question->query.periods.count > 0 && !has[CUE_WHAT];
}

static void take_over(struct question *question, const struct query *earlier)
{
    struct query *query = &question->query;
    const bool *has = question->has;
    bool says_something = is_dated(query) || query->term_count > 0 || has_limits(query);
    settle_operation(question);
    if (!says_something && query->operation == SUM && !has[CUE_TOTAL])
        return;
    query->topic = earlier->topic;
    query->tentative = earlier->tentative;
    query->of_sender = earlier->of_sender;
    query->needs_column = earlier->needs_column;
    if (earlier->topic != ROWS || (query->operation == SUM && !has[CUE_TOTAL])) {
        query->operation = earlier->operation;
        if (query->grouping == UNGROUPED)
            query->grouping = earlier->grouping;
    }
    if (query->direction == EITHER_WAY)
        query->direction = earlier->direction;
    if (!is_dated(query))
        query->periods = earlier->periods;
    if (!has_limits(query)) {
        query->at_least = earlier->at_least;
        query->at_most = earlier->at_most;
    }
    /* "And without the rent?" narrows the earlier subject. Other words replace it. */
    if (query->term_count > 0 && !query->terms[0].excluded)
        return;
    for (size_t i = 0; i < earlier->term_count && query->term_count < TERMS_MAX; i++) {
        struct term term = earlier->terms[i];
        term.group += WORDING_WORDS_MAX; /* past any group of the new question */
        query->terms[query->term_count] = term;
        query->term_count++;
    }
}

/* Calendars look ahead, unless the question is in the past tense; the rest look back. */
static bool looks_ahead(const struct wording *wording, const struct query *followed)
{
    for (enum cue cue = CUE_TIMES; cue <= CUE_PAYMENTS; cue++)
        if (cue != CUE_HOW_MANY && cue != CUE_HANDED && wording_has(wording, cues[cue]))
            return false;
    if (wording_has(wording, cues[CUE_MESSAGES]) || wording_has(wording, cues[CUE_MESSAGE]))
        return false;
    if (followed != NULL && !wording_has(wording, cues[CUE_EVENTS]))
        return followed->topic == EVENTS;
    /* German "was" is "what", and opens the question. */
    for (size_t at = 0; at < wording->count; at++) {
        bool german = at == 0 && word_is(wording_word(wording, at), "was");
        bool present = wording_match(wording, at,
                                     "have we|have i|has|haben wir|habe ich|avons nous|"
                                     "ai je") > 0;
        if (!german && !present && wording_match(wording, at, cues[CUE_PAST]) > 0)
            return false;
    }
    return true;
}

/* Cues overlap, as "paid" and "paid in" do, so all are looked for before any is taken. */
static void take_cues(struct question *question)
{
    struct wording *wording = question->wording;
    for (enum cue cue = CUE_OTHER_QUESTION; cue <= CUE_WHAT; cue++)
        question->has[cue] = wording_has(wording, cues[cue]);
    size_t end = 0;
    for (size_t at = 0; at < wording->count; at++) {
        for (enum cue cue = CUE_BY_WEEK; cue <= CUE_WHAT; cue++) {
            size_t until = at + wording_match(wording, at, cues[cue]);
            if (until > end)
                end = until;
        }
        if (at < end)
            wording->words[at].used = true;
    }
}

/* After a question about March 2024, "And in April?" means 2024 too. 0 if no one year was named. */
static int year_named_in(const struct query *query)
{
    if (query->topic == EVENTS || query->periods.count == 0 || query->periods.year_guessed)
        return 0;
    struct period period = query->periods.items[0];
    if (period.first <= EARLIEST_DAY || period.last >= LATEST_DAY)
        return 0;
    int year = date_of(period.first).year;
    if (year != date_of(period.last).year)
        return 0;
    return year;
}

struct query question_read(const char *text, const struct query *earlier, int today,
                           struct arena *arena)
{
    struct question question = { .wording = wording_of(text, arena) };
    struct wording *wording = question.wording;
    struct query *query = &question.query;
    struct terms_found terms = { .wording = wording };
    if (wording->cut)
        return *query;
    if (earlier != NULL && earlier->topic == NO_TOPIC)
        earlier = NULL;
    size_t opening = wording_match(wording, 0, cues[CUE_FOLLOW_UP]);
    bool may_follow = earlier != NULL && (opening > 0 || wording->count <= FOLLOW_UP_WORDS_MAX);
    wording_use(wording, 0, opening);
    wording_take(wording, cues[CUE_POLITE]);
    terms_keep_long_names(&terms, arena);
    struct viewpoint view = { .today = today };
    if (may_follow) {
        view.forward = looks_ahead(wording, earlier);
        view.year = year_named_in(earlier);
    } else {
        view.forward = looks_ahead(wording, NULL);
    }
    take_limits(wording, query);
    query->periods = periods_take(wording, view);
    terms_keep_names(&terms, arena);
    take_cues(&question);
    if (!terms_collect(&terms, query))
        return *query;
    if (about_messages(&question)) {
        query->topic = MESSAGES;
        query->of_sender = question.has[CUE_FROM] && !question.has[CUE_ABOUT];
        query->operation = LIST;
    } else if (about_events(&question)) {
        settle_events(&question, today);
    } else {
        settle_rows(&question);
    }
    /* "And how much in April?" could stand alone, but is meant as a follow-up too. */
    bool bare = query->topic == NO_TOPIC ||
                (opening > 0 && earlier != NULL && query->topic == earlier->topic);
    if (may_follow && bare && follows_up(&question, opening > 0))
        take_over(&question, earlier);
    return *query;
}
