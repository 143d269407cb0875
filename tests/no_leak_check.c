/* Linked into confined programs of the sanitized build only. The leak check needs /proc and
 * ptrace, which they are denied; the rest of ASan works. */
const char *__asan_default_options(void);

const char *__asan_default_options(void)
{
    return "detect_leaks=0";
}
