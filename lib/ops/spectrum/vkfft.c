/* VkFFT's plans, kept for each device and run on its compute queue. */
#define _POSIX_C_SOURCE 200809L /* NOLINT: for uselocale() */
#include "core/native.h"
#include "ops/spectrum/workspace.h"
#include <locale.h>

/* VkFFT would switch the whole process to the C locale to print its constants. make_plan() switches only its
 * own thread. VkFFT 1.3 no longer calls this. */
G_GNUC_UNUSED static char *keep_locale(int category, const char *name)
{
    return NULL;
}
#define setlocale keep_locale

/* PoCL 7.1 may read local memory again after a barrier, instead of keeping the value that it read before. */
static cl_program create_program(cl_context context, const char *text, cl_int *status)
{
    const char *texts[] = {"#if defined(__x86_64__) || defined(__aarch64__)\n"
                           "#define __local volatile __local\n"
                           "#endif\n",
                           text};
    return clCreateProgramWithSource(context, G_N_ELEMENTS(texts), texts, NULL, status);
}
#define clCreateProgramWithSource(context, one, text, length, status) create_program(context, *(text), status)

#define VKFFT_BACKEND 3 /* OpenCL */
#include <vkFFT.h>

enum {
    MOST_PLANS = 16
};

/* VkFFT keeps pointers to the fields after `application`. */
typedef struct {
    ClimgTransform transform;
    bool inverse;
    VkFFTApplication application;
    cl_device_id id;
    cl_context context;
    uint64_t bytes;
    cl_mem memory[2];
    int turn;
} Plan;

typedef struct {
    GMutex lock;
    GQueue plans; /* most recently used first */
} Plans;

typedef struct {
    const ClimgWorkspace *workspace;
    bool inverse;
} Request;

static void plan_free(gpointer data)
{
    deleteVkFFT(&((Plan *)data)->application);
    g_free(data);
}

static void plans_clear(gpointer data)
{
    Plans *cache = data;
    g_queue_clear_full(&cache->plans, plan_free);
    g_mutex_clear(&cache->lock);
}

static bool check_result(VkFFTResult result, const ClimgTransform *transform, GError **error)
{
    return result == VKFFT_SUCCESS ||
           climg_fail(error, CLIMG_ERROR_DEVICE, "VkFFT could not transform %dx%d samples (its error %d)",
                      transform->width, transform->height, result);
}

/* VkFFT takes no axis of one sample, and a column without gaps is a row. */
static void describe_axes(const ClimgTransform *transform, VkFFTConfiguration *configuration)
{
    const bool one_axis = transform->rows || transform->width == 1 || transform->height == 1;
    configuration->FFTdim = one_axis ? 1 : 2;
    configuration->size[0] = transform->width > 1 ? transform->width : transform->height;
    configuration->size[1] = one_axis ? 1 : transform->height;
    configuration->numberBatches = transform->rows ? transform->height : 1;
    configuration->performR2C = transform->real;
}

static Plan *make_plan(const Request *request, GError **error)
{
    const ClimgImage *spectrum = &request->workspace->spectrum;
    g_autofree Plan *plan = g_new0(Plan, 1);
    plan->transform = request->workspace->transform;
    plan->inverse = request->inverse;
    plan->id = climg_device_cl_id(climg_image_device(spectrum));
    plan->context = climg_device_cl_context(climg_image_device(spectrum));
    plan->bytes = (uint64_t)spectrum->stride * spectrum->height;

    /* Tables of sines, because a device's fast ones may be coarse. */
    VkFFTConfiguration configuration = {.device = &plan->id,
                                        .context = &plan->context,
                                        .bufferSize = &plan->bytes,
                                        .useLUT = true,
                                        .makeForwardPlanOnly = !request->inverse,
                                        .makeInversePlanOnly = request->inverse};
    describe_axes(&plan->transform, &configuration);

    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL), own = uselocale(plain);
    const VkFFTResult result = initializeVkFFT(&plan->application, configuration);
    uselocale(own);
    freelocale(plain);
    return check_result(result, &plan->transform, error) ? g_steal_pointer(&plan) : NULL;
}

static int compare_plan(gconstpointer first, gconstpointer second)
{
    const Plan *plan = first;
    const Request *request = second;
    const ClimgTransform *a = &plan->transform, *b = &request->workspace->transform;
    return a->width != b->width || a->height != b->height || a->real != b->real || a->rows != b->rows ||
           plan->inverse != request->inverse;
}

static Plan *find_plan(GQueue *plans, const Request *request, GError **error)
{
    const GList *link = g_queue_find_custom(plans, request, compare_plan);
    Plan *plan = link ? link->data : make_plan(request, error);
    if (!plan)
        return NULL;
    g_queue_remove(plans, plan);
    g_queue_push_head(plans, plan);
    if (plans->length > MOST_PLANS)
        plan_free(g_queue_pop_tail(plans));
    return plan;
}

static bool enqueue(cl_command_queue queue, const cl_mem *memories, gpointer data, GError **error)
{
    const Request *request = data;
    Plans *cache = climg_device_data(climg_image_device(&request->workspace->spectrum), "vkfft",
                                     sizeof(Plans), plans_clear);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    Plan *plan = find_plan(&cache->plans, request, error);
    if (!plan)
        return false;

    /* VkFFT notices another buffer only when the address of its handle changes. */
    plan->memory[0] = plan->memory[1] = memories[0];
    plan->turn = !plan->turn;
    VkFFTLaunchParams launch = {.commandQueue = &queue, .buffer = &plan->memory[plan->turn]};
    return check_result(VkFFTAppend(&plan->application, request->inverse ? 1 : -1, &launch), &plan->transform,
                        error);
}

bool climg_fft(const ClimgWorkspace *workspace, bool inverse, GError **error)
{
    const ClimgTransform *transform = &workspace->transform;
    const bool one_sample = transform->width == 1 && (transform->rows || transform->height == 1);
    return one_sample || climg_run_native(CLIMG_ARGS(CLIMG_WRITES("workspace", &workspace->spectrum)),
                                          enqueue, &(Request){workspace, inverse}, error);
}
