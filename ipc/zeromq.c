#include "ipc/zeromq.h"

#include <dlfcn.h>
#include <string.h>

#define LIBRARY "libzmq.so.5"

struct zeromq zmq;

#define FUNCTION_ROW(name) { "zmq_" #name, (void *)&zmq.name },
static const struct {
    const char *name;
    void *pointer;
} functions[] = { ZEROMQ_FUNCTIONS(FUNCTION_ROW) };

static bool not_loaded(struct error *err)
{
    return fail_with(err, ERR_FAILED, "ZeroMQ could not be loaded. Install the package libzmq5.",
                     "%s", dlerror());
}

bool zeromq_load(struct error *err)
{
    static bool is_loaded;
    if (is_loaded)
        return true;
    void *library = dlopen(LIBRARY, RTLD_LAZY);
    if (library == NULL)
        return not_loaded(err);
    for (size_t i = 0; i < COUNT(functions); i++) {
        void *address = dlsym(library, functions[i].name);
        if (address == NULL)
            return not_loaded(err);
        memcpy(functions[i].pointer, (void *)&address, sizeof address);
    }
    is_loaded = true;
    return true;
}
