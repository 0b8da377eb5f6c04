/* Compiled kernels, kept in memory for each device. The drivers keep their own caches on disk. */
#include "core/kernel-cache.h"
#include <string.h>

/* Users can supply any number of programs, so only the latest are cached. A plan also holds its own. */
#define MOST_USERS_KERNELS 16

void climg_variant_hold(const ClimgVariant *variant)
{
    if (variant->source.is_users) {
        g_ref_string_acquire((char *)variant->source.name);
        g_ref_string_acquire((char *)variant->source.text);
    }
}

void climg_variant_release(const ClimgVariant *variant)
{
    if (variant->source.is_users) {
        g_ref_string_release((char *)variant->source.name);
        g_ref_string_release((char *)variant->source.text);
    }
}

static bool same_defines(const ClimgDefine *a, const ClimgDefine *b, int count)
{
    for (int i = 0; i < count; i++)
        if (a[i].name != b[i].name || a[i].value != b[i].value)
            return false;
    return true;
}

bool climg_variants_equal(const ClimgVariant *a, const ClimgVariant *b)
{
    return a->source.text == b->source.text && a->kernel == b->kernel &&
           memcmp(&a->shape, &b->shape, sizeof a->shape) == 0 && a->define_count == b->define_count &&
           same_defines(a->defines, b->defines, a->define_count) && a->image_count == b->image_count &&
           same_defines(a->images, b->images, a->image_count);
}

static guint hash_kernel(gconstpointer data)
{
    const ClimgKernel *kernel = data;
    guint hash = 0;
    for (const ClimgVariant *part = kernel->parts; part < kernel->parts + kernel->part_count; part++) {
        hash = hash * 31 + g_direct_hash(part->source.text);
        for (int i = 0; i < part->define_count; i++)
            hash = hash * 31 + part->defines[i].value;
        for (int i = 0; i < part->image_count; i++)
            hash = hash * 31 + part->images[i].value;
    }
    return hash;
}

static gboolean same_kernel(gconstpointer first, gconstpointer second)
{
    const ClimgKernel *a = first, *b = second;
    bool same = a->part_count == b->part_count;
    for (int i = 0; same && i < a->part_count; i++)
        same = climg_variants_equal(&a->parts[i], &b->parts[i]);
    return same;
}

static void clear_kernel(gpointer data)
{
    ClimgKernel *kernel = data;
    g_clear_pointer(&kernel->handle, clReleaseKernel);
    g_clear_error(&kernel->rejection);
    for (int i = 0; i < kernel->part_count; i++)
        climg_variant_release(&kernel->parts[i]);
}

void climg_kernel_unref(gpointer kernel)
{
    g_atomic_rc_box_release_full(kernel, clear_kernel);
}

GHashTable *climg_kernel_cache_new(void)
{
    return g_hash_table_new_full(hash_kernel, same_kernel, climg_kernel_unref, NULL);
}

/* A reference to the step's entry, which may be new. `evicted` gets any that made room for it. */
static ClimgKernel *find_entry(ClimgDevice *device, const ClimgStep *step, ClimgKernel **evicted)
{
    ClimgKernel key;
    key.part_count = step->part_count;
    for (int i = 0; i < step->part_count; i++)
        key.parts[i] = step->parts[i]->variant;
    ClimgKernel *kernel = g_hash_table_lookup(device->kernels, &key);
    if (!kernel) {
        kernel = g_atomic_rc_box_new0(ClimgKernel);
        for (; kernel->part_count < key.part_count; kernel->part_count++) {
            kernel->parts[kernel->part_count] = key.parts[kernel->part_count];
            climg_variant_hold(&key.parts[kernel->part_count]);
        }
        g_hash_table_add(device->kernels, kernel);
    }
    if (kernel->parts->source.is_users) {
        g_queue_remove(&device->users_kernels, kernel);
        g_queue_push_head(&device->users_kernels, kernel);
    }
    if (device->users_kernels.length > MOST_USERS_KERNELS) {
        *evicted = g_queue_pop_tail(&device->users_kernels);
        g_hash_table_steal(device->kernels, *evicted);
    }
    return g_atomic_rc_box_acquire(kernel);
}

static bool build_entry(const ClimgBoundStep *bound, ClimgKernel *kernel, GError **error)
{
    ClimgDevice *device = climg_image_device(bound->images);
    while (kernel->is_building)
        g_cond_wait(&device->changed, &device->lock);
    if (kernel->rejection)
        g_propagate_error(error, g_error_copy(kernel->rejection));
    if (kernel->rejection || kernel->handle)
        return !kernel->rejection;

    GError *failure = NULL;
    kernel->is_building = true;
    device->counters[CLIMG_COUNTER_KERNEL_BUILDS]++;
    g_mutex_unlock(&device->lock);
    const bool built = climg_compile(bound, kernel, &failure);
    g_mutex_lock(&device->lock);
    kernel->is_building = false;
    g_cond_broadcast(&device->changed);

    if (g_error_matches(failure, CLIMG_ERROR, CLIMG_ERROR_BUILD))
        kernel->rejection = g_error_copy(failure);
    if (failure)
        g_propagate_error(error, failure);
    return built;
}

static bool attach_kernel(const ClimgBoundStep *bound, bool may_build, GError **error)
{
    ClimgStep *step = bound->step;
    if (step->kernel)
        return true;
    ClimgDevice *device = climg_image_device(bound->images);
    ClimgKernel *evicted = NULL;
    g_mutex_lock(&device->lock);
    ClimgKernel *kernel = find_entry(device, step, &evicted);
    if (may_build ? build_entry(bound, kernel, error) : !kernel->is_building && kernel->handle)
        step->kernel = g_steal_pointer(&kernel);
    g_mutex_unlock(&device->lock);
    g_clear_pointer(&kernel, climg_kernel_unref);
    g_clear_pointer(&evicted, climg_kernel_unref);
    return step->kernel;
}

bool climg_step_find_kernel(const ClimgBoundStep *bound)
{
    return attach_kernel(bound, false, NULL);
}

bool climg_step_build(const ClimgBoundStep *bound, GError **error)
{
    return attach_kernel(bound, true, error);
}
