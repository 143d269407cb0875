/* Preloaded into agents. The C library finds the main thread's stack in /proc/self/maps, which no
 * cell can read, and programs made with Bun, such as OpenCode, abort without it. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdint.h>
#include <sys/auxv.h>
#include <sys/resource.h>

enum { USUAL_STACK_BYTES = 8 << 20 };

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes)
{
    int (*own)(pthread_t, pthread_attr_t *) = dlsym(RTLD_NEXT, "pthread_getattr_np");
    struct rlimit limit;
    int problem = own(thread, attributes);
    if (problem == 0 || getrlimit(RLIMIT_STACK, &limit) != 0)
        return problem;
    /* The kernel puts the program's name at the very top of that stack. */
    uintptr_t top = (getauxval(AT_EXECFN) | (getauxval(AT_PAGESZ) - 1)) + 1;
    size_t size = limit.rlim_cur < USUAL_STACK_BYTES ? limit.rlim_cur : USUAL_STACK_BYTES;
    pthread_attr_init(attributes);
    return pthread_attr_setstack(attributes, (void *)(top - size), size);
}
