#include "core/shapes.h"
#include "filter/separable-args.h"
#include "filter/sharpen-args.h"
#include "ops/planes.h"
#include <climg/sharpen.h>

extern const ClimgSource climg_sharpen_cl, climg_sharpen_strips_cl;

typedef struct {
    UnsharpMask mask;
    gint32 radius;
    float weights[3 * CLIMG_MAX_SHARPEN_SIGMA + 1]; /* from the centre outwards */
} Sharpening;

static double bell(int distance, double sigma)
{
    return distance ? exp(-0.5 * pow(distance / sigma, 2)) : 1;
}

static Sharpening sharpening_for(const ClimgSharpenParams *p)
{
    Sharpening by = {{(float)p->amount, (float)p->threshold}, (int)round(6 * p->sigma + 1) / 2};
    double sum = 0;
    for (int i = -by.radius; i <= by.radius; i++)
        sum += bell(i, p->sigma);
    for (int i = 0; i <= by.radius; i++)
        by.weights[i] = (float)(bell(i, p->sigma) / sum);
    return by;
}

/* With more channels, the unrolled strip takes twice as long as tiles do. */
static bool suits_strips(const ClimgImage *src, const Sharpening *by)
{
    return climg_wants_gpu_shape(src) && src->depth == CLIMG_DEPTH_8U && src->channels == 1 &&
           by->radius <= USUAL_RADIUS && src->width % climg_sharpen_strips.gpu.lanes == 0 &&
           src->height > USUAL_RADIUS;
}

static bool sharpen_in_strips(const ClimgPlane *plane, const Sharpening *by, GError **error)
{
    SmallGaussian gaussian;
    for (int i = 0; i <= USUAL_RADIUS; i++)
        gaussian.weights[i] = by->weights[i];
    return climg_launch(
        &(ClimgLaunch){&climg_sharpen_strips_cl, "sharpen_strips", climg_sharpen_strips.gpu,
                       plane->dst->width, plane->dst->height, NULL,
                       CLIMG_ARGS(CLIMG_READS("src", plane->src), CLIMG_WRITES("dst", plane->dst),
                                  CLIMG_VALUE(gaussian), CLIMG_VALUE(by->mask))},
        error);
}

static bool sharpen_in_tiles(const ClimgPlane *plane, const Sharpening *by, GError **error)
{
    const gint32 radius = MAX(by->radius, USUAL_RADIUS);
    const guint32 kept = climg_spare_channels(plane);
    SeparableWeights weights = {0};
    for (int i = -radius; i <= radius; i++)
        weights.across[climg_round_up(radius, LEAD_STEP) + i] = weights.down[radius + i] =
            by->weights[ABS(i)];
    const ClimgImage *dst = plane->dst;
    return climg_launch(
        &(ClimgLaunch){&climg_sharpen_cl, "sharpen", climg_shape(&climg_separable, dst),
                       dst->width * dst->channels, dst->height,
                       CLIMG_DEFINES({"RADIUS", radius == USUAL_RADIUS ? radius : 0}, {"STEP", 1},
                                     {"SATURATE", true}, {"KEEPS_CHANNELS", kept != 0}),
                       CLIMG_ARGS(CLIMG_READS("src", plane->src), CLIMG_WRITES("dst", dst),
                                  CLIMG_TABLE(weights), CLIMG_VALUE(radius), CLIMG_VALUE(by->mask),
                                  CLIMG_VALUE(kept))},
        error);
}

static bool sharpen_plane(const ClimgPlane *plane, gconstpointer by, GError **error)
{
    return (suits_strips(plane->src, by) ? sharpen_in_strips : sharpen_in_tiles)(plane, by, error);
}

bool climg_sharpen_frame(const ClimgFrame *src, const ClimgFrame *dst, const ClimgSharpenParams *params,
                         GError **error)
{
    ClimgSharpenParams p = CLIMG_SHARPEN_PARAMS_INIT;
    if (!climg_take_params(&p, params, error) || !climg_check_frames(src, dst, error) ||
        !climg_check_range(p.sigma, 0, CLIMG_MAX_SHARPEN_SIGMA, "sigma", error) ||
        !climg_check_range(p.amount, 0, CLIMG_MAX_SHARPEN_AMOUNT, "amount", error) ||
        !climg_check_range(p.threshold, 0, G_MAXFLOAT, "threshold", error))
        return false;
    const Sharpening by = sharpening_for(&p);
    /* Planar RGB has no chroma to keep, and so need not be interleaved. */
    const bool is_rgb = climg_layout_info(src)->model == CLIMG_MODEL_RGB;
    return climg_for_each_plane(
        src, dst, &(ClimgPlaneWork){sharpen_plane, &by, is_rgb ? CLIMG_ALL_PLANES : CLIMG_CHROMA_KEPT},
        error);
}
