/* libclimg: image operations on OpenCL devices.
 *
 * Rules for every call:
 *  - A call that can fail returns false or NULL and sets its GError, in the CLIMG_ERROR domain.
 *  - NULL where a call needs a pointer is such a failure, or a critical message if the call has no GError.
 *    Freeing, releasing or clearing NULL does nothing.
 *  - Calls are safe from several threads. Operations take effect in the order in which they were called.
 *  - An operation returns once its work is queued. Mapping the result waits for it.
 *  - Arguments come in one order: the pictures and masks that are read, the outputs, what steers the
 * operation (numbers, kernels, maps and tables), the parameter struct, and the GError.
 *  - A ClimgImage is one plane, and values for it are in its own units. A ClimgFrame is a picture whose
 *    samples mean colours, and a colour for it is 0xAARRGGBB.
 *  - The caller allocates outputs. An output must not share bytes with an input, except that a
 *    pointwise operation (arithmetic, thresholds, look-ups, compositing) may write over the very same view.
 *  - A call whose name ends in _frame takes two frames of one layout and depth, and runs the image operation
 *    on their planes as its element does. It fills in the parameters that differ from plane to plane:
 *    border_value from `border_color`, the subsampling, and the channels that are kept or hold colour.
 *  - Parameter structs start from their CLIMG_*_PARAMS_INIT, whose `size` lets later releases add fields.
 *    NULL stands for those defaults.
 *  - "Any depth" leaves out 32S, 64S and 64F, unless the call names them.
 *  - Pixel centres lie on integers and y points down. Results are rounded to nearest, then saturated. */
#pragma once

#include <climg/arithmetic.h>
#include <climg/balance.h>
#include <climg/blur.h>
#include <climg/border.h>
#include <climg/buffer.h>
#include <climg/calibration.h>
#include <climg/canny.h>
#include <climg/color.h>
#include <climg/colorize.h>
#include <climg/compose.h>
#include <climg/composite.h>
#include <climg/copy.h>
#include <climg/corners.h>
#include <climg/cuda.h>
#include <climg/debayer.h>
#include <climg/deinterlace.h>
#include <climg/denoise.h>
#include <climg/derivative.h>
#include <climg/device.h>
#include <climg/disparity.h>
#include <climg/error.h>
#include <climg/filter.h>
#include <climg/flip.h>
#include <climg/frame.h>
#include <climg/gemm.h>
#include <climg/histogram.h>
#include <climg/image.h>
#include <climg/integral.h>
#include <climg/lens.h>
#include <climg/lut.h>
#include <climg/mapping.h>
#include <climg/mean-shift.h>
#include <climg/morphology.h>
#include <climg/plan.h>
#include <climg/program.h>
#include <climg/pyramid.h>
#include <climg/redact.h>
#include <climg/resize.h>
#include <climg/sharpen.h>
#include <climg/spectrum.h>
#include <climg/stabilize.h>
#include <climg/statistics.h>
#include <climg/tensor.h>
#include <climg/threshold.h>
#include <climg/timer.h>
#include <climg/track.h>
#include <climg/version.h>
#include <climg/warp-map.h>
#include <climg/warp.h>
