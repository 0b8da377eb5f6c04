#include "core/kernel-cache.h"

/* Packs what kernels/common/image.h unpacks. Three classes of alignment keep the number of builds low, and a
 * CPU needs none. */
static int image_type(const ClimgImage *image)
{
    const gsize starts = image->offset | (gsize)image->stride;
    const int alignment = !climg_wants_gpu_shape(image) ? 1 : starts % 16 == 0 ? 16 : starts % 4 == 0 ? 4 : 1;
    return alignment << 8 | image->channels << 4 | (int)image->depth;
}

static ClimgKernelKey make_key(const ClimgLaunch *launch)
{
    ClimgKernelKey key = {.source = launch->source, .name = launch->kernel, .shape = launch->shape};
    for (const ClimgDefine *define = launch->defines; define && define->name; define++) {
        g_assert(key.define_count < (int)G_N_ELEMENTS(key.defines));
        key.defines[key.define_count++] = *define;
    }
    for (const ClimgArg *arg = launch->args; arg->name; arg++)
        if (arg->image) {
            g_assert(key.image_count < (int)G_N_ELEMENTS(key.images));
            key.images[key.image_count++] = (ClimgDefine){arg->name, image_type(arg->image)};
        }
    return key;
}

bool climg_check_launch_images(const ClimgArg *args, GError **error)
{
    const ClimgDevice *device = climg_image_device(args[0].image);
    for (const ClimgArg *arg = args; arg->name; arg++) {
        if (!arg->image)
            continue;
        if (arg->image->buffer->device != device)
            return climg_invalid(error, "The images of one operation are on different devices");
        for (const ClimgArg *other = args; other->name && arg->access == CLIMG_ACCESS_WRITE; other++)
            if (other->image && other->access == CLIMG_ACCESS_READ &&
                !climg_check_apart(other->image, arg->image, error))
                return false;
    }
    return true;
}

static cl_int set_arguments(ClimgDevice *device, cl_kernel kernel, const ClimgArg *args)
{
    cl_int status = CL_SUCCESS;
    cl_uint index = 0;
    for (const ClimgArg *arg = args; arg->name && status == CL_SUCCESS; arg++) {
        const ClimgImage *image = arg->image;
        if (arg->is_table) {
            cl_mem table;
            status = climg_table_locked(device, arg->value, arg->size, &table);
            if (status == CL_SUCCESS)
                status = clSetKernelArg(kernel, index++, sizeof(cl_mem), &table);
            continue;
        }
        if (!image) {
            status = clSetKernelArg(kernel, index++, arg->size, arg->value);
            continue;
        }
        const cl_int4 view = {{(cl_int)image->offset, image->stride, image->width, image->height}};
        status =
            clSetKernelArg(kernel, index++, sizeof(cl_mem), arg->is_unused ? NULL : &image->buffer->memory);
        if (status == CL_SUCCESS)
            status = clSetKernelArg(kernel, index++, sizeof view, &view);
    }
    return status;
}

static bool enqueue(ClimgDevice *device, const ClimgKernel *kernel, const ClimgLaunch *launch, GError **error)
{
    const ClimgShape *shape = &launch->shape;
    const size_t items[] = {climg_divide_up(launch->width, shape->tile_width) * kernel->group[0],
                            climg_divide_up(launch->height, shape->tile_height) * kernel->group[1]};
    ClimgWaitList after = {0};

    g_autoptr(ClimgLockedDevice) locked = climg_device_lock(device);
    if (!climg_device_usable_locked(device, error))
        return false;
    for (const ClimgArg *arg = launch->args; arg->name; arg++)
        if (arg->image && !climg_buffer_before_kernel_locked(arg->image->buffer, arg->access, &after, error))
            return false;

    cl_event timed = NULL;
    cl_int status = set_arguments(device, kernel->handle, launch->args);
    if (status == CL_SUCCESS)
        status = clEnqueueNDRangeKernel(
            device->queues[CLIMG_QUEUE_COMPUTE], kernel->handle, 2, NULL, items, kernel->group,
            CLIMG_AFTER(after, climg_timer_wants_launches(device) ? &timed : NULL));
    if (!climg_cl_ok(status, "run a kernel", error))
        return false;

    for (const ClimgArg *arg = launch->args; arg->name; arg++)
        if (arg->image)
            climg_buffer_after_kernel_locked(arg->image->buffer, arg->access);
    if (timed)
        climg_timer_take_launch(timed);
    return true;
}

bool climg_launch(const ClimgLaunch *launch, GError **error)
{
    ClimgDevice *device = launch->args[0].image->buffer->device;
    if (!climg_check_launch_images(launch->args, error))
        return false;
    const ClimgKernelKey key = make_key(launch);
    const ClimgKernel *kernel = climg_kernel_get(device, &key, error);
    return kernel && enqueue(device, kernel, launch, error);
}
