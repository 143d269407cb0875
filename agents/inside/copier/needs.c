/* What a program needs in order to run. The system's loader names its libraries. What it opens
 * later can only be guessed, from a table of the programs that we know. */
#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "agents/inside/copier/copier.h"
#include "base/files.h"

enum { START_BYTES = 256 };

#define SHELL_TOOLS                                                                                \
    "awk basename cat chmod cp cut date dirname env find grep head id ls mkdir mktemp mv "         \
    "readlink "                                                                                    \
    "realpath rg rm sed sleep sort tail tee touch tr uname uniq wc which xargs"

/* In a companion, "./" is the file's folder and NAME is its name. */
static const struct {
    const char *names, *companions;
} known[] = {
    { "python3.*[0-9]", "./../lib/NAME ./../lib64/NAME ./../lib/python3 /usr/local/lib/NAME" },
    { "node", "./../share/nodejs" },
    { "[bd]ash", SHELL_TOOLS },
    { "libggml*", "./libggml* ./ggml" }, /* llama.cpp's back ends */
    { "llama-server", "./libggml*" },
    { "tesseract", "./../share/tessdata ./../share/tesseract-ocr" },
    { "libpoppler.so*", "/usr/share/poppler" },
    { "libgmime*", "./gconv" },
};

/* A program's history, and the parts of Hermes's source that are for its screens or its makers.
 * They are many times the size of the rest, and each copy is checked before each turn. */
static const char *const never_needed[] = {
    "*/.git",
    "*/hermes-agent/?(*/)node_modules",
    "*/hermes-agent/@(apps|tests|website)",
};

bool is_never_needed(const char *path)
{
    for (size_t i = 0; i < COUNT(never_needed); i++)
        if (fnmatch(never_needed[i], path, FNM_EXTMATCH) == 0)
            return true;
    return false;
}

static void copy_from_path(struct copier *copier, const char *name)
{
    const char *folders = getenv("PATH");
    struct slice rest = slice_of(folders != NULL ? folders : "");
    struct slice folder;
    while (slice_split(&rest, ':', &folder)) {
        const char *path =
            arena_printf(&copier->arena, "%.*s/%s", (int)folder.len, folder.ptr, name);
        mirror_path(copier, path);
        if (access(path, X_OK) == 0)
            return;
    }
}

void copy_wanted(struct copier *copier, const char *wanted)
{
    if (strchr(wanted, '/') == NULL) {
        copy_from_path(copier, wanted);
        return;
    }
    if (strchr(wanted, '*') == NULL || access(wanted, F_OK) == 0) {
        mirror_path(copier, wanted);
        return;
    }
    glob_t found = { 0 };
    if (glob(wanted, 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            mirror_path(copier, found.gl_pathv[i]);
    globfree(&found);
}

static void copy_companions(struct copier *copier, const char *path)
{
    const char *name = strrchr(path, '/') + 1;
    for (size_t i = 0; i < COUNT(known); i++) {
        if (fnmatch(known[i].names, name, 0) != 0)
            continue;
        struct slice rest = slice_of(known[i].companions);
        struct slice word;
        while (slice_split(&rest, ' ', &word)) {
            GString *wanted = g_string_new_len(word.ptr, (gssize)word.len);
            g_string_replace(wanted, "NAME", name, 1);
            if (slice_starts(word, "./"))
                g_string_prepend_len(wanted, path, name - path);
            copy_wanted(copier, wanted->str);
            g_string_free(wanted, TRUE);
        }
    }
}

/* The loader's lines are "\tNAME => PATH (ADDRESS)" or "\tPATH (ADDRESS)". NAME may be a path too.
 */
static void copy_listed(struct copier *copier, const char *listing)
{
    char **parts = g_regex_split_simple("[\t\n]| => | \\(0x[0-9a-f]+\\)", listing, 0, 0);
    for (char **part = parts; *part != NULL; part++)
        if (g_path_is_absolute(*part))
            mirror_path(copier, *part);
    g_strfreev(parts);
}

static void copy_libraries(struct copier *copier, const char *path)
{
    Dl_info loader;
    if (dladdr((void *)getauxval(AT_BASE), &loader) == 0)
        return;
    const char *argv[] = { loader.dli_fname, path, NULL };
    char **variables = g_environ_setenv(g_get_environ(), "LD_TRACE_LOADED_OBJECTS", "1", TRUE);
    char *listing = NULL;
    GSpawnFlags flags = G_SPAWN_STDERR_TO_DEV_NULL | G_SPAWN_LEAVE_DESCRIPTORS_OPEN;
    if (g_spawn_sync(NULL, (char **)argv, variables, flags, NULL, NULL, &listing, NULL, NULL, NULL))
        copy_listed(copier, listing);
    g_free(listing);
    g_strfreev(variables);
}

/* After "#!" comes the interpreter, or env and then the interpreter's name. */
static void copy_interpreter(struct copier *copier, char *line)
{
    line[strcspn(line, "\n")] = '\0';
    while (line != NULL) {
        const char *word = strsep(&line, " \t");
        if (word[0] == '\0' || word[0] == '-')
            continue;
        copy_wanted(copier, word);
        if (!g_str_has_suffix(word, "/env"))
            return;
    }
}

void copy_needs_of(struct copier *copier, const char *path)
{
    copy_companions(copier, path);
    bool can_run = access(path, X_OK) == 0;
    bool is_library = strstr(path, ".so") != NULL && strstr(path, "/gconv/") == NULL;
    if (!can_run && !is_library)
        return;
    char start[START_BYTES] = { 0 };
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t got = read(fd, start, sizeof start - 1);
    fd_close(&fd);
    if (got > 0 && g_str_has_prefix(start, ELFMAG))
        copy_libraries(copier, path);
    else if (can_run && g_str_has_prefix(start, "#!"))
        copy_interpreter(copier, start + strlen("#!"));
}
