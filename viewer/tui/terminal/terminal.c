#include "tui/terminal/terminal.h"

#include "tui/terminal/theme.h"

#include <curses.h>
#include <errno.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* ncurses asks for no drags and merges reports that arrive together, so the two forms of mouse
 * report are bound as keys and decoded here. */
enum { KEY_MOUSE_SGR = KEY_MAX + 1000, KEY_MOUSE_X10 };
enum { MOUSE_BUTTON_BITS = 3, MOUSE_MOTION = 32, MOUSE_WHEEL = 64, X10_OFFSET = 32 };
enum { ESCAPE_DELAY_MS = 25, REPORT_DELAY_MS = 200 };

static const int handled_signals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGTSTP, SIGWINCH};
static struct sigaction former_actions[G_N_ELEMENTS(handled_signals)];

static SCREEN *screen;
static FILE *keyboard;
static int wake_fd = -1;
/* Set by on_signal() and taken by terminal_read(). */
static atomic_int ending_signal;
static atomic_bool suspend_asked, resized;

void terminal_wake(void)
{
    eventfd_write(wake_fd, 1);
}

static void on_signal(int number)
{
    int saved_errno = errno;
    if (number == SIGTSTP)
        suspend_asked = true;
    else if (number == SIGWINCH)
        resized = true;
    else
        ending_signal = number;
    terminal_wake();
    errno = saved_errno;
}

static void report_mouse(bool on)
{
    if (!tigetstr("kmous"))
        return;
    putp(on ? "\033[?1002h\033[?1006h" : "\033[?1006l\033[?1002l");
    fflush(stdout);
}

bool terminal_open(GError **error)
{
    keyboard = fopen("/dev/tty", "re");
    if (!keyboard) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "cannot read keys from /dev/tty: %s",
                    g_strerror(errno));
        return false;
    }
    setlocale(LC_CTYPE, "");
    /* Never closed: a worker that is being abandoned may still write to it. */
    if (wake_fd < 0)
        wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    /* Before ncurses starts, which then installs no handlers of its own. */
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < G_N_ELEMENTS(handled_signals); i++)
        sigaction(handled_signals[i], &action, &former_actions[i]);

    screen = newterm(NULL, stdout, keyboard);
    if (!screen || !tigetstr("cup")) {
        terminal_close();
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED,
                    "cannot draw on a terminal of type \"%s\"; set TERM=xterm, or use jfrtui view",
                    g_getenv("TERM") ? g_getenv("TERM") : "");
        return false;
    }
    cbreak();
    noecho();
    nonl();
    curs_set(0);
    keypad(stdscr, true);
    typeahead(-1);
    set_escdelay(ESCAPE_DELAY_MS);
    define_key(NULL, KEY_MOUSE);
    define_key("\033[<", KEY_MOUSE_SGR);
    define_key("\033[M", KEY_MOUSE_X10);
    theme_start();
    refresh();
    report_mouse(true);
    return true;
}

void terminal_close(void)
{
    if (screen) {
        report_mouse(false);
        endwin();
        delscreen(g_steal_pointer(&screen));
    }
    fclose(g_steal_pointer(&keyboard));
    for (size_t i = 0; i < G_N_ELEMENTS(handled_signals); i++)
        sigaction(handled_signals[i], &former_actions[i], NULL);
    if (ending_signal)
        raise(ending_signal);
}

static void suspend(void)
{
    struct sigaction ours;
    report_mouse(false);
    endwin();
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &ours);
    raise(SIGTSTP);
    sigaction(SIGTSTP, &ours, NULL);
    refresh();
    report_mouse(true);
    resized = true;
}

static void take_size(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0)
        resize_term(size.ws_row, size.ws_col);
    clearok(curscr, true);
}

static struct input mouse_input(int button, int column, int row)
{
    struct input input = {.x = column - 1, .y = row - 1};
    int which = button & MOUSE_BUTTON_BITS;
    if ((button & MOUSE_WHEEL) && which < 2) {
        input.kind = INPUT_SCROLL;
        input.code = which ? 1 : -1;
    } else if (which == 0) {
        input.kind = button & MOUSE_MOTION ? INPUT_DRAG : INPUT_PRESS;
    }
    return input;
}

/* "BUTTON;COLUMN;ROW", then M for a press or m for a release. */
static struct input read_sgr_report(void)
{
    int numbers[3] = {0}, index = 0, byte;
    while ((byte = getch()) == ';' || (byte >= '0' && byte <= '9')) {
        if (byte == ';')
            index = MIN(index + 1, 2);
        else
            numbers[index] = MIN(numbers[index] * 10 + byte - '0', G_MAXINT16);
    }
    return byte == 'M' ? mouse_input(numbers[0], numbers[1], numbers[2]) : (struct input){0};
}

static struct input read_x10_report(void)
{
    int button = getch(), column = getch(), row = getch();
    return mouse_input(button - X10_OFFSET, column - X10_OFFSET, row - X10_OFFSET);
}

static bool read_key(struct input *input)
{
    wint_t code;
    timeout(0);
    int status = get_wch(&code);
    if (status == ERR)
        return false;
    timeout(REPORT_DELAY_MS);
    if (status == KEY_CODE_YES && code == KEY_MOUSE_SGR)
        *input = read_sgr_report();
    else if (status == KEY_CODE_YES && code == KEY_MOUSE_X10)
        *input = read_x10_report();
    else
        *input = (struct input){status == KEY_CODE_YES ? INPUT_KEY : INPUT_TEXT, (int)code};
    return true;
}

struct input terminal_read(int timeout_ms)
{
    struct input input = {INPUT_NONE};
    /* ncurses may hold bytes that poll() cannot see. */
    if (!ending_signal && !suspend_asked && !resized && read_key(&input))
        return input;

    struct pollfd sources[] = {{fileno(keyboard), POLLIN}, {wake_fd, POLLIN}};
    poll(sources, G_N_ELEMENTS(sources), timeout_ms);
    eventfd_t wakes;
    eventfd_read(wake_fd, &wakes);
    if (ending_signal || (sources[0].revents & (POLLHUP | POLLERR | POLLNVAL)))
        return (struct input){INPUT_END};
    if (atomic_exchange(&suspend_asked, false))
        suspend();
    if (atomic_exchange(&resized, false))
        take_size();
    else if (sources[0].revents & POLLIN)
        read_key(&input);
    return input;
}

char *terminal_contents(int lines)
{
    GString *text = g_string_new(NULL);
    /* A cell holds up to CCHARW_MAX characters, counting its combining marks. */
    int capacity = COLS * CCHARW_MAX;
    g_autofree wchar_t *cells = g_new0(wchar_t, capacity + 1);
    for (int y = 0; y < lines; y++) {
        mvinnwstr(y, 0, cells, capacity);
        g_autofree char *line = g_ucs4_to_utf8((const gunichar *)cells, -1, NULL, NULL, NULL);
        g_string_append_printf(text, "%s\n", line ? g_strchomp(line) : "");
    }
    return g_string_free(text, false);
}
