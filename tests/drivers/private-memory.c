/* private-memory FILE KERNEL OPTIONS: builds a kernel for the first device, and prints how many bytes of each
 * work-item's variables the driver keeps in memory. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <glib.h>

int main(int argc, char **argv)
{
    g_autofree char *text = NULL;
    cl_platform_id platform;
    cl_device_id device;
    if (argc != 4 || !g_file_get_contents(argv[1], &text, NULL, NULL) ||
        clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS) {
        g_printerr("This needs a file, a kernel's name, build options and an OpenCL device\n");
        return 2;
    }
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, (const char **)&text, NULL, NULL);
    cl_ulong bytes;
    if (clBuildProgram(program, 1, &device, argv[3], NULL, NULL) != CL_SUCCESS ||
        clGetKernelWorkGroupInfo(clCreateKernel(program, argv[2], NULL), device, CL_KERNEL_PRIVATE_MEM_SIZE,
                                 sizeof bytes, &bytes, NULL) != CL_SUCCESS) {
        static char log[1 << 20];
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        g_printerr("%s\n", log);
        return 1;
    }
    g_print("%" G_GUINT64_FORMAT "\n", (guint64)bytes);
    return 0;
}
