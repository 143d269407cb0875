/* copier AGENT_COMMAND WANTED...
 *
 * Says on standard output why it failed, if it did. */
#include "agents/inside/copier/copier.h"

/* Its program, and the files that it names. */
static void copy_command(struct copier *copier, const char *command)
{
    char **words = NULL;
    if (!g_shell_parse_argv(command, NULL, &words, NULL))
        return; /* it is empty, or the adapter will say what is wrong with it */
    copy_wanted(copier, words[0]);
    for (char **word = words + 1; *word != NULL; word++)
        if (g_path_is_absolute(*word) && g_file_test(*word, G_FILE_TEST_IS_REGULAR))
            mirror_path(copier, *word);
    g_strfreev(words);
}

int main(int argc, char **argv)
{
    static struct copier copier;
    if (argc < 2)
        return 2;
    mirror_begin(&copier, argv);
    copy_command(&copier, argv[1]);
    for (int i = 2; i < argc; i++)
        copy_wanted(&copier, argv[i]);
    mirror_end(&copier);
    return 0;
}
