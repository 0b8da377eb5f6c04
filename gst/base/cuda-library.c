#include "base/cuda-library.h"
#include "base/messages.h"
#include "library/shared/buffer.h"
#include <io/lazy-library.h>

/* What follows has not changed since GStreamer 1.22, which installs no headers for it. */
#define SONAME "libgstcuda-1.0.so.0"
#define MEMORY_TYPE "gst.cuda.memory"
#define CONTEXT_TYPE "gst.cuda.context"
#define MAP_CUDA (GST_MAP_FLAG_LAST << 1)

typedef struct {
    GstMemory memory;
    GstObject *context;
} CudaMemory;

gboolean gst_cuda_load_library(void);
void gst_cuda_memory_init_once(void);
GstObject *gst_cuda_context_new(guint index);
gboolean gst_cuda_context_push(GstObject *context);
gboolean gst_cuda_context_pop(gpointer *handle);
GstContext *gst_context_new_cuda_context(GstObject *context);
GstBufferPool *gst_cuda_buffer_pool_new(GstObject *context);

/* clang-format off */
#define FUNCTIONS(X) \
    X(gst_cuda_load_library) X(gst_cuda_memory_init_once) X(gst_cuda_context_new) X(gst_cuda_context_push) \
    X(gst_cuda_context_pop) X(gst_context_new_cuda_context) X(gst_cuda_buffer_pool_new)
/* clang-format on */
CLIMG_LAZY_LIBRARY(cuda, FUNCTIONS, SONAME);

/* From GStreamer 1.24, a producer may leave its work queued on a stream that the memory names. */
gpointer gst_cuda_memory_get_stream(CudaMemory *memory);
ClimgCudaStream gst_cuda_stream_get_handle(gpointer stream);

#define STREAM_FUNCTIONS(X) X(gst_cuda_memory_get_stream) X(gst_cuda_stream_get_handle)
CLIMG_LAZY_LIBRARY(streams, STREAM_FUNCTIONS, SONAME);

/* It waits for the default stream, but not for other decoders' streams. */
#define STREAM_OF_THREAD ((ClimgCudaStream)2)

static bool load(GError **error)
{
    static gsize loaded; /* 1 more than the answer */
    if (g_once_init_enter(&loaded)) {
        const bool works = climg_lazy_library_load(&cuda_library, NULL) && cuda.gst_cuda_load_library();
        if (works)
            cuda.gst_cuda_memory_init_once();
        g_once_init_leave(&loaded, 1 + works);
    }
    return loaded > 1 || gst_climg_fail(error, CLIMG_ERROR_NOT_BUILT, "Could not load " SONAME);
}

bool gst_climg_is_cuda_buffer(GstBuffer *buffer)
{
    return gst_buffer_n_memory(buffer) == 1 &&
           gst_memory_is_type(gst_buffer_peek_memory(buffer, 0), MEMORY_TYPE);
}

static GstObject *unwrap(const GstContext *context)
{
    const GValue *value =
        context ? gst_structure_get_value(gst_context_get_structure(context), CONTEXT_TYPE) : NULL;
    return value && G_VALUE_HOLDS_OBJECT(value) ? g_value_dup_object(value) : NULL;
}

static GstObject *peer_context(GstPad *pad)
{
    g_autoptr(GstQuery) query = gst_query_new_context(CONTEXT_TYPE);
    GstContext *context = NULL;
    if (gst_pad_peer_query(pad, query))
        gst_query_parse_context(query, &context);
    return unwrap(context);
}

static int gpu_of(GstObject *context)
{
    guint index;
    g_object_get(context, "cuda-device-id", &index, NULL);
    return (int)index;
}

bool gst_climg_pad_can_share_cuda(GstPad *pad, ClimgDevice *device)
{
    int gpu;
    g_autoptr(GError) error = NULL;
    if (!climg_device_cuda_index(device, &gpu, &error) || !load(&error)) {
        GST_DEBUG_OBJECT(pad, "no CUDA memory: %s", error->message);
        return false;
    }
    g_autoptr(GstObject) context = peer_context(pad);
    if (!context || gpu_of(context) == gpu)
        return true;
    GST_DEBUG_OBJECT(pad, "no CUDA memory: the peer is on GPU %d, not %d", gpu_of(context), gpu);
    return false;
}

static GstObject *given_context(GstElement *element, int gpu)
{
    g_autoptr(GstContext) given = gst_element_get_context(element, CONTEXT_TYPE);
    g_autoptr(GstObject) context = unwrap(given);
    return context && gpu_of(context) == gpu ? g_steal_pointer(&context) : NULL;
}

/* The consumer's comes first, since an encoder copies frames from any other through the host. */
static GstObject *find_context(GstPad *pad, int gpu)
{
    GstElement *element = GST_PAD_PARENT(pad);
    GstObject *context = peer_context(pad);
    if (context || (context = given_context(element, gpu)))
        return context;
    gst_element_post_message(element, gst_message_new_need_context(GST_OBJECT(element), CONTEXT_TYPE));
    if (!(context = given_context(element, gpu)) && (context = cuda.gst_cuda_context_new(gpu))) {
        GstContext *shared = cuda.gst_context_new_cuda_context(context);
        gst_element_set_context(element, shared);
        gst_element_post_message(element, gst_message_new_have_context(GST_OBJECT(element), shared));
    }
    return context;
}

GstBufferPool *gst_climg_cuda_pool_new(GstPad *pad, ClimgDevice *device, GstCaps *caps, GError **error)
{
    int gpu;
    if (!climg_device_cuda_index(device, &gpu, error) || !load(error))
        return NULL;
    g_autoptr(GstObject) context = find_context(pad, gpu);
    g_autoptr(GstBufferPool) pool = context ? cuda.gst_cuda_buffer_pool_new(context) : NULL;
    if (pool) {
        GstStructure *config = gst_buffer_pool_get_config(pool);
        gst_buffer_pool_config_set_params(config, caps, 0, 0, 0); /* it works out the size */
        gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);
        if (gst_buffer_pool_set_config(pool, config) && gst_buffer_pool_set_active(pool, TRUE))
            return g_steal_pointer(&pool);
    }
    g_set_error(error, CLIMG_ERROR, CLIMG_ERROR_DEVICE, "Could not allocate CUDA memory on GPU %d", gpu);
    return NULL;
}

static ClimgCudaStream stream_of(CudaMemory *memory)
{
    gpointer stream =
        climg_lazy_library_load(&streams_library, NULL) ? streams.gst_cuda_memory_get_stream(memory) : NULL;
    return stream ? streams.gst_cuda_stream_get_handle(stream) : STREAM_OF_THREAD;
}

static bool copy_mapped(const GstMapInfo *map, GstBuffer *buffer, const GstClimgVideo *video,
                        const ClimgFrame *frame, GError **error)
{
    CudaMemory *memory = (CudaMemory *)map->memory;
    void *planes[GST_VIDEO_MAX_PLANES] = {0};
    gssize strides[GST_VIDEO_MAX_PLANES] = {0};
    for (guint i = 0; i < GST_VIDEO_INFO_N_PLANES(&video->info); i++)
        planes[i] = map->data + gst_climg_buffer_find_plane(buffer, video, i, &strides[i]);
    if (!cuda.gst_cuda_context_push(memory->context))
        return gst_climg_fail(error, CLIMG_ERROR_DEVICE, "Could not use a frame's CUDA context");
    const bool copied =
        map->flags & GST_MAP_WRITE
            ? climg_frame_read_cuda(frame, planes, strides, stream_of(memory), error)
            : climg_frame_write_cuda(frame, (const void **)planes, strides, stream_of(memory), error);
    cuda.gst_cuda_context_pop(NULL);
    return copied;
}

bool gst_climg_cuda_copy(GstBuffer *buffer, const GstClimgVideo *video, ClimgAccess access,
                         const ClimgFrame *frame, GError **error)
{
    GstMapInfo map;
    if (!load(error))
        return false;
    if (!gst_buffer_map(buffer, &map,
                        (access == CLIMG_ACCESS_WRITE ? GST_MAP_WRITE : GST_MAP_READ) | MAP_CUDA))
        return gst_climg_fail(error, CLIMG_ERROR_DEVICE, "Could not map a frame for CUDA");
    const bool copied = copy_mapped(&map, buffer, video, frame, error);
    gst_buffer_unmap(buffer, &map);
    return copied;
}
