/* From a step to a kernel that is ready to run. */
#include "core/kernel-cache.h"
#include <string.h>

static char *build_log(const ClimgDevice *device, cl_program program)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = g_malloc0(size + 1);
    clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return log;
}

/* The file and line that the #line directives of `text` give to its line `number`. */
static char *locate(const char *text, gint64 number)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (gint64 i = MIN(number - 1, (gint64)g_strv_length(lines)) - 1; i >= 0; i--) {
        char *name;
        if (!g_str_has_prefix(lines[i], "#line "))
            continue;
        const gint64 first = g_ascii_strtoll(lines[i] + strlen("#line "), &name, 10);
        g_autofree char *plain = g_strcompress(g_strstrip(g_strdelimit(name, "\"", ' ')));
        return g_strdup_printf("%s:%d", plain, (int)(first + number - i - 2));
    }
    return g_strdup("<kernel>");
}

/* NVIDIA's compiler ignores #line. */
static gboolean renumber(const GMatchInfo *match, GString *log, gpointer text)
{
    g_autofree char *digits = g_match_info_fetch(match, 1),
                    *place = locate(text, g_ascii_strtoll(digits, NULL, 10));
    g_string_append(log, place);
    return FALSE;
}

/* Intel's log starts with a line of progress. */
static char *from_first_error(char *log)
{
    char *start = strstr(log, "error");
    while (start && start > log && start[-1] != '\n')
        start--;
    return g_strstrip(start ? start : log);
}

static void report_rejection(const ClimgDevice *device, cl_program program, const ClimgKernelText *source,
                             GError **error)
{
    g_autofree char *given = build_log(device, program);
    g_autoptr(GRegex) place = g_regex_new("<kernel>:([0-9]+)", G_REGEX_RAW, 0, NULL);
    g_autofree char *log = g_regex_replace_eval(place, given, -1, 0, 0, renumber, source->text, NULL);
    g_autofree char *message =
        g_strdup_printf("%s did not compile: %.8000s", source->subject, from_first_error(log));
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    g_set_error_literal(error, CLIMG_ERROR, CLIMG_ERROR_BUILD, valid);
}

static cl_kernel compile(const ClimgDevice *device, const ClimgKernelText *source, GError **error)
{
    const char *text = source->text;
    cl_kernel kernel = NULL;
    cl_int status;
    cl_program program = clCreateProgramWithSource(device->context, 1, &text, NULL, &status);
    if (status == CL_SUCCESS)
        status = clBuildProgram(program, 1, &device->id, source->options, NULL, NULL);
    if (status == CL_SUCCESS)
        kernel = clCreateKernel(program, source->entry, &status);

    if (status == CL_BUILD_PROGRAM_FAILURE)
        report_rejection(device, program, source, error);
    else
        climg_cl_ok(status, "build a kernel", error);
    g_clear_pointer(&program, clReleaseProgram);
    return kernel;
}

static void release_memory(gpointer memory)
{
    clReleaseMemObject(memory);
}

/* Zeros of the size of each image's buffer. */
static cl_int make_blank_images(const ClimgBoundStep *bound, cl_command_queue queue, GPtrArray *images)
{
    static const cl_uchar zero;
    cl_int status = CL_SUCCESS;
    for (int i = 0; i < bound->image_count && status == CL_SUCCESS; i++) {
        const ClimgBuffer *buffer = bound->images[i].buffer;
        if (i > 0 && buffer == bound->images[i - 1].buffer) {
            clRetainMemObject(images->pdata[i - 1]);
            g_ptr_array_add(images, images->pdata[i - 1]);
            continue;
        }
        const gsize size = buffer->size + CLIMG_BUFFER_SLACK;
        cl_mem memory = clCreateBuffer(buffer->device->context, CL_MEM_READ_WRITE, size, NULL, &status);
        if (status == CL_SUCCESS) {
            g_ptr_array_add(images, memory);
            status = clEnqueueFillBuffer(queue, memory, &zero, sizeof zero, 0, size, 0, NULL, NULL);
        }
    }
    return status;
}

static cl_int copy_tables(const ClimgDevice *device, const ClimgStep *step, GPtrArray *tables)
{
    cl_int status = CL_SUCCESS;
    for (int i = 0; i < step->part_count; i++)
        for (int j = 0; j < step->parts[i]->arg_count && status == CL_SUCCESS; j++) {
            const ClimgPartArg *arg = &step->parts[i]->args[j];
            if (arg->kind != CLIMG_ARG_TABLE)
                continue;
            guint8 whole[CLIMG_MAX_TABLE_BYTES] = {0};
            memcpy(whole, arg->bytes, arg->size);
            cl_mem table = clCreateBuffer(device->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                          sizeof whole, whole, &status);
            if (status == CL_SUCCESS)
                g_ptr_array_add(tables, table);
        }
    return status;
}

/* PoCL generates a kernel's code at its first launch. One group on a queue of its own gets that done without
 * holding up the streams on the device's. */
static bool launch_once(const ClimgBoundStep *bound, const ClimgKernel *kernel, GError **error)
{
    ClimgDevice *device = climg_image_device(bound->images);
    g_autoptr(GPtrArray) images = g_ptr_array_new_with_free_func(release_memory);
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func(release_memory);
    cl_int status;
    cl_command_queue queue = clCreateCommandQueue(device->context, device->id, 0, &status);
    if (status == CL_SUCCESS)
        status = make_blank_images(bound, queue, images);
    if (status == CL_SUCCESS)
        status = copy_tables(device, bound->step, tables);
    if (status == CL_SUCCESS)
        status =
            climg_step_set_arguments(device, bound->step, kernel->handle,
                                     (ClimgStepMemory){(cl_mem *)images->pdata, (cl_mem *)tables->pdata});
    if (status == CL_SUCCESS)
        status = clEnqueueNDRangeKernel(queue, kernel->handle, 3, NULL, kernel->group, kernel->group, 0, NULL,
                                        NULL);
    if (queue) {
        const cl_int finished = clFinish(queue);
        status = status == CL_SUCCESS ? finished : status;
        clReleaseCommandQueue(queue);
    }
    return climg_cl_ok(status, "build a kernel", error);
}

/* Kernels cover their tile with a group of any size, so a group that is too large is halved. */
bool climg_compile(const ClimgBoundStep *bound, ClimgKernel *kernel, GError **error)
{
    const ClimgDevice *device = climg_image_device(bound->images);
    const gint64 start = g_get_monotonic_time();
    for (size_t most_items = G_MAXSIZE;;) {
        g_auto(ClimgKernelText) source = climg_kernel_text(device, bound->step, most_items);
        if (!(kernel->handle = compile(device, &source, error)))
            return false;
        kernel->group[0] = source.group[0];
        kernel->group[1] = source.group[1];
        kernel->group[2] = 1;
        clGetKernelWorkGroupInfo(kernel->handle, device->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof most_items,
                                 &most_items, NULL);
        most_items = MAX(most_items, 1);
        const bool fits = source.group[0] * source.group[1] <= most_items;
        if (fits && (!device->is_cpu || launch_once(bound, kernel, error))) {
            g_debug("Built in %d ms: %s", (int)((g_get_monotonic_time() - start) / 1000), source.description);
            return true;
        }
        g_clear_pointer(&kernel->handle, clReleaseKernel);
        if (fits)
            return false;
    }
}
