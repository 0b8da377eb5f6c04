#include "core/kernel-cache.h"
#include <string.h>

/* The least that OpenCL promises, less room for the grids and for alignment. */
#define MOST_ARGUMENT_BYTES 896

int climg_image_alignment(const ClimgImage *image)
{
    const gsize starts = image->offset | (gsize)image->stride;
    return !climg_wants_gpu_shape(image) ? 1 : starts % 16 == 0 ? 16 : starts % 4 == 0 ? 4 : 1;
}

/* Packs what kernels/common/image.h unpacks. */
static int image_type(const ClimgImage *image)
{
    return climg_image_alignment(image) << 8 | image->channels << 4 | (int)image->depth;
}

static gsize stored_size(const ClimgArg *arg)
{
    return arg->image ? sizeof(cl_int4) : arg->size;
}

static ClimgPart *part_new(const ClimgLaunch *launch)
{
    gsize size = 0;
    for (const ClimgArg *arg = launch->args; arg->name; arg++)
        size += stored_size(arg);
    ClimgPart *part = g_malloc0(sizeof *part + size);
    ClimgVariant *variant = &part->variant;
    variant->source = *launch->source;
    variant->kernel = launch->kernel;
    variant->shape = launch->shape;
    climg_variant_hold(variant);
    part->columns = climg_divide_up(launch->width, launch->shape.tile_width);
    part->rows = climg_divide_up(launch->height, launch->shape.tile_height);
    for (const ClimgDefine *define = launch->defines; define && define->name; define++) {
        g_assert(variant->define_count < CLIMG_MOST_DEFINES);
        variant->defines[variant->define_count++] = *define;
    }

    guint8 *bytes = part->bytes;
    for (const ClimgArg *arg = launch->args; arg->name; bytes += stored_size(arg), arg++) {
        const ClimgImage *image = arg->image;
        g_assert(part->arg_count < CLIMG_MOST_ARGS);
        part->args[part->arg_count++] = (ClimgPartArg){image           ? CLIMG_ARG_IMAGE
                                                       : arg->is_table ? CLIMG_ARG_TABLE
                                                                       : CLIMG_ARG_VALUE,
                                                       bytes, stored_size(arg)};
        if (!image) {
            memcpy(bytes, arg->value, arg->size);
            continue;
        }
        g_assert(variant->image_count < CLIMG_MAX_LAUNCH_IMAGES);
        variant->images[variant->image_count++] = (ClimgDefine){arg->name, image_type(image)};
        const cl_int4 view = {{(cl_int)image->offset, image->stride, image->width, image->height}};
        memcpy(bytes, &view, sizeof view);
    }
    return part;
}

static void clear_step(gpointer data)
{
    ClimgStep *step = data;
    for (int i = 0; i < step->part_count; i++) {
        climg_variant_release(&step->parts[i]->variant);
        g_free(step->parts[i]);
    }
    g_clear_pointer(&step->kernel, climg_kernel_unref);
}

static void step_unref(gpointer step)
{
    g_atomic_rc_box_release_full(step, clear_step);
}

void climg_bound_step_add(ClimgBoundStep *bound, const ClimgLaunch *launch)
{
    if (!bound->step)
        bound->step = g_atomic_rc_box_new0(ClimgStep);
    bound->step->parts[bound->step->part_count++] = part_new(launch);
    for (const ClimgArg *arg = launch->args; arg->name; arg++)
        if (arg->image) {
            climg_buffer_ref(arg->image->buffer);
            bound->images[bound->image_count] = *arg->image;
            bound->access[bound->image_count++] = arg->access;
        }
}

static gsize passed_size(bool is_table, gsize size)
{
    return is_table ? sizeof(cl_mem) : size;
}

bool climg_bound_step_has_room(const ClimgBoundStep *bound, const ClimgLaunch *launch)
{
    int images = bound->image_count;
    gsize bytes = 0;
    for (int i = 0; i < bound->step->part_count; i++)
        for (int j = 0; j < bound->step->parts[i]->arg_count; j++) {
            const ClimgPartArg *arg = &bound->step->parts[i]->args[j];
            bytes += passed_size(arg->kind == CLIMG_ARG_TABLE, arg->size);
        }
    for (const ClimgArg *arg = launch->args; arg->name; arg++) {
        images += arg->image != NULL;
        bytes += passed_size(arg->is_table, stored_size(arg));
    }
    return bound->step->part_count < CLIMG_MOST_PARTS && images <= CLIMG_MOST_STEP_IMAGES &&
           bytes + images * sizeof(cl_mem) <= MOST_ARGUMENT_BYTES;
}

void climg_bound_step_clear(ClimgBoundStep *bound)
{
    g_clear_pointer(&bound->step, step_unref);
    while (bound->image_count)
        climg_buffer_unref(bound->images[--bound->image_count].buffer);
}

static int most_rows(const ClimgStep *step)
{
    int rows = 0;
    for (int i = 0; i < step->part_count; i++)
        rows = MAX(rows, step->parts[i]->rows);
    return rows;
}

/* A part with fewer rows of tiles takes every second or fourth row of the grid. All parts then advance down
 * the picture together, which shares out a CPU's work evenly, and finds their common source in the cache. */
static int row_shift(const ClimgStep *step, const ClimgPart *part)
{
    int shift = 0;
    while (part->rows > 1 && (part->rows - 1) << (shift + 1) < most_rows(step))
        shift++;
    return shift;
}

cl_int climg_step_set_arguments(ClimgDevice *device, const ClimgStep *step, cl_kernel kernel,
                                ClimgStepMemory memory)
{
    cl_int status = CL_SUCCESS;
    cl_uint index = 0;
    cl_int4 grids[CLIMG_MOST_PARTS] = {0};
    for (int i = 0; i < step->part_count; i++) {
        const ClimgPart *part = step->parts[i];
        grids[i] = (cl_int4){{part->columns, part->rows, row_shift(step, part)}};
        for (const ClimgPartArg *arg = part->args; arg < part->args + part->arg_count && status == CL_SUCCESS;
             arg++) {
            cl_mem table = NULL;
            if (arg->kind == CLIMG_ARG_IMAGE)
                status = clSetKernelArg(kernel, index++, sizeof(cl_mem), memory.images++);
            else if (arg->kind == CLIMG_ARG_TABLE && memory.tables)
                table = *memory.tables++;
            else if (arg->kind == CLIMG_ARG_TABLE)
                status = climg_find_table(device, arg->bytes, arg->size, &table);
            if (status == CL_SUCCESS && table)
                status = clSetKernelArg(kernel, index, sizeof(cl_mem), &table);
            else if (status == CL_SUCCESS && !memory.has_values)
                status = clSetKernelArg(kernel, index, arg->size, arg->bytes);
            index++;
        }
    }
    return status == CL_SUCCESS && step->part_count > 1 && !memory.has_values
               ? clSetKernelArg(kernel, index, sizeof grids, grids)
               : status;
}

/* A launch of several parts counts columns, parts and rows; any other, columns and rows. */
cl_int climg_enqueue_step(const ClimgCommand *command, cl_command_queue queue, const ClimgWaitList *after,
                          cl_event *done)
{
    ClimgStep *step = command->data;
    ClimgKernel *kernel = step->kernel;
    cl_mem images[CLIMG_MOST_STEP_IMAGES];
    for (int i = 0; i < command->operand_count; i++)
        images[i] = command->operands[i].buffer->memory;
    size_t items[3] = {0, step->part_count > 1 ? step->part_count : most_rows(step), most_rows(step)};
    for (int i = 0; i < step->part_count; i++)
        items[0] = MAX(items[0], (size_t)step->parts[i]->columns);
    items[0] *= kernel->group[0];
    items[1] *= kernel->group[1];

    cl_event event = NULL;
    if (!step->number)
        step->number = ++command->device->launched_steps;
    cl_int status =
        climg_step_set_arguments(command->device, step, kernel->handle,
                                 (ClimgStepMemory){images, .has_values = kernel->last_step == step->number});
    kernel->last_step = status == CL_SUCCESS ? step->number : 0;
    if (status == CL_SUCCESS)
        status =
            clEnqueueNDRangeKernel(queue, kernel->handle, step->part_count > 1 ? 3 : 2, NULL, items,
                                   kernel->group, CLIMG_AFTER(after, done || command->timer ? &event : NULL));
    if (event && done)
        *done = event;
    if (event && done && command->timer)
        clRetainEvent(event);
    if (event && command->timer)
        climg_timer_take_launch(command->timer, event);
    return status;
}

bool climg_bound_step_run(const ClimgBoundStep *bound, GError **error)
{
    if (!climg_step_build(bound, error))
        return false;
    ClimgDevice *device = climg_image_device(bound->images);
    ClimgCommand *command = climg_command_new(device, climg_enqueue_step, "run a kernel", bound->image_count);
    command->data = g_atomic_rc_box_acquire(bound->step);
    command->release_data = step_unref;
    command->timer = climg_running_timer(device);
    for (int i = 0; i < bound->image_count; i++)
        command->operands[i] = (ClimgOperand){bound->images[i].buffer, bound->access[i]};
    return climg_run_command(command, error);
}
