/* Reading a prompt is limited by vector arithmetic, and writing by how fast the weights come from
 * memory. The C library's memcmp() stands in for both, since it too picks the widest instructions
 * that the processor has: on bytes in the cache for the first, and in memory for the second. */
#include "agents/engine/builtin_speed.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/files.h"

/* These scale the stand-in to llama.cpp. They were fitted to one machine with two AMD EPYC cores,
 * so elsewhere the estimate may be well off. */
#define WEIGHTS_PER_BYTE_COMPARED 0.83
#define SHARE_OF_MEMORY_SPEED 0.5
enum { CORES_THAT_FILL_MEMORY = 3, SLOW_ENGINE_READING = 3, SLOW_ENGINE_WRITING = 6 };

struct machine_speed {
    double weights_a_second; /* multiplied, while reading */
    double bytes_a_second;   /* fetched, while writing */
};

/* Other programs' work does not count on this clock, so a busy moment picks no smaller model. */
static double processor_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Compares the two halves of a block again and again. Gives the bytes of one half a second. */
static double compare_speed(size_t half, size_t rounds)
{
    int (*volatile compare)(const void *, const void *, size_t) = memcmp; /* not optimized away */
    char *block = aligned_alloc(64, 2 * half);
    if (block == NULL)
        out_of_memory();
    memset(block, 1, 2 * half);
    double start = processor_seconds();
    for (size_t i = 0; i < rounds; i++)
        compare(block, block + half, half);
    double taken = processor_seconds() - start;
    free(block);
    return (double)(half * rounds) / taken;
}

/* llama.cpp runs one thread on each core, even where a core offers two. */
static int usable_cores(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return 1;
    int cores = CPU_COUNT(&allowed);
    struct buf doubled = { 0 };
    struct error ignored;
    bool known = file_read("/sys/devices/system/cpu/smt/active", KIB, &doubled, &ignored);
    if (known && buf_text(&doubled)[0] == '1' && cores > 1)
        cores /= 2;
    buf_free(&doubled);
    return cores;
}

static struct machine_speed measure(void)
{
    int cores = usable_cores();
    int fetching_cores = cores < CORES_THAT_FILL_MEMORY ? cores : CORES_THAT_FILL_MEMORY;
    double in_cache = compare_speed(8 * KIB, 100000);
    double in_memory = 2 * compare_speed(64 * MIB, 3);
    return (struct machine_speed){ in_cache * cores * WEIGHTS_PER_BYTE_COMPARED,
                                   in_memory * fetching_cores * SHARE_OF_MEMORY_SPEED };
}

double speed_estimate(const struct catalogue_entry *model, bool slow_engine)
{
    static struct machine_speed speed;
    if (model->weights_m == 0)
        return 0;
    if (speed.weights_a_second == 0)
        speed = measure();
    double reading = ANSWER_TOKENS_READ * (double)model->weights_m * 1e6 / speed.weights_a_second;
    double writing = ANSWER_TOKENS_WRITTEN * (double)model->size / speed.bytes_a_second;
    if (slow_engine)
        return reading * SLOW_ENGINE_READING + writing * SLOW_ENGINE_WRITING;
    return reading + writing;
}

const char *speed_words(double seconds, struct arena *arena)
{
    if (seconds < 1.5)
        return "about a second";
    if (seconds < 10)
        return arena_printf(arena, "about %.0f seconds", seconds);
    if (seconds < 90)
        return arena_printf(arena, "about %d seconds", 5 * (int)((seconds + 2.5) / 5));
    return arena_printf(arena, "about %.0f minutes", seconds / 60);
}
