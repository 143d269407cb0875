#include "tui/main/foreground.h"

#include <signal.h>
#include <termios.h>
#include <unistd.h>

#include "base/files.h"
#include "tui/kit/terminal_modes.h"

/* A hostile program could leave the terminal deaf to the next one, with a false picture on it. */
static const char wipe[] = "\030\033\\"     /* end a sequence or a string that was left open */
                           "\033[4i"        /* send text to the screen, and not to a printer */
                           "\033[?2026l"    /* show changes as they come */
                           "\033[?6l\033[r" /* use the whole screen */
                           "\033[4l"        /* write over what is there */
                           "\033(B\017"     /* in ordinary letters */
                           "\033[m";

static bool begun;
static struct termios shell_settings;

/* In the background, this call stops us until the shell brings us forward. */
static void wait_for_foreground(void)
{
    tcdrain(STDIN_FILENO);
}

bool foreground_begin(struct error *err)
{
    wait_for_foreground();
    if (!isatty(STDOUT_FILENO) || tcgetattr(STDIN_FILENO, &shell_settings) != 0)
        return fail(err, ERR_USAGE,
                    "The chat needs a terminal. In a script, use airlock ask; see airlock --help.");
    begun = true;
    return true;
}

bool foreground_has_begun(void)
{
    return begun;
}

void foreground_give(pid_t group)
{
    if (!begun)
        return;
    /* The caller may be in the background, where the kernel would stop it for this. */
    sigset_t stop;
    sigset_t before;
    sigemptyset(&stop);
    sigaddset(&stop, SIGTTOU);
    sigprocmask(SIG_BLOCK, &stop, &before);
    tcsetpgrp(STDIN_FILENO, group);
    sigprocmask(SIG_SETMASK, &before, NULL);
}

static void say_to_terminal(const char *text)
{
    if (!fd_write_all(STDOUT_FILENO, slice_of(text)))
        return; /* the terminal is gone, which the screen's program will notice */
}

void foreground_wipe(void)
{
    struct termios quiet = shell_settings;
    quiet.c_lflag &= ~(tcflag_t)(ICANON | ECHO | ISIG | IEXTEN);
    quiet.c_iflag &= ~(tcflag_t)(ICRNL | IXON);
    foreground_give(getpgrp());
    say_to_terminal(wipe);
    tcsetattr(STDIN_FILENO, TCSANOW, &quiet);
}

void foreground_use_shell_settings(void)
{
    foreground_give(getpgrp());
    tcsetattr(STDIN_FILENO, TCSADRAIN, &shell_settings);
}

void foreground_tidy_up(void)
{
    if (!begun)
        return;
    foreground_give(getpgrp());
    say_to_terminal(SHELL_SCREEN);
}

void foreground_suspend(void)
{
    struct termios programs_settings = shell_settings;
    struct sigaction stop = { .sa_handler = SIG_DFL };
    struct sigaction before;
    tcgetattr(STDIN_FILENO, &programs_settings);
    foreground_use_shell_settings();
    sigaction(SIGTSTP, &stop, &before);
    kill(0, SIGTSTP);
    sigaction(SIGTSTP, &before, NULL);
    wait_for_foreground();
    tcsetattr(STDIN_FILENO, TCSADRAIN, &programs_settings);
}

void foreground_end(void)
{
    foreground_use_shell_settings();
    begun = false;
}
