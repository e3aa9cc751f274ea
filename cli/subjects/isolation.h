/* Other people's code runs in worker processes, so that nothing it does can reach the judge. */
#pragma once

#include "subjects/subject.h"

struct isolation {
    struct subject (*load)(const void *context); /* called in each worker */
    const void *context;
    const char *name; /* stands for the subject's own name if it fails as it loads */
    int workers;      /* how many threads can run it at once */
    double timeout;   /* the seconds after which a call counts as hung */
    bool on_device;
};

/* Call this before any thread starts. The recipe's context must outlive the subject. */
struct subject isolated_subject(const struct function *f, struct isolation recipe);

struct failure {
    char cause[96];  /* such as "exited with status 0" */
    size_t suspects; /* 0 if it failed as it loaded, 1 if the input is known, and otherwise more */
    struct point input; /* the first suspect */
};

/* How an isolated subject failed, or NULL. After a failure, its results must not be judged. */
const struct failure *failure_of(const struct subject *s);
