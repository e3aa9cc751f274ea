#include "opencl/programs.h"

#include <pthread.h>
#include <stdlib.h>

/* A kernel holds its context alive, so a kept context's address is never another's. An entry's lock
   covers its build, and its arguments from when they are set until they are enqueued. */
struct entry {
    struct entry *next;
    cl_context context;
    cl_device_id device;
    const struct recipe *recipe;
    pthread_mutex_t lock;
    cl_kernel kernel; /* NULL until a build succeeds */
    size_t group;
};

static struct entry *entries;
static pthread_mutex_t entries_lock = PTHREAD_MUTEX_INITIALIZER;

const char *lb_cl_device_source(void)
{
    return
#include "device/header_text.inc"
        ;
}

static struct entry *entry_for(cl_context context, cl_device_id device, const struct recipe *recipe)
{
    pthread_mutex_lock(&entries_lock);
    struct entry *e = entries;
    while (e && (e->recipe != recipe || e->context != context || e->device != device))
        e = e->next;
    if (!e) {
        e = malloc(sizeof *e);
        if (e) {
            *e = (struct entry){
                .next = entries, .context = context, .device = device, .recipe = recipe};
            pthread_mutex_init(&e->lock, NULL);
            entries = e;
        }
    }
    pthread_mutex_unlock(&entries_lock);
    return e;
}

void lb_cl_release(cl_context context)
{
    pthread_mutex_lock(&entries_lock);
    for (struct entry **link = &entries; *link;) {
        struct entry *e = *link;
        if (e->context != context) {
            link = &e->next;
            continue;
        }
        *link = e->next;
        if (e->kernel)
            clReleaseKernel(e->kernel);
        pthread_mutex_destroy(&e->lock);
        free(e);
    }
    pthread_mutex_unlock(&entries_lock);
}

struct compilation {
    cl_program program;
    cl_device_id device;
    cl_int code;
};

static void *compile(void *compilation)
{
    struct compilation *c = compilation;
    c->code = clBuildProgram(c->program, 1, &c->device, lb_cl_build_options(c->device), NULL, NULL);
    return NULL;
}

/* A driver's compiler needs far more stack than the caller may have, so it gets a thread if one can
   be started. */
static cl_int compile_on_large_stack(cl_program program, cl_device_id device)
{
    struct compilation c = {program, device, CL_SUCCESS};
    pthread_attr_t large;
    pthread_t thread = 0;
    int cancellable = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellable);
    pthread_attr_init(&large);
    pthread_attr_setstacksize(&large, (size_t)16 << 20);
    if (pthread_create(&thread, &large, compile, &c) == 0)
        pthread_join(thread, NULL);
    else
        compile(&c);
    pthread_attr_destroy(&large);
    pthread_setcancelstate(cancellable, &cancellable);
    return c.code;
}

lb_status lb_cl_build(cl_context context, cl_device_id device, const struct recipe *recipe,
                      cl_kernel *kernel)
{
    const char *texts[] = {recipe->prelude ? recipe->prelude : "\n", lb_cl_device_source(),
                           recipe->texts[0], recipe->texts[1]};
    cl_int code = 0;
    cl_program program = clCreateProgramWithSource(context, texts[3] ? 4 : 3, texts, NULL, &code);
    if (code)
        return lb_cl_checked(code, "clCreateProgramWithSource");
    lb_status status = LB_SUCCESS;
    code = compile_on_large_stack(program, device);
    if (code) {
        status = lb_cl_build_failed(code, program, device);
    } else {
        *kernel = clCreateKernel(program, recipe->name, &code);
        status = lb_cl_checked(code, "clCreateKernel");
    }
    clReleaseProgram(program);
    return status;
}

static lb_status build(struct entry *e)
{
    lb_status status = lb_cl_check_device(e->context, e->device, e->recipe->bits);
    status = status ? status : lb_cl_build(e->context, e->device, e->recipe, &e->kernel);
    size_t most = e->group = e->recipe->group;
    if (!status)
        clGetKernelWorkGroupInfo(e->kernel, e->device, CL_KERNEL_WORK_GROUP_SIZE, sizeof most,
                                 &most, NULL);
    e->group = most < e->group ? most : e->group;
    return status;
}

static lb_status run(struct entry *e, struct chain *c, const size_t items[GRID_AXES], int count,
                     const struct argument arguments[])
{
    lb_status status = e->kernel ? LB_SUCCESS : build(e);
    for (int i = 0; i < count && !status; i++)
        status =
            CHECKED(clSetKernelArg, e->kernel, (cl_uint)i, arguments[i].size, arguments[i].value);
    if (status)
        return status;
    cl_event done = NULL;
    const size_t group[GRID_AXES] = {e->group, 1, 1};
    const size_t all[] = {(items[0] + e->group - 1) / e->group * e->group, items[1], items[2]};
    status = CHECKED(clEnqueueNDRangeKernel, c->queue, e->kernel, GRID_AXES, NULL, all, group,
                     c->last ? 1 : c->wait_count, c->last ? &c->last : c->wait_list, &done);
    if (c->last)
        clReleaseEvent(c->last);
    c->last = status ? NULL : done;
    return status;
}

lb_status lb_cl_enqueue(struct chain *c, const struct recipe *recipe, const size_t items[GRID_AXES],
                        int count, const struct argument arguments[])
{
    cl_context context = NULL;
    cl_device_id device = NULL;
    lb_status status = CHECKED(clGetCommandQueueInfo, c->queue, CL_QUEUE_CONTEXT,
                               sizeof(cl_context), &context, NULL);
    status = status ? status
                    : CHECKED(clGetCommandQueueInfo, c->queue, CL_QUEUE_DEVICE,
                              sizeof(cl_device_id), &device, NULL);
    if (status)
        return status;
    struct entry *e = entry_for(context, device, recipe);
    if (!e)
        return lb_cl_noted(LB_NO_MEMORY);
    pthread_mutex_lock(&e->lock);
    status = run(e, c, items, count, arguments);
    pthread_mutex_unlock(&e->lock);
    return status;
}

lb_status lb_cl_end(struct chain *c, lb_status status, cl_event *event)
{
    if (!status && event && !c->last)
        return CHECKED(clEnqueueMarkerWithWaitList, c->queue, c->wait_count, c->wait_list, event);
    if (!status && event)
        *event = c->last;
    else if (c->last)
        clReleaseEvent(c->last);
    return status;
}
