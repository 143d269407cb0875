/* Linked into confined programs of the sanitized build only. The leak check needs /proc and
 * ptrace, which they are denied; the rest of ASan works. Noting where each block was allocated
 * would add a quarter to the time of the tests, and a report still says where the fault is. */
const char *__asan_default_options(void);

const char *__asan_default_options(void)
{
    return "detect_leaks=0:malloc_context_size=0";
}
