/* A library to preload, which saves each kernel's source instead of building and running it.
 *
 * The files are $CLIMG_RECORD_AS.N.cl. Each starts with a comment that holds the kernel's name and its build
 * options. The driver gets an empty kernel in its place, so the results are meaningless. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <glib.h>

#define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

/* A thread makes one kernel at a time. */
static _Thread_local char *source, *build_options;

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret)
{
    const char *empty = "kernel void nothing(void) {}";
    g_free(source);
    source = lengths ? g_strndup(strings[0], lengths[0]) : g_strdup(strings[0]);
    return REAL(clCreateProgramWithSource)(context, 1, &empty, NULL, errcode_ret);
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, void (*pfn_notify)(cl_program, void *), void *user_data)
{
    g_free(build_options);
    build_options = g_strdup(options);
    return REAL(clBuildProgram)(program, num_devices, device_list, NULL, pfn_notify, user_data);
}

cl_kernel clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret)
{
    static int count;
    /* The others are CLBlast's and VkFFT's. */
    if (g_str_has_prefix(kernel_name, "climg_")) {
        g_autofree char *path =
            g_strdup_printf("%s.%d.cl", g_getenv("CLIMG_RECORD_AS"), g_atomic_int_add(&count, 1));
        g_autofree char *text = g_strdup_printf("// %s %s\n%s", kernel_name, build_options, source);
        g_autoptr(GError) error = NULL;
        if (!g_file_set_contents(path, text, -1, &error))
            g_error("%s", error->message);
    }
    return REAL(clCreateKernel)(program, "nothing", errcode_ret);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value)
{
    return CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    return clEnqueueMarkerWithWaitList(command_queue, num_events_in_wait_list, event_wait_list, event);
}
