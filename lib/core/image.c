#include "core/image.h"
#include "core/host-copy.h"
#include "core/opencl.h"
#include <math.h>
#include <string.h>

static const ClimgDepthInfo depths[] = {
    [CLIMG_DEPTH_8U] = {"8U", 1, 0, 255, 255},
    [CLIMG_DEPTH_16U] = {"16U", 2, 0, 65535, 65535},
    [CLIMG_DEPTH_16S] = {"16S", 2, -32768, 32767, 32767},
    [CLIMG_DEPTH_32F] = {"32F", 4, -INFINITY, INFINITY, 1},
    [CLIMG_DEPTH_10U] = {"10U", 2, 0, 1023, 1023},
    [CLIMG_DEPTH_10U_HIGH] = {"10U_HIGH", 2, 0, 1023, 1023, .low_bits = 6},
    [CLIMG_DEPTH_12U_HIGH] = {"12U_HIGH", 2, 0, 4095, 4095, .low_bits = 4},
    [CLIMG_DEPTH_32S] = {"32S", 4, G_MININT32, G_MAXINT32, G_MAXINT32},
    [CLIMG_DEPTH_64S] = {"64S", 8, -0x1p63, 0x1p63 - 1024, 0x1p63 - 1024},
    [CLIMG_DEPTH_64F] = {"64F", 8, -INFINITY, INFINITY, 1},
};

const ClimgDepthInfo *climg_depth_info(ClimgDepth depth)
{
    return &depths[depth];
}

ClimgDevice *climg_image_device(const ClimgImage *image)
{
    return image->buffer->device;
}

int climg_pixel_bytes(const ClimgImage *image)
{
    return image->channels * depths[image->depth].bytes;
}

int climg_row_bytes(const ClimgImage *image)
{
    return image->width * climg_pixel_bytes(image);
}

int climg_padded_row_bytes(const ClimgImage *image)
{
    const int alignment = 64;
    return climg_round_up(climg_row_bytes(image), alignment);
}

void climg_encode_sample(ClimgDepth depth, double value, guint8 *bytes)
{
    const ClimgDepthInfo *info = climg_depth_info(depth);
    union {
        float single;
        double real;
        gint64 whole;
    } sample = {.real = value};
    if (depth == CLIMG_DEPTH_32F)
        sample.single = (float)value;
    else if (depth != CLIMG_DEPTH_64F)
        sample.whole =
            GINT64_TO_LE(llrint(fmin(fmax(value, info->lowest), info->highest)) * (1 << info->low_bits));
    memcpy(bytes, &sample, info->bytes);
}

void climg_encode_units(const ClimgImage *image, const double value[4], guint32 units[4])
{
    guint8 pixel[16];
    for (int c = 0; c < image->channels; c++)
        climg_encode_sample(image->depth, value[c], pixel + (gsize)c * climg_depth_info(image->depth)->bytes);
    const gsize bytes = climg_pixel_bytes(image), unit_bytes = bytes <= 4 ? bytes : bytes % 4 ? 2 : 4;
    memset(units, 0, sizeof(guint32[4]));
    for (gsize u = 0; u < bytes / unit_bytes; u++)
        memcpy(&units[u], pixel + u * unit_bytes, unit_bytes);
}

static bool check_type_and_size(const ClimgImage *image, const char *role, GError **error)
{
    if ((guint)image->depth >= G_N_ELEMENTS(depths))
        return climg_invalid(error, "The %s has the unknown depth %d", role, image->depth);
    if (image->channels < 1 || image->channels > 4)
        return climg_invalid(error, "The %s has %d channels, not 1 to 4", role, image->channels);
    if (image->width < 1 || image->height < 1)
        return climg_invalid(error, "The %s is empty (%dx%d)", role, image->width, image->height);
    if (image->width > CLIMG_MAX_SIDE || image->height > CLIMG_MAX_SIDE)
        return climg_fail(error, CLIMG_ERROR_LIMIT, "The %s is %dx%d, but a side is limited to %d", role,
                          image->width, image->height, CLIMG_MAX_SIDE);
    return true;
}

typedef struct {
    gint64 first, end;
} ByteRange;

static ByteRange byte_range(const ClimgImage *image)
{
    const gint64 top = (gint64)image->offset, bottom = top + (gint64)image->stride * (image->height - 1);
    return (ByteRange){MIN(top, bottom), MAX(top, bottom) + climg_row_bytes(image)};
}

bool climg_check_stride(const ClimgImage *image, const char *role, gssize stride, GError **error)
{
    const int row = climg_row_bytes(image);
    return image->height == 1 || stride >= row || stride <= -row ||
           climg_invalid(error, "The stride of the %s (%zd) is less than a row (%d)", role, stride, row);
}

bool climg_check_any_image(const ClimgImage *image, const char *role, GError **error)
{
    if (!image)
        return climg_invalid(error, "The %s is NULL", role);
    if (!image->buffer)
        return climg_invalid(error, "The %s has no buffer", role);
    if (!check_type_and_size(image, role, error))
        return false;

    const int sample = depths[image->depth].bytes;
    if (image->offset % sample || image->stride % sample)
        return climg_invalid(error, "The offset and stride of the %s must be multiples of %d", role, sample);
    if (!climg_check_stride(image, role, image->stride, error))
        return false;
    const gsize size = image->buffer->size;
    if (image->offset > size || byte_range(image).first < 0 || byte_range(image).end > (gint64)size)
        return climg_invalid(error, "The %s reaches outside its buffer of %zu bytes", role, size);
    return true;
}

bool climg_check_image(const ClimgImage *image, const char *role, GError **error)
{
    return climg_check_any_image(image, role, error) &&
           (image->depth < CLIMG_DEPTH_32S || image->depth > CLIMG_DEPTH_64F ||
            climg_invalid(error, "The %s is %s, which this operation does not take", role,
                          depths[image->depth].name));
}

bool climg_check_32_bits(const ClimgImage *image, const char *role, GError **error)
{
    return climg_check_any_image(image, role, error) &&
           (image->depth == CLIMG_DEPTH_32S || climg_check_image(image, role, error));
}

bool climg_check_type(const ClimgImage *image, const char *role, ClimgDepth depth, int channels,
                      GError **error)
{
    return climg_check_any_image(image, role, error) &&
           ((image->depth == depth && image->channels == channels) ||
            climg_invalid(error, "The %s is %sC%d, not %sC%d", role, depths[image->depth].name,
                          image->channels, depths[depth].name, channels));
}

bool climg_check_same_type(const ClimgImage *src, const ClimgImage *dst, GError **error)
{
    return climg_check_image(src, "source", error) &&
           climg_check_type(dst, "destination", src->depth, src->channels, error);
}

bool climg_check_size(const ClimgImage *image, const char *role, int width, int height, GError **error)
{
    return (image->width == width && image->height == height) ||
           climg_invalid(error, "The %s is %dx%d, not %dx%d", role, image->width, image->height, width,
                         height);
}

bool climg_check_alike(const ClimgImage *image, const char *role, const ClimgImage *like, GError **error)
{
    return climg_check_type(image, role, like->depth, like->channels, error) &&
           climg_check_size(image, role, like->width, like->height, error);
}

bool climg_is_same_view(const ClimgImage *a, const ClimgImage *b)
{
    return a->buffer == b->buffer && a->offset == b->offset && a->stride == b->stride &&
           climg_pixel_bytes(a) == climg_pixel_bytes(b);
}

bool climg_images_overlap(const ClimgImage *a, const ClimgImage *b)
{
    const ByteRange in_a = byte_range(a), in_b = byte_range(b);
    if (a->buffer != b->buffer || in_a.end <= in_b.first || in_b.end <= in_a.first)
        return false;

    /* Regions side by side, or the two fields of a frame, interleave without sharing a byte. */
    const gint64 period = ABS((gint64)a->stride);
    if (period == 0 || period != ABS((gint64)b->stride))
        return true;
    const gint64 gap = ((in_b.first - in_a.first) % period + period) % period;
    return gap < climg_row_bytes(a) || gap + climg_row_bytes(b) > period;
}

bool climg_check_apart(const ClimgImage *input, const ClimgImage *output, GError **error)
{
    return !climg_images_overlap(input, output) ||
           climg_invalid(error, "An output image overlaps an input image");
}

bool climg_image_alloc(ClimgImage *image, ClimgDevice *device, int width, int height, ClimgDepth depth,
                       int channels, GError **error)
{
    if (!climg_given(image, error))
        return false;
    *image = (ClimgImage){.width = width, .height = height, .depth = depth, .channels = channels};
    if (!check_type_and_size(image, "image", error))
        return false;
    image->stride = climg_padded_row_bytes(image);
    image->buffer = climg_buffer_new(device, MIN((guint64)image->stride * height, G_MAXSIZE), error);
    return image->buffer;
}

bool climg_scratch_image(ClimgImage *image, const ClimgImage *beside, int width, int height, ClimgDepth depth,
                         int channels, GError **error)
{
    return climg_image_alloc(image, beside->buffer->device, width, height, depth, channels, error);
}

void climg_image_clear(ClimgImage *image)
{
    if (!image)
        return;
    g_clear_pointer(&image->buffer, climg_buffer_unref);
    *image = (ClimgImage){0};
}

bool climg_image_crop(const ClimgImage *image, ClimgImage *part, int x, int y, int width, int height,
                      GError **error)
{
    if (!climg_check_any_image(image, "image", error) || !climg_given(part, error))
        return false;
    if (x < 0 || y < 0 || width < 1 || height < 1 || width > image->width - x || height > image->height - y)
        return climg_invalid(error, "A crop of %dx%d at (%d, %d) does not lie inside %dx%d", width, height, x,
                             y, image->width, image->height);
    *part = *image;
    part->offset += (gssize)y * image->stride + (gssize)x * climg_pixel_bytes(image);
    part->width = width;
    part->height = height;
    return true;
}

void climg_copy_mapped_image(const ClimgImage *image, guint8 *bytes, ClimgAccess access, void *pixels,
                             gssize stride)
{
    guint8 *top = bytes + image->offset;
    const gsize row = climg_row_bytes(image);
    climg_copy_rows(access == CLIMG_ACCESS_WRITE
                        ? (ClimgRows){top, image->stride, pixels, stride, row, image->height}
                        : (ClimgRows){pixels, stride, top, image->stride, row, image->height});
}

static bool copy_image(const ClimgImage *image, ClimgAccess access, void *pixels, gssize stride,
                       GError **error)
{
    if (!climg_check_any_image(image, "image", error) || !climg_given(pixels, error) ||
        !climg_check_stride(image, "host's pixels", stride, error))
        return false;
    guint8 *bytes = climg_buffer_begin_copy(image->buffer, access, error);
    if (!bytes)
        return false;
    climg_copy_mapped_image(image, bytes, access, pixels, stride);
    climg_buffer_end_copy(image->buffer);
    return true;
}

bool climg_image_write(const ClimgImage *image, const void *pixels, gssize stride, GError **error)
{
    return copy_image(image, CLIMG_ACCESS_WRITE, (void *)pixels, stride, error);
}

bool climg_image_read(const ClimgImage *image, void *pixels, gssize stride, GError **error)
{
    return copy_image(image, CLIMG_ACCESS_READ, pixels, stride, error);
}
