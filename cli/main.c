/* The lastbit command: finds the verb and runs it. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <lastbit/lastbit.h>

#include "console/messages.h"
#include "verbs/verbs.h"

#ifdef HAVE_REFERENCE
#define WITH_REFERENCE(run) run
#else
#define WITH_REFERENCE(run) NULL
#endif

static const struct verb {
    const char *name, *words;
    int fewest_words, most_words;
    const char *options, *help;
    int (*run)(const struct options *o);
} verbs[] = {
    {"report", "[FUNCTION [TYPE]]", 0, 2, "A",
     "error and speed beside the system's, and which back ends agree", WITH_REFERENCE(run_report)},
    {"eval", "FUNCTION TYPE NUMBER...", 2, INT_MAX, "bylumfT",
     "one result, the exact value and the error", WITH_REFERENCE(run_eval)},
    {"ulp", "FUNCTION TYPE", 2, 2, "bylumfTxaisedSnwrhtpjoX",
     "hunt for the worst input of our function, or anyone's", WITH_REFERENCE(run_ulp)},
    {"merge", "SHARD...", 1, INT_MAX, "SjoX", "join the shards of one run",
     WITH_REFERENCE(run_merge)},
    {"record", "FUNCTION TYPE", 2, 2, "sdStR", "measure a function again and rewrite its record",
     WITH_REFERENCE(run_record)},
    {"verify", "[FUNCTION [TYPE]]", 0, 2, "bfxt", "check that back ends give the recorded bits",
     run_verify},
    {"bench", "[FUNCTION [TYPE]]", 0, 2, "btjMNDWL", "time our functions beside their peers",
     run_bench},
    {"audit", "FILE", 1, 1, "", "say why a program or library may not have one hash", run_audit},
    {"info", "", 0, 0, "", "list the back ends, devices and functions", run_info},
};

static void print_usage(FILE *to)
{
    fputs("usage: lastbit VERB ...\n\n", to);
    for (size_t i = 0; i < LENGTH(verbs); i++)
        fprintf(to, "  %-6s %-24s %s\n", verbs[i].name, verbs[i].words, verbs[i].help);
    fputs("\n'lastbit VERB --help' lists a verb's options. Try: lastbit eval log10 f32 1000\n", to);
}

static bool asks_for_help(const char *argument)
{
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

/* The library ignores a setting that it cannot use; a command should not. */
static void check_environment(void)
{
    const char *backend = getenv("LASTBIT_BACKEND"), *threads = getenv("LASTBIT_THREADS");
    lb_status status = backend && *backend ? lb_set_backend(backend) : LB_SUCCESS;
    if (status != LB_SUCCESS)
        refuse("LASTBIT_BACKEND=%s: %s", backend, lb_status_message(status));
    char *end = NULL;
    if (threads && *threads && (strtol(threads, &end, 10) != lb_threads() || *end))
        refuse("LASTBIT_THREADS=%s: %s", threads, lb_status_message(LB_BAD_THREAD_COUNT));
}

static int run_verb(const struct verb *v, int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        if (asks_for_help(argv[i])) {
            printf("usage: lastbit %s %s\n\n%s\n\n", v->name, v->words, v->help);
            print_options(v->options);
            return EXIT_PASSED;
        }
    }
    if (!v->run)
        refuse("'%s' needs MPFR, MPC, Arb, Jansson and Cairo, and this build lacks one of them",
               v->name);
    check_environment();
    struct options o = read_options(argc, argv, v->name, v->options);
    if (o.word_count > v->most_words)
        refuse("unexpected '%s'; usage: lastbit %s %s", o.words[v->most_words], v->name, v->words);
    if (o.word_count < v->fewest_words)
        refuse("usage: lastbit %s %s", v->name, v->words);
    int status = v->run(&o);
    if (fflush(stdout) != 0 || ferror(stdout))
        refuse("cannot write the output: %s", strerror(errno));
    return status;
}

int main(int argc, char **argv)
{
    if (argc < 2 || asks_for_help(argv[1]) || strcmp(argv[1], "help") == 0) {
        print_usage(argc < 2 ? stderr : stdout);
        return argc < 2 ? EXIT_BAD_INPUT : EXIT_PASSED;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("lastbit %s\n", lb_version());
        return EXIT_PASSED;
    }
    for (size_t i = 0; i < LENGTH(verbs); i++)
        if (strcmp(argv[1], verbs[i].name) == 0)
            return run_verb(&verbs[i], argc - 1, argv + 1);
    refuse("unknown verb '%s'; 'lastbit --help' lists them", argv[1]);
}
