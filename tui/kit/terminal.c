#include "tui/kit/terminal.h"

#include <curses.h>
#include <fcntl.h>
#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <term.h>
#include <termios.h>
#include <unistd.h>

#include "tui/kit/draw.h"
#include "tui/kit/keyboard.h"
#include "tui/kit/keys.h"
#include "tui/kit/terminal_modes.h"

enum { SECONDS_TO_LEAVE = 3 };
#define EMPTY_WRAPPING_SCREEN EMPTY_SCREEN "\033[?7h"

static SCREEN *screen;
static struct termios shell_settings;
static int signal_pipe[2];
static volatile sig_atomic_t ending_signal;

static void emit(const char *text)
{
    if (write(STDOUT_FILENO, text, strlen(text)) < 0)
        return; /* the terminal is gone */
}

static void end_at_once(int number)
{
    emit(SHELL_SCREEN);
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &shell_settings);
    if (ending_signal != 0)
        number = ending_signal;
    signal(number, SIG_DFL);
    raise(number);
}

static void note_signal(int number)
{
    if (number != SIGWINCH && number != SIGTSTP) {
        ending_signal = number;
        alarm(SECONDS_TO_LEAVE);
    }
    if (write(signal_pipe[1], &(char){ (char)number }, 1) < 0)
        return; /* it is full, so the loop will wake */
}

static void catch_signals(void)
{
    static const int noted[] = { SIGWINCH, SIGTSTP, SIGINT, SIGTERM, SIGHUP, SIGQUIT };
#ifdef AIRLOCK_SANITIZE
    static const int fatal[] = { SIGALRM, SIGABRT }; /* the sanitizer reports the others */
#else
    static const int fatal[] = { SIGALRM, SIGABRT, SIGSEGV, SIGBUS, SIGILL, SIGFPE };
#endif
    for (size_t i = 0; i < COUNT(noted); i++)
        sigaction(noted[i],
                  &(struct sigaction){ .sa_handler = note_signal, .sa_flags = SA_RESTART }, NULL);
    for (size_t i = 0; i < COUNT(fatal); i++)
        sigaction(fatal[i], &(struct sigaction){ .sa_handler = end_at_once }, NULL);
}

static void fit_to_window(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0)
        resize_term(size.ws_row, size.ws_col);
    clearok(curscr, TRUE);
}

static void drop_keys(void)
{
    flushinp();
    keyboard_forget();
}

void terminal_give_back(void)
{
    drop_keys();
    emit(EMPTY_SCREEN);
    endwin();
    emit(USUAL_MODES);
}

void terminal_take_again(void)
{
    catch_signals();
    refresh();
    keypad(stdscr, TRUE); /* endwin() turned it off */
    emit(OUR_MODES);
    fit_to_window();
}

bool terminal_start(struct error *err)
{
    if (!isatty(STDOUT_FILENO) || tcgetattr(STDIN_FILENO, &shell_settings) != 0)
        return fail(err, ERR_USAGE,
                    "The chat needs a terminal. In a script, use airlock ask; see airlock --help.");
    if (strcmp(nl_langinfo(CODESET), "UTF-8") != 0) {
        text_use_ascii(); /* to such a terminal, some bytes of UTF-8 are controls */
        setlocale(LC_CTYPE, "C.UTF-8");
    }
    if (pipe2(signal_pipe, O_CLOEXEC | O_NONBLOCK) != 0)
        return fail_errno(err, ERR_FAILED, "Too many files are open. Close some programs.", "pipe");
    catch_signals();
    /* A server often does not know a new terminal's name, and they all imitate xterm. */
    screen = newterm(NULL, stdout, stdin);
    if (screen == NULL && getenv("TERM") != NULL)
        screen = newterm("xterm", stdout, stdin);
    if (screen == NULL || cursor_address == NULL) {
        if (screen != NULL)
            endwin();
        return fail(err, ERR_USAGE,
                    "This terminal cannot draw the chat. Set TERM, as in: TERM=xterm airlock");
    }
    /* A terminal may give a character another width than we do. If the cursor never moves up, down
     * or left from where we only believe it is, no text can slip to the left of its gutter. */
    cursor_left = parm_left_cursor = back_tab = NULL;
    cursor_up = parm_up_cursor = cursor_down = parm_down_cursor = row_address = NULL;
    enter_am_mode = exit_am_mode; /* curses would turn wrapping on again */
    raw();
    noecho();
    nonl();
    keys_start();
    draw_start();
    terminal_take_again();
    return true;
}

void terminal_stop(void)
{
    terminal_give_back();
    delscreen(screen);
    if (ending_signal != 0) {
        signal(ending_signal, SIG_DFL);
        raise(ending_signal);
    }
}

int terminal_signal_fd(void)
{
    return signal_pipe[0];
}

bool terminal_take_signals(void)
{
    for (char number; read(signal_pipe[0], &number, 1) == 1;) {
        if (number == SIGWINCH)
            fit_to_window();
        else if (number == SIGTSTP)
            terminal_suspend();
    }
    return ending_signal == 0;
}

void terminal_suspend(void)
{
    terminal_give_back();
    signal(SIGTSTP, SIG_DFL);
    raise(SIGTSTP); /* the monitor sees this, and stops too */
    terminal_take_again();
}

void terminal_take_over(void)
{
    keyboard_forget(); /* keys from before the other program had the screen */
    reset_prog_mode();
    /* If that program crashed, it went back to the shell's screen, which has a scrollback. */
    if (enter_ca_mode != NULL)
        emit(enter_ca_mode);
    keypad(stdscr, TRUE);
    /* curses remembers whether the cursor shows, and would not say it again. */
    curs_set(1);
    curs_set(0);
    emit(OUR_MODES);
    fit_to_window();
}

/* A signal that asks the program to end is left for the loop to find. */
static void wait_for_key(void)
{
    enum { KEYS, SIGNALS };
    struct pollfd news[] = { [KEYS] = { .fd = STDIN_FILENO, .events = POLLIN },
                             [SIGNALS] = { .fd = signal_pipe[0], .events = POLLIN } };
    while (news[KEYS].revents == 0) {
        poll(news, COUNT(news), -1);
        if (ending_signal != 0)
            return;
        terminal_take_signals();
    }
}

void terminal_show_lines(const char *const *texts, size_t count)
{
    drop_keys();
    emit(EMPTY_WRAPPING_SCREEN);
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            emit("\r\n");
        emit(texts[i]);
    }
    wait_for_key();
    drop_keys();
    terminal_take_over();
}
