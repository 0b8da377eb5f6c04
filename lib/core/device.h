/* What operations may know about a device, and keep on it. */
#pragma once

#include <climg/image.h>

ClimgDevice *climg_image_device(const ClimgImage *image);
gsize climg_buffer_size(const ClimgBuffer *buffer);

/* A buffer that stands for others while launches are recorded. It takes no memory, unless it is used. */
ClimgBuffer *climg_buffer_new_stand_in(ClimgDevice *device, gsize size, GError **error);

bool climg_device_has_doubles(const ClimgDevice *device);

/* The device's one block of `size` bytes for `key`, which starts as zeros and needs a lock of its own.
 * `clear` runs once the device's work has ended. The block must hold no buffer, which would keep the device
 * open. */
gpointer climg_device_data(ClimgDevice *device, const char *key, gsize size, GDestroyNotify clear);
