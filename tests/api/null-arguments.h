/* Sound arguments for the calls that test_null_arguments.py writes, and a report of each call's outcome. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <climg/opencl.h>
#include <gst/climg/climg.h>
#include <stdio.h>

/* A value of each type that zeros do not make. A pointer to any other opaque type is NULL in every call. */
static ClimgDevice *a_ClimgDevice;
static ClimgBuffer *a_ClimgBuffer;
static ClimgFence *a_ClimgFence;
static ClimgTimer *a_ClimgTimer;
static ClimgProgram *a_ClimgProgram;
static ClimgColorLut *a_ClimgColorLut;
static ClimgCalibration *a_ClimgCalibration;
static ClimgWarpMap *a_ClimgWarpMap;
static GBytes *a_GBytes;
static GstBuffer *a_GstBuffer;
static GstCaps *a_GstCaps;
static GstSample *a_GstSample;
static GstElement *a_GstElement;
static cl_device_id a_cl_device_id;
static cl_command_queue a_cl_command_queue;

static GError *error;

/* Takes the driver's place, so that a call which accepts its arguments costs no compilation. */
cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                      void (*notify)(cl_program, void *), void *data)
{
    return CL_BUILD_PROGRAM_FAILURE;
}

static void print_critical(const char *domain, GLogLevelFlags level, const char *message, gpointer data)
{
    if (level & G_LOG_LEVEL_CRITICAL)
        printf("critical from %s ", domain);
}

static void make_values(void)
{
    static const float identity[] = {0, 0, 0, 1, 1, 1};
    gst_init(NULL, NULL);
    a_ClimgDevice = climg_device_open(NULL, NULL);
    a_ClimgBuffer = climg_buffer_new(a_ClimgDevice, 64, NULL);
    a_ClimgFence = climg_buffer_fence(a_ClimgBuffer, CLIMG_SIDE_HOST);
    a_ClimgTimer = climg_timer_new(a_ClimgDevice, NULL);
    a_ClimgProgram = climg_program_new("", "empty");
    a_ClimgColorLut =
        climg_color_lut_new(a_ClimgDevice, &(ClimgColorTable){2, identity, {0}, {1, 1, 1}}, NULL, NULL);
    a_ClimgCalibration = climg_calibration_new_ideal(CLIMG_LENS_FISHEYE, 180, NULL);
    a_GBytes = g_bytes_new_static(identity, 2 * sizeof(float));
    a_ClimgWarpMap = climg_warp_map_new(a_GBytes, 1, 1, CLIMG_COORDINATES_PIXELS, NULL);
    a_GstCaps = gst_caps_from_string("video/x-raw,format=GRAY8,width=1,height=1");
    a_GstSample = gst_climg_sample_new(a_ClimgDevice, a_GstCaps, &(ClimgFrame){0}, NULL);
    a_GstBuffer = gst_sample_get_buffer(a_GstSample);
    a_GstElement = gst_element_factory_make("clremap", NULL);
    a_cl_device_id = climg_device_cl_id(a_ClimgDevice);
    a_cl_command_queue =
        clCreateCommandQueue(climg_device_cl_context(a_ClimgDevice), a_cl_device_id, 0, NULL);
    g_log_set_default_handler(print_critical, NULL);
}

static int image_type;

/* Between them, these get past the checks of types in most calls. */
static const struct {
    ClimgDepth depth;
    int channels;
    ClimgLayout layout;
} image_types[] = {
    {CLIMG_DEPTH_8U, 1, CLIMG_LAYOUT_GRAY},
    {CLIMG_DEPTH_8U, 4, CLIMG_LAYOUT_RGBA},
    {CLIMG_DEPTH_32F, 1, CLIMG_LAYOUT_GRAY},
    {CLIMG_DEPTH_32F, 2, CLIMG_LAYOUT_GRAY},
};

static ClimgImage new_ClimgImage(void)
{
    ClimgImage image;
    climg_image_alloc(&image, a_ClimgDevice, 1, 1, image_types[image_type].depth,
                      image_types[image_type].channels, NULL);
    return image;
}

static ClimgFrame new_ClimgFrame(void)
{
    return (ClimgFrame){.layout = image_types[image_type].layout, .planes = {new_ClimgImage()}};
}

/* The name goes out first, so that the last line of a crash's output names the call. */
#define TRY(name, call)                                                          \
    for (image_type = 0; image_type < G_N_ELEMENTS(image_types); image_type++) { \
        printf("%s: ", name);                                                    \
        fflush(stdout);                                                          \
        call;                                                                    \
        const bool refused = error && error->code == CLIMG_ERROR_INVALID;        \
        printf("%s\n", refused ? error->message : "");                           \
        g_clear_error(&error);                                                   \
    }
