/* A stencil of any size, as strips of neighbouring pixels down its columns. The source is padded.
 *
 * A block's ROWS outputs read each row under a strip once between them. Where the strip is at least RAMP
 * long, its first RAMP rows count for 1, 2, ... RAMP outputs, the middle rows for all, and the last RAMP for
 * RAMP, ... 2, 1. */
#include "common/image.h"
#include "filter/stencil-args.h"

#define RAMP (ROWS - 1)

#if LARGE_STENCIL
#define STENCIL_SPACE global
#define STENCIL_ARGS IMAGE_ARG(stencil), const int strip_count
#else
#define STENCIL_SPACE constant
#define STENCIL_ARGS constant uchar *stencil_bytes, const int strip_count
#endif
