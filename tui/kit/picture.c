#include "tui/kit/picture.h"

#include "base/utf8.h"

const char picture_remark[] = "[picture withheld: it could be a code to scan]";

enum {
    PICTURE_SCORE = 16, /* the smallest codes that hold a link score about twice this */
    ROW_COST = 1,       /* so that a long table cannot get there by a rare surprise */
    PLAIN_ROWS_MAX = 2, /* a code can be read with a few of its rows written over */
    LONE_ROW_SURPRISES = 3
};

/* False if the run has ended before this row. */
static bool run_goes_on(struct picture_run *run, struct row_verdict row)
{
    run->score += row.surprises - ROW_COST;
    if (run->score < 0)
        run->score = 0;
    if (run->score >= PICTURE_SCORE) {
        run->is_picture = true;
        run->score = PICTURE_SCORE;
    }
    if (row.looks_drawn) {
        run->open = true;
        run->plain_rows = 0;
        return true;
    }
    run->plain_rows++;
    return run->score > 0 && run->plain_rows <= PLAIN_ROWS_MAX;
}

/* Gives out all that is held. */
static void release(struct picture_filter *filter, struct buf *out)
{
    struct slice held = buf_slice(&filter->held);
    if (filter->run.is_picture) {
        buf_puts(out, picture_remark);
        held = slice_skip(held, filter->drawn_bytes);
    }
    buf_append(out, held);
    buf_truncate(&filter->held, 0);
    filter->drawn_bytes = 0;
    filter->run = (struct picture_run){ 0 };
}

/* False if what is held may now be released. */
static bool end_row(struct picture_filter *filter)
{
    struct row_verdict verdict = picture_row_end(&filter->row);
    if (verdict.looks_drawn)
        filter->drawn_bytes = filter->held.len;
    return run_goes_on(&filter->run, verdict);
}

void picture_filter_add(struct picture_filter *filter, struct slice text, struct buf *out)
{
    while (text.len > 0) {
        struct slice bytes = text;
        int32_t point = utf8_next(&text);
        bytes.len -= text.len;
        bool holds;
        if (point == '\n') {
            holds = end_row(filter);
        } else {
            /* A paragraph is one long row, and its words should show as they come. */
            bool ends_word = point == ' ' && picture_row_is_prose(&filter->row);
            holds = filter->run.open || !ends_word;
            picture_row_add(&filter->row, point);
        }
        buf_append(&filter->held, bytes);
        if (!holds)
            release(filter, out);
    }
}

void picture_filter_end(struct picture_filter *filter, struct buf *out)
{
    end_row(filter);
    release(filter, out);
    buf_free(&filter->held);
    *filter = (struct picture_filter){ 0 };
}

static struct row_verdict read_row(struct picture_row *row, struct slice text)
{
    while (text.len > 0)
        picture_row_add(row, utf8_next(&text));
    return picture_row_end(row);
}

void picture_find(const char *const *rows, size_t count, bool *in_picture)
{
    struct picture_row row = { 0 };
    struct picture_run run = { 0 };
    size_t unmarked = 0; /* the run's first row that is not marked yet */
    for (size_t i = 0; i < count; i++) {
        struct row_verdict verdict = read_row(&row, slice_of(rows[i]));
        if (!run_goes_on(&run, verdict)) {
            run = (struct picture_run){ 0 };
            unmarked = i + 1;
        }
        for (; run.is_picture && verdict.looks_drawn && unmarked <= i; unmarked++)
            in_picture[unmarked] = true;
    }
}

bool picture_could_hold(struct slice line)
{
    struct picture_row row = { 0 };
    return read_row(&row, line).surprises >= LONE_ROW_SURPRISES;
}
