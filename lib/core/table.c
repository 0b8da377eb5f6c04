/* Small constant arguments, such as weights. The latest are kept on the device and found by content, so a
 * steady stream sends none and a changing one allocates none. */
#include "core/launch.h"
#include "core/opencl.h"
#include <string.h>

enum {
    TABLES = 64
};

typedef struct {
    cl_mem memory;
    cl_event sent;
    gsize size;
    guint8 bytes[CLIMG_MAX_TABLE_BYTES];
} Table;

void climg_table_free(gpointer data)
{
    Table *table = data;
    g_clear_pointer(&table->sent, clReleaseEvent);
    clReleaseMemObject(table->memory);
    g_free(table);
}

/* Each table keeps the one block alive. */
static cl_int make_tables(ClimgDevice *device)
{
    cl_int status;
    cl_mem block =
        clCreateBuffer(device->context, CL_MEM_READ_ONLY, TABLES * CLIMG_MAX_TABLE_BYTES, NULL, &status);
    for (size_t i = 0; i < TABLES && status == CL_SUCCESS; i++) {
        const cl_buffer_region region = {i * CLIMG_MAX_TABLE_BYTES, CLIMG_MAX_TABLE_BYTES};
        cl_mem memory = clCreateSubBuffer(block, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
        if (status == CL_SUCCESS) {
            Table *table = g_new0(Table, 1);
            table->memory = memory;
            g_queue_push_tail(&device->tables, table);
        }
    }
    g_clear_pointer(&block, clReleaseMemObject);
    if (status != CL_SUCCESS)
        g_queue_clear_full(&device->tables, climg_table_free);
    CLIMG_LOCKED(device);
    device->counters[CLIMG_COUNTER_ALLOCATIONS] += status == CL_SUCCESS;
    return status;
}

/* The kernels' own queue orders this after every launch that read the old contents. */
static cl_int refill(ClimgDevice *device, Table *table, const void *bytes, gsize size)
{
    cl_command_queue queue = device->queues[CLIMG_QUEUE_COMPUTE];
    table->size = 0;
    /* This blocks only if the device is behind by all the tables in the cache. */
    cl_int status = table->sent ? clWaitForEvents(1, &table->sent) : CL_SUCCESS;
    g_clear_pointer(&table->sent, clReleaseEvent);
    if (status != CL_SUCCESS)
        return status;

    memcpy(table->bytes, bytes, size);
    status =
        clEnqueueWriteBuffer(queue, table->memory, CL_FALSE, 0, size, table->bytes, 0, NULL, &table->sent);
    if (status == CL_SUCCESS)
        table->size = size;
    return status;
}

cl_int climg_find_table(ClimgDevice *device, const void *bytes, gsize size, cl_mem *memory)
{
    g_assert(size <= CLIMG_MAX_TABLE_BYTES);
    cl_int status = device->tables.head ? CL_SUCCESS : make_tables(device);
    if (status != CL_SUCCESS)
        return status;

    for (GList *link = device->tables.head;; link = link->next) {
        Table *table = link->data;
        const bool found = table->size == size && memcmp(table->bytes, bytes, size) == 0;
        if (found || !link->next) {
            g_queue_unlink(&device->tables, link);
            g_queue_push_head_link(&device->tables, link);
            *memory = table->memory;
            return found ? CL_SUCCESS : refill(device, table, bytes, size);
        }
    }
}
