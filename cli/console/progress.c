#include "console/progress.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "console/messages.h"

struct progress start_progress(void)
{
    double now = seconds_now();
    return (struct progress){now, now, isatty(STDERR_FILENO)};
}

void show_progress(struct progress *p, double done, double max_ulp)
{
    double now = seconds_now();
    if (!p->on_terminal || now - p->shown < 0.25 || done <= 0)
        return;
    p->shown = now;
    long left = done < 1 ? (long)((now - p->started) * (1 - done) / done + 0.5) : 0;
    fprintf(stderr, "\r\033[K%5.1f%%, %ld:%02ld left", done < 1 ? 100 * done : 100, left / 60,
            left % 60);
    if (max_ulp >= 0)
        fprintf(stderr, ", worst so far %.6g ulp", max_ulp);
}

void end_progress(const struct progress *p)
{
    if (p->shown > p->started)
        fputs("\r\033[K", stderr);
}

static atomic_bool asked_to_stop;

static void note_signal(int number)
{
    (void)number;
    asked_to_stop = true;
}

void catch_interrupt(void)
{
    struct sigaction action = {.sa_handler = note_signal,
                               .sa_flags = (int)SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool interrupted(void) { return asked_to_stop; }
