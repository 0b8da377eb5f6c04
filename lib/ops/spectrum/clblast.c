/* CLBlast's GEMM, on the compute queue. CLBlast keeps its own kernels for each context. */
#include "core/native.h"
#include "ops/spectrum/product.h"
#include <clblast_c.h>
#include <dlfcn.h>

/* CLBlast and its C++ run-time library are loaded at the first product, since no element needs them. */
static void *library;

/* CLBlast's function of this name, once load_library() has succeeded. */
#define LOADED(function) ((__typeof__(function) *)dlsym(library, #function))

static bool load_library(GError **error)
{
    static GMutex lock;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!library)
        library = dlopen("libclblast.so.1", RTLD_NOW | RTLD_LOCAL);
    return library || climg_fail(error, CLIMG_ERROR_NOT_BUILT,
                                 "Matrix products need CLBlast (libclblast1): %s", dlerror());
}

typedef struct {
    size_t offset, stride; /* in elements */
} Layout;

typedef struct {
    const ClimgImage *dst;
    CLBlastTranspose transpose_a, transpose_b;
    size_t rows, columns, terms;
    double alpha, beta;
    Layout a, b, c;
} Product;

typedef struct {
    const char *scratch_size; /* the name of the function that gives it */
    CLBlastStatusCode (*multiply)(const Product *p, const cl_mem *memories, cl_mem scratch,
                                  cl_command_queue queue);
} Routine;

/* The routines differ only in the type of alpha and beta. */
#define DEFINE_MULTIPLY(name, function, Number)                                                             \
    static CLBlastStatusCode name(const Product *p, const cl_mem *memories, cl_mem scratch,                 \
                                  cl_command_queue queue)                                                   \
    {                                                                                                       \
        return LOADED(function)(CLBlastLayoutRowMajor, p->transpose_a, p->transpose_b, p->rows, p->columns, \
                                p->terms, Number(p->alpha), memories[0], p->a.offset, p->a.stride,          \
                                memories[1], p->b.offset, p->b.stride, Number(p->beta), memories[2],        \
                                p->c.offset, p->c.stride, &queue, NULL, scratch);                           \
    }
#define COMPLEX_FLOAT(real) ((cl_float2){{(float)(real), 0}})
#define COMPLEX_DOUBLE(real) ((cl_double2){{real, 0}})

DEFINE_MULTIPLY(multiply_floats, CLBlastSgemmWithTempBuffer, (float))
DEFINE_MULTIPLY(multiply_complex_floats, CLBlastCgemmWithTempBuffer, COMPLEX_FLOAT)
DEFINE_MULTIPLY(multiply_doubles, CLBlastDgemmWithTempBuffer, (double))
DEFINE_MULTIPLY(multiply_complex_doubles, CLBlastZgemmWithTempBuffer, COMPLEX_DOUBLE)

/* By precision, and then by channels. */
static const Routine routines[2][2] = {
    {{"CLBlastSGemmTempBufferSize", multiply_floats},
     {"CLBlastCGemmTempBufferSize", multiply_complex_floats}},
    {{"CLBlastDGemmTempBufferSize", multiply_doubles},
     {"CLBlastZGemmTempBufferSize", multiply_complex_doubles}},
};

static bool check_status(CLBlastStatusCode status, GError **error)
{
    return status == CLBlastSuccess ||
           climg_fail(error, CLIMG_ERROR_DEVICE, "CLBlast could not multiply the matrices (its error %d)",
                      status);
}

/* The scratch memory is ours, which is recycled, where CLBlast would allocate its own for each call. */
static bool enqueue(cl_command_queue queue, const cl_mem *memories, gpointer data, GError **error)
{
    const Product *p = data;
    const Routine *routine = &routines[p->dst->depth == CLIMG_DEPTH_64F][p->dst->channels - 1];
    __typeof__(CLBlastSGemmTempBufferSize) *scratch_size = dlsym(library, routine->scratch_size);
    size_t bytes = 0;
    if (!check_status(scratch_size(CLBlastLayoutRowMajor, p->transpose_a, p->transpose_b, p->rows, p->columns,
                                   p->terms, p->a.offset, p->a.stride, p->b.offset, p->b.stride, p->c.offset,
                                   p->c.stride, &queue, &bytes),
                      error))
        return false;

    g_autoptr(ClimgBuffer) scratch = climg_buffer_new(climg_image_device(p->dst), MAX(bytes, 1), error);
    cl_mem memory = scratch ? climg_buffer_begin_cl(scratch, CLIMG_ACCESS_WRITE, queue, error) : NULL;
    if (!memory)
        return false;
    const CLBlastStatusCode status = routine->multiply(p, memories, memory, queue);
    return climg_buffer_end_cl(scratch, CLIMG_ACCESS_WRITE, queue, error) && check_status(status, error);
}

static Layout layout_of(const ClimgImage *image)
{
    const int element = climg_pixel_bytes(image);
    return (Layout){image->offset / element, MAX(image->stride / element, image->width)};
}

/* CLBlast's kernels would keep a closed device's context alive. */
static void forget_kernels(gpointer unused)
{
    LOADED(CLBlastClearCache)();
}

/* CLBlast's own choice for a CPU takes three times as long as 16 by 4 sums in each item's registers. MWG and
 * NWG must be equal, or Debian 12's version gives wrong products. */
static void tune_for_cpu(cl_device_id id)
{
    static const struct {
        const char *name;
        size_t value;
    } parameters[] = {{"GEMMK", 1}, {"KREG", 4},  {"KWG", 1},   {"KWI", 1},  {"MDIMA", 1}, {"MDIMC", 1},
                      {"MWG", 16},  {"NDIMB", 4}, {"NDIMC", 4}, {"NWG", 16}, {"SA", 0},    {"SB", 0},
                      {"STRM", 0},  {"STRN", 0},  {"VWM", 8},   {"VWN", 4}};
    const char *names[G_N_ELEMENTS(parameters)];
    size_t values[G_N_ELEMENTS(parameters)];
    for (gsize i = 0; i < G_N_ELEMENTS(parameters); i++) {
        names[i] = parameters[i].name;
        values[i] = parameters[i].value;
    }
    /* If it refuses them, its own still work. */
    LOADED(CLBlastOverrideParameters)
    (id, "Xgemm", CLBlastPrecisionSingle, G_N_ELEMENTS(parameters), names, values);
}

static void prepare_device(const ClimgImage *dst)
{
    ClimgDevice *device = climg_image_device(dst);
    gsize *prepared = climg_device_data(device, "clblast", sizeof *prepared, forget_kernels);
    if (g_once_init_enter(prepared)) {
        if (!climg_wants_gpu_shape(dst))
            tune_for_cpu(climg_device_cl_id(device));
        g_once_init_leave(prepared, true);
    }
}

bool climg_add_product(const ClimgImage *a, const ClimgImage *b, const ClimgImage *dst,
                       const ClimgGemmParams *params, GError **error)
{
    Product product = {dst,
                       params->transpose_a ? CLBlastTransposeYes : CLBlastTransposeNo,
                       params->transpose_b ? CLBlastTransposeYes : CLBlastTransposeNo,
                       dst->height,
                       dst->width,
                       params->transpose_a ? a->height : a->width,
                       params->alpha,
                       params->beta,
                       layout_of(a),
                       layout_of(b),
                       layout_of(dst)};
    if (!load_library(error))
        return false;
    prepare_device(dst);
    return climg_run_native(CLIMG_ARGS(CLIMG_READS("a", a), CLIMG_READS("b", b), CLIMG_WRITES("dst", dst)),
                            enqueue, &product, error);
}
