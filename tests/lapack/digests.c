/* Prints a hash of each LAPACK driver's results, in each type.
   usage: digests LIBRARY _|_64_ ordinary|large|special */
#include <dlfcn.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A call is written as its arguments. A capital is an option, and n is the order. `a` is a matrix,
   and `p` one whose triangles are each positive definite. `out` is a result. `work` is workspace of
   the length `size`. An argument after r or c and a colon is for the real or the complex types. */
static const struct call {
    const char *real, *complex, *arguments;
} calls[] = {
    {"gesv", "gesv", "n n a n work a n info"},
    {"geqrf", "geqrf", "n n a n out work size info"},
    {"syevd", "heevd", "V L n a n out work size c:work c:size work size info"},
    {"gesdd", "gesdd", "A n n a n out out n out n work size c:work work info"},
    {"geev", "geev", "V V n a n out r:out out n out n work size c:work info"},
    {"posv", "posv", "U n n p n a n info"},
    {"sysv", "hesv", "L n n a n work a n work size info"},
    {"gels", "gels", "N n n n a n a n work size info"},
    {"gelsd", "gelsd", "n n n a n a n out zero work work size c:work work info"},
    {"gelsy", "gelsy", "n n n a n a n work zero work work size c:work info"},
    {"gesvx", "gesvx", "E N n n a n out n work empty out out a n out n out out out work work info"},
    {"geequb", "geequb", "n n a n out out out out out info"},
    {"syev", "heev", "V U n a n out work size c:work info"},
    {"syevr", "heevr",
     "V A L n a n zero zero n n zero work out out n work work size c:work c:size work size info"},
    {"syevx", "heevx",
     "V I U n a n zero zero two n zero work out out n work size c:work work work info"},
    {"sygvd", "hegvd", "two V U n a n p n out work size c:work c:size work size info"},
    {"gesvd", "gesvd", "N N n n a n out out n out n work size c:work info"},
    {"gesvj", "gesvj", "G U V n n a n out n out n work size c:work c:size info"},
    {"gees", "gees", "V N work n a n work out r:out out n work size c:work work info"},
    {"ggev", "ggev", "V V n a n a n out r:out out out n out n work size c:work info"},
    {"larnv", "larnv", "three seed n out"},
};
enum { LARGE_CALLS = 5, MOST = 32 };

/* What is in the matrices. The last four are where processors differ on MAX, SIGN and INT. */
enum filling { ORDINARY, SPARSE, WITH_NAN, WITH_INFINITY, HUGE_ENTRIES };

struct trial {
    char type;
    int64_t n;
    enum filling filling;
    bool wide;
};

static uint64_t state, hash;

static bool is_single(char type) { return type == 's' || type == 'c'; }
static bool is_complex(char type) { return type == 'c' || type == 'z'; }

static double next_entry(struct trial t)
{
    state = state * 6364136223846793005u + 1442695040888963407u;
    const double x = (double)(state >> 11) * 0x1p-52 - 1;
    const bool is_rare = (state >> 20) % 16 == 0;
    switch (t.filling) {
    case SPARSE:
        return fabs(x) > 0.8 ? copysign(1, x) : copysign(0, x);
    case WITH_NAN:
        return is_rare ? (double)NAN : x;
    case WITH_INFINITY:
        return is_rare ? copysign((double)INFINITY, x) : x;
    case HUGE_ENTRIES:
        return x * (is_single(t.type) ? 0x1p127 : 0x1p1023);
    default:
        return x;
    }
}

static void fill(struct trial t, void *matrix, bool is_definite)
{
    const int64_t parts = 1 + is_complex(t.type);
    for (int64_t i = 0; i < t.n * t.n * parts; i++) {
        const bool is_diagonal = i % (parts * (t.n + 1)) == 0;
        const double x = is_definite && is_diagonal ? 2 * (double)t.n : next_entry(t);
        if (is_single(t.type))
            ((float *)matrix)[i] = (float)x;
        else
            ((double *)matrix)[i] = x;
    }
}

static void mix(uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
    hash ^= hash >> 29;
}

/* A NaN's sign is the processor's. */
static void mix_matrix(struct trial t, const void *matrix)
{
    for (int64_t i = 0; i < t.n * t.n * (1 + is_complex(t.type)); i++) {
        const union {
            double x;
            uint64_t bits;
        } entry = {is_single(t.type) ? (double)((const float *)matrix)[i]
                                     : ((const double *)matrix)[i]};
        mix(isnan(entry.x) ? 1 : entry.bits);
    }
}

/* An argument as LAPACK takes it. Integers are little-endian, so a wide one serves as a narrow. */
static void *argument(struct trial t, const char *word)
{
    const int64_t size = 8 * t.n * t.n + 200 * t.n + 5000;
    int64_t *memory = calloc(strcmp(word, "work") ? (size_t)(t.n * t.n) : (size_t)size, 16);
    if (!memory)
        abort();
    if (!strcmp(word, "a") || !strcmp(word, "p"))
        fill(t, memory, *word == 'p');
    else if (!strcmp(word, "n") || !strcmp(word, "size"))
        *memory = *word == 'n' ? t.n : size;
    else if (!strcmp(word, "two") || !strcmp(word, "three"))
        *memory = strcmp(word, "two") ? 3 : 2;
    else if (!strcmp(word, "seed"))
        memory[t.wide ? 3 : 1] = t.wide ? 1 : INT64_C(1) << 32; /* 0, 0, 0, 1 */
    else if (*word <= 'Z')
        *(char *)memory = *word;
    return memory;
}

#define FOUR(x, i) x[i], x[(i) + 1], x[(i) + 2], x[(i) + 3]
#define SIXTEEN(x, i) FOUR(x, i), FOUR(x, (i) + 4), FOUR(x, (i) + 8), FOUR(x, (i) + 12)
#define POINTERS void *, void *, void *, void *, void *, void *, void *, void *
typedef void routine(POINTERS, POINTERS, POINTERS, POINTERS);

/* Makes one call, and returns its info. */
static int run(routine *f, const char *arguments, struct trial t)
{
    char text[200], *words[MOST];
    void *given[MOST];
    int count = 0, info = 0;
    snprintf(text, sizeof text, "%s", arguments);
    for (char *word = strtok(text, " "); word; word = strtok(NULL, " ")) {
        if (word[1] == ':' && (*word == 'c') != is_complex(t.type))
            continue;
        words[count] = word[1] == ':' ? word + 2 : word;
        given[count] = argument(t, words[count]);
        count++;
    }
    for (int i = count; i < MOST; i++)
        given[i] = (void *)1; /* the length of each option */
    f(SIXTEEN(given, 0), SIXTEEN(given, 16));
    for (int i = 0; i < count; i++) {
        if (!strcmp(words[i], "a") || !strcmp(words[i], "p") || !strcmp(words[i], "out"))
            mix_matrix(t, given[i]);
        else if (!strcmp(words[i], "info"))
            memcpy(&info, given[i], sizeof info);
        free(given[i]);
    }
    mix((uint64_t)info);
    return info;
}

static void run_ordinary(routine *f, const struct call *c, struct trial t)
{
    const int info = run(f, c->arguments, t);
    if (info) {
        fprintf(stderr, "%c%s of order %d gave info %d\n", t.type, c->real, (int)t.n, info);
        exit(1);
    }
}

int main(int count, char **words)
{
    void *library = count == 4 ? dlopen(words[1], RTLD_NOW) : NULL;
    if (!library) {
        fprintf(stderr, "%s\n", count == 4 ? dlerror() : "three arguments are needed");
        return 2;
    }
    const char *suffix = words[2], *kind = words[3];
    const char *prefix = strstr(words[1], "lastbit_lapack.so") ? "scipy_" : "";
    const bool is_large = !strcmp(kind, "large"), wide = strlen(suffix) > 1;
    for (size_t i = 0; i < (is_large ? LARGE_CALLS : sizeof calls / sizeof *calls); i++) {
        const struct call *c = &calls[i];
        if (!strcmp(kind, "special") && !strcmp(c->real, "gees"))
            continue; /* which takes seconds to give up on a NaN */
        printf("%s %s", kind, c->real);
        for (const char *type = is_large ? "d" : "sdcz"; *type; type++) {
            char name[32];
            snprintf(name, sizeof name, "%s%c%s%s", prefix, *type,
                     is_complex(*type) ? c->complex : c->real, suffix);
            routine *f = (routine *)dlsym(library, name);
            state = hash = 1;
            if (is_large) { /* where the drivers work in blocks, and the BLAS has threads */
                run_ordinary(f, c, (struct trial){*type, 520, ORDINARY, wide});
            } else if (!strcmp(kind, "ordinary")) {
                run_ordinary(f, c, (struct trial){*type, 5, ORDINARY, wide});
                run_ordinary(f, c, (struct trial){*type, 37, ORDINARY, wide});
            } else {
                for (enum filling filling = SPARSE; filling <= HUGE_ENTRIES; filling++)
                    for (int64_t n = 3; n < 8; n++)
                        run(f, c->arguments, (struct trial){*type, n, filling, wide});
            }
            printf(" %08x", (unsigned)(hash >> 32));
        }
        printf("\n");
    }
    return 0;
}
