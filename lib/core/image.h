/* Facts about images, and the checks that operations share. */
#pragma once

#include "core/device.h"
#include "core/error.h"
#include <climg/image.h>

/* For a depth that has passed climg_check_image(). */
typedef struct {
    const char *name;
    int bytes;
    double lowest, highest;
    double full_scale;
    int low_bits; /* that are zeros below the value */
} ClimgDepthInfo;

/* A sample's value, for a kernel that works on integers or on floats. */
typedef union {
    gint32 whole;
    float real;
} ClimgSample;

/* Of numbers that are not negative. */
static inline int climg_divide_up(int value, int divisor)
{
    return (value + divisor - 1) / divisor;
}

static inline int climg_round_up(int value, int step)
{
    return climg_divide_up(value, step) * step;
}

const ClimgDepthInfo *climg_depth_info(ClimgDepth depth);
int climg_pixel_bytes(const ClimgImage *image);
int climg_row_bytes(const ClimgImage *image);

/* The stride of the images and frames that the library allocates. */
int climg_padded_row_bytes(const ClimgImage *image);

/* Writes the bytes of the sample nearest to `value`. */
void climg_encode_sample(ClimgDepth depth, double value, guint8 *bytes);

/* A pixel of up to 16 bytes, with a word for each unit of kernels/common/image.h. */
void climg_encode_units(const ClimgImage *image, const double value[4], guint32 units[4]);

/* `role` names the image in the message. The second refuses the depths whose values a float cannot hold. */
bool climg_check_any_image(const ClimgImage *image, const char *role, GError **error);
bool climg_check_image(const ClimgImage *image, const char *role, GError **error);

/* As climg_check_image(), but for operations that only move samples, and so take 32S too. */
bool climg_check_32_bits(const ClimgImage *image, const char *role, GError **error);

bool climg_check_type(const ClimgImage *image, const char *role, ClimgDepth depth, int channels,
                      GError **error);

/* Both images are sound, and have one depth and channel count. */
bool climg_check_same_type(const ClimgImage *src, const ClimgImage *dst, GError **error);
bool climg_check_stride(const ClimgImage *image, const char *role, gssize stride, GError **error);
bool climg_check_size(const ClimgImage *image, const char *role, int width, int height, GError **error);
bool climg_is_same_view(const ClimgImage *a, const ClimgImage *b);
bool climg_images_overlap(const ClimgImage *a, const ClimgImage *b);
bool climg_check_apart(const ClimgImage *input, const ClimgImage *output, GError **error);

/* `image` is sound, and has the size and type of `like`. */
bool climg_check_alike(const ClimgImage *image, const char *role, const ClimgImage *like, GError **error);

/* An image on the device of `beside`, for use between launches. Release it with g_auto(ClimgImage). */
bool climg_scratch_image(ClimgImage *image, const ClimgImage *beside, int width, int height, ClimgDepth depth,
                         int channels, GError **error);

/* A map for the length of one copy on the host. Other threads that use the buffer wait for its end. */
void *climg_buffer_begin_copy(ClimgBuffer *buffer, ClimgAccess access, GError **error);
void climg_buffer_end_copy(ClimgBuffer *buffer);

/* Copies between `pixels` and an image whose buffer is mapped at `bytes`. `access` is to the image. */
void climg_copy_mapped_image(const ClimgImage *image, guint8 *bytes, ClimgAccess access, void *pixels,
                             gssize stride);
