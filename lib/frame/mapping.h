#pragma once

#include "frame/layout.h"
#include "frame/lens-points.h"
#include <climg/mapping.h>

typedef enum {
    CLIMG_MAPPING_MATRIX,
    CLIMG_MAPPING_LENS,
    CLIMG_MAPPING_MAP,
} ClimgMappingKind;

/* A rectangle of positions. It is empty if a `first` is beyond its `last`. */
typedef struct {
    double first[2], last[2];
} ClimgBounds;

/* What is worked out on first use. */
typedef struct {
    GMutex lock;
    ClimgBounds *cells;        /* of the positions that each square of the output reads */
    ClimgImage chroma_maps[8]; /* by grid */
} ClimgMappingCache;

struct ClimgMapping {
    ClimgMappingKind kind;
    int width, height;

    ClimgMatrix to_input; /* signed so that w is positive on the side of the horizon that shows */
    bool ignores_horizon;

    ClimgLensView view;
    ClimgLensPoints lens;

    float *positions;
    ClimgImage map;

    ClimgMappingCache *cache;
};

bool climg_check_mapping_size(int width, int height, GError **error);

/* Fill in a mapping that has no cache, and needs no clearing. `rows` is 2 or 3, and the view has been
 * checked. */
bool climg_matrix_mapping(ClimgMapping *mapping, int width, int height, const double *numbers, int rows,
                          ClimgMatrixDirection direction, ClimgHorizon horizon, GError **error);
void climg_lens_mapping(ClimgMapping *mapping, int width, int height, const ClimgLensView *view);

/* A copy of such a mapping, as the public constructors return. */
ClimgMapping *climg_mapping_keep(const ClimgMapping *mapping);

/* From the input's x and y for each output pixel, in pairs by row. They are copied. */
ClimgMapping *climg_mapping_from_positions(int width, int height, const float *positions, ClimgDevice *device,
                                           GError **error);

bool climg_mapping_to_input(const ClimgMapping *mapping, double point[2]);

/* Whether CLIMG_INTERPOLATION_AUTO has anything to filter. */
bool climg_mapping_shrinks(const ClimgMapping *mapping);

/* From positions in the picture to positions in a plane. */
ClimgMatrix climg_matrix_to_grid(ClimgGrid grid);

/* The matrix that moves a plane's samples as `matrix` moves the picture. */
ClimgMatrix climg_matrix_on_grid(ClimgMatrix matrix, ClimgGrid grid);
