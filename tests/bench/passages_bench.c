/* passages_bench COUNT
 *
 * Fills the index with COUNT passages, and times finding the best of them against one memcpy() of
 * their vectors, at a byte for each dimension. Words follow Zipf's law, and vectors are random.
 * Each question has one passage planted near it. It prints the two medians in milliseconds, and the
 * share of the planted passages that came first. The index's folder must be there, and be empty. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "agents/inside/index/documents.h"
#include "agents/inside/index/embedding.h"
#include "agents/inside/index/ranking.h"
#include "agents/inside/index/store.h"
#include "schemas/codec.h"

enum { DIMENSIONS = 384, VOCABULARY = 100000, STOP_WORDS = 50, WORDS_PER_PASSAGE = 40 };
enum { PASSAGES_PER_FILE = 20, QUESTIONS = 41, WORDS_PER_QUESTION = 5 };
/* About what a real embedder gives for a question and its answer, once the centre is off. */
#define PLANTED_COSINE 0.4F

static const char embedder[] = "bench";
static float questions[QUESTIONS][DIMENSIONS];
static int64_t planted[QUESTIONS];

static double chance(void)
{
    static uint64_t state = 13;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (double)(state >> 11) / (double)(UINT64_C(1) << 53);
}

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void add_words(struct buf *text, int count, int commonest)
{
    for (int i = 0; i < count; i++) {
        long rank = lround(commonest * pow((double)VOCABULARY / commonest, chance()));
        for (long rest = rank + 400; rest > 0; rest /= 20)
            buf_putc(text, "bcdfghjklmnpqrtvwxzu"[rest % 20]);
        buf_putc(text, ' ');
    }
}

static void random_vector(float *values)
{
    for (size_t i = 0; i < DIMENSIONS; i++)
        values[i] = (float)(chance() + chance() + chance() - 1.5);
    vector_normalize(values, DIMENSIONS);
}

static void add_file(struct database *index, int64_t file)
{
    struct buf text = { 0 };
    for (int i = 0; i < PASSAGES_PER_FILE; i++) {
        add_words(&text, WORDS_PER_PASSAGE, 1);
        buf_puts(&text, "\n\n");
    }
    Pb__Reading reading = PB__READING__INIT;
    reading.text = buf_text(&text);
    database_do(index,
                "INSERT INTO files (id, path, root_len, size, device, inode, modified, changed)"
                "    VALUES (?1, '/file' || ?1, 0, 0, 0, 0, 0, 0)",
                "i", file);
    struct new_document document = { .file = file, .name = "", .reading = &reading };
    documents_add(index, &document);
    buf_free(&text);
}

static void embed_all(struct database *index, int64_t count)
{
    struct batch batch;
    struct arena arena = { 0 };
    int64_t done = 0;
    while (embedding_next(index, embedder, &batch, &arena) != NULL) {
        float values[BATCH_PASSAGES][DIMENSIONS] = { 0 };
        for (size_t i = 0; batch.new_embedder == NULL && i < batch.count; i++, done++) {
            random_vector(values[i]);
            int64_t question = done / (count / QUESTIONS);
            if (done % (count / QUESTIONS) != 0 || question >= QUESTIONS)
                continue;
            planted[question] = batch.passages[i];
            random_vector(questions[question]);
            for (size_t j = 0; j < DIMENSIONS; j++)
                values[i][j] = PLANTED_COSINE * questions[question][j] +
                               sqrtf(1 - PLANTED_COSINE * PLANTED_COSINE) * values[i][j];
        }
        Pb__Embeddings embeddings = PB__EMBEDDINGS__INIT;
        embeddings.dimensions = DIMENSIONS;
        embeddings.values = values[0];
        embeddings.n_values = batch.count * DIMENSIONS;
        if (!embedding_store(index, &batch, &embeddings))
            abort();
        if (done % 50000 < BATCH_PASSAGES)
            store_save(index);
        arena_free(&arena);
    }
    arena_free(&arena);
}

static bool fill(int64_t count)
{
    struct database index;
    store_open(&index, false);
    for (int64_t file = 1; file <= count / PASSAGES_PER_FILE; file++) {
        add_file(&index, file);
        if (file % 1000 == 0)
            store_save(&index);
    }
    embed_all(&index, count);
    store_save(&index);
    store_close(&index);
    return index.status == SQLITE_OK;
}

/* Opens the index afresh, as a turn does. True if the planted passage came first. */
static bool ask(size_t number)
{
    struct arena arena = { 0 };
    struct buf text = { 0 };
    add_words(&text, WORDS_PER_QUESTION, STOP_WORDS);
    struct question question = { buf_text(&text), embedder, { questions[number], DIMENSIONS } };
    struct ranking ranking;
    if (!ranking_find(&question, &ranking, &arena) || ranking.passages.count == 0)
        abort();
    bool found = ranking.passages.items[0]->id == planted[number];
    buf_free(&text);
    arena_free(&arena);
    return found;
}

static int by_size(const void *left, const void *right)
{
    const double *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

static double median(double times[static QUESTIONS])
{
    qsort(times, QUESTIONS, sizeof *times, by_size);
    return times[QUESTIONS / 2];
}

int main(int argc, char **argv)
{
    int64_t count = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    if (count < QUESTIONS || !fill(count))
        return 1;
    /* Both are written first, so that the copy pays for no page faults. */
    size_t bytes = (size_t)count * DIMENSIONS;
    char *from = memset(xcalloc(bytes, 1), 1, bytes);
    char *to = memset(xcalloc(bytes, 1), 2, bytes);
    double finding[QUESTIONS], copying[QUESTIONS];
    int found = 0;
    for (size_t i = 0; i < QUESTIONS; i++) {
        double start = now_ms();
        found += ask(i);
        finding[i] = now_ms() - start;
        start = now_ms();
        memcpy(to, from, bytes);
        copying[i] = now_ms() - start;
        from[i] = to[bytes - 1 - i]; /* or the compiler would leave the copy out */
    }
    printf("%f %f %f\n", median(finding), median(copying), (double)found / QUESTIONS);
    free(from);
    free(to);
    return 0;
}
