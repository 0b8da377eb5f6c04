#include "core/opencl.h"

/* G_DEFINE_QUARK's cache is a data race. */
GQuark climg_error_quark(void)
{
    return g_quark_from_static_string("climg_error");
}

static const char *explain(cl_int status)
{
    switch (status) {
    case CL_DEVICE_NOT_AVAILABLE:
        return "the device is not available";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
        return "the device is out of memory";
    case CL_OUT_OF_RESOURCES:
        return "the device is out of resources";
    case CL_OUT_OF_HOST_MEMORY:
        return "the host is out of memory";
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
        return "earlier work on the device failed";
    default:
        return "the driver refused";
    }
}

bool climg_cl_ok(cl_int status, const char *action, GError **error)
{
    return status == CL_SUCCESS || climg_fail(error, CLIMG_ERROR_DEVICE, "Could not %s: %s (OpenCL error %d)",
                                              action, explain(status), status);
}

bool climg_outcome_ok(const ClimgOutcome *outcome, GError **error)
{
    const cl_int status = g_atomic_int_get(&outcome->status);
    return status == CL_SUCCESS || climg_cl_ok(status, outcome->action, error);
}
