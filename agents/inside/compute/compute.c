#include "agents/inside/compute/compute.h"

#include "agents/inside/compute/answer.h"
#include "agents/inside/compute/question.h"

enum { EARLIER_QUESTIONS_MAX = 6 };

/* A follow-up may follow a follow-up, so the latest few questions are read in their order. */
static struct query earlier_query(const Pb__Task *task, int today, struct arena *arena)
{
    const char *questions[EARLIER_QUESTIONS_MAX];
    size_t count = 0;
    for (size_t i = task->n_transcript; i > 1 && count < EARLIER_QUESTIONS_MAX; i--)
        if (task->transcript[i - 2]->role == PB__MESSAGE__ROLE__USER)
            questions[count++] = task->transcript[i - 2]->text;
    struct query query = { .topic = NO_TOPIC };
    while (count > 0) {
        struct query before = query;
        query = question_read(questions[--count], &before, today, arena);
    }
    return query;
}

struct computed compute_for(const Pb__Task *task, const char *question, struct passages ranked,
                            struct arena *arena)
{
    struct asking asking = { task, ranked, today_of(task), arena };
    if (asking.today == NO_DAY)
        return (struct computed){ 0 };
    struct query earlier = earlier_query(task, asking.today, arena);
    struct query query = question_read(question, &earlier, asking.today, arena);
    return answer_query(&asking, &query);
}
