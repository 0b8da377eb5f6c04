/* From one frame's R'G'B' to another's, across transfer functions and primaries. lib/frame/light.h has the
 * other side.
 *
 * A kernel declares LIGHT_ARG, begins with `const light_map map = LIGHT_MAP;`, and passes straight colours in
 * 0..1 through convert_light(). Where LIGHT_STEPS is 0, that costs nothing. */
#include "common/transfer.h"
#include <climg/color.h>

#define LIGHT_HAS(flag) ((LIGHT_STEPS & (flag)) != 0)
#define LIGHT_CHOICE(shift) (LIGHT_STEPS >> (shift)&3)
#define FINE_LIGHT LIGHT_HAS(LIGHT_IS_FINE)

#define LIGHT_ARG_TYPE const LightChange
#if LIGHT_HAS(LIGHT_IS_MEASURED)
#define LIGHT_ARG const LightChange light_change, IMAGE_ARG(light_extent)
#define LIGHT_MAP make_light_map(light_change, *(const global LightExtent *)IMAGE(light_extent).bytes)
#else
#define LIGHT_ARG const LightChange light_change
#define LIGHT_MAP make_light_map(light_change, light_change.extent)
#endif

/* "Stops" are the base-2 logarithm of light. */
typedef struct {
    LightChange change;
    LightExtent extent;
    float target_stops;
    float knee;                                    /* light up to here stays as it is */
    float source_pq, target_pq, knee_pq, roll_off; /* of BT.2390's curve */
    float hable_scale;
} light_map;

/* Fits of PQ over the range in which the tone curve bends: from 21 to 10,000 cd/m², and back up to 1,000. */
INLINE vfloat pq_of_stops(vfloat stops)
{
    return polynomial(limit(stops, -3.3f, 5.6224f),
                      (float8)(0.580689062f, 0.0724490289f, 0.00118636424f, -0.000148130676f,
                               -7.97661356e-07f, 3.28899744e-07f, -7.93021739e-09f, 0));
}

INLINE vfloat stops_of_pq(vfloat signal)
{
    return polynomial(signal - 0.5f, (float8)(-1.1379307f, 14.4547826f, -5.07255498f, 9.68015611f,
                                              -12.4798315f, 20.2021261f, -19.2344066f, 0));
}

/* John Hable's filmic curve with his exposure of 2, arranged so that nothing cancels near black. */
INLINE vfloat hable_curve(vfloat light)
{
    const vfloat x = 2 * light;
    return x * (0.042f * x + 0.005f) * reciprocal_of(x * (0.15f * x + 0.5f) + 0.06f);
}

INLINE float first_lane(vfloat values)
{
    return LANE(float, values, 0);
}

INLINE light_map make_light_map(const LightChange change, LightExtent extent)
{
    light_map map = {change, extent, first_lane(log2_of(change.target_peak, true))};
    const float peak = GREATER(extent.peak, change.target_peak);
    map.source_pq = first_lane(pq_of_stops(log2_of(peak, true)));
    map.target_pq = first_lane(pq_of_stops(map.target_stops));
    const float excess = GREATER(map.source_pq - map.target_pq, 1e-7f);
    map.knee_pq = map.target_pq - excess / 2;
    map.roll_off = 4 / 27.0f * first_lane(reciprocal_of(excess * excess));
    map.hable_scale = change.target_peak * first_lane(reciprocal_of(hable_curve(peak / change.target_peak)));
    const int curve = LIGHT_CHOICE(LIGHT_CURVE_SHIFT);
    map.knee = curve == CLIMG_TONE_BT2390 ? first_lane(exp2_of(stops_of_pq(map.knee_pq), true))
               : curve == CLIMG_TONE_CLIP ? change.target_peak
                                          : 0;
    return map;
}

INLINE pixels mix_channels(const float matrix[3][3], pixels color)
{
    pixels mixed = color;
    FOR_EACH_COLOR(c)
    mixed.channel[c] = weighted_sum(matrix[c], color);
    return mixed;
}

/* Desaturates at constant luminance and hue, so that the edge of the source's gamut meets the target's.
 *
 * Adding white would turn red pink and blue purple. ICtCp's lines of constant hue are nearly straight in the
 * logarithms of the cones' responses, so a colour moves along the chord towards their square roots, and white
 * is added only for what is then left to do. */
INLINE pixels narrow_gamut(const light_map *map, pixels source, pixels color)
{
    const float knee = map->extent.gamut_knee;
    const vfloat top = at_least(greatest_channel(color), NEARLY_BLACK);
    if (!any_negative(as_vint(least_channel(color) - knee * top)))
        return color;

    const vfloat per_top = reciprocal_of(top);
    pixels unit = scale_color(color, per_top);
    const vfloat low = least_channel(unit), source_top = greatest_channel(source);
    const vfloat room = at_least(least_channel(source), 0), depth = at_least(knee - low, 0) * source_top;
    const vfloat wanted = low < knee ? knee * room * reciprocal_of(room + depth + 0x1p-100f) : low;

    const pixels cones = mix_channels(map->change.to_cones, unit);
    pixels paler = cones;
    FOR_EACH_COLOR(c)
    paler.channel[c] = root_of(at_least(cones.channel[c], NEARLY_BLACK));
    /* Dimming a bright red turns it towards blue in ICtCp, which a smaller share of S makes up for. */
    paler.channel[2] += 0.15f * at_least(1 - per_top, 0) * (cones.channel[2] - paler.channel[2]);
    paler = mix_channels(map->change.from_cones, paler);
    paler = scale_color(paler, reciprocal_of(greatest_channel(paler)));

    /* Near blue the chord runs along the gamut's edge, where a least slope keeps the colour from jumping. */
    const vfloat least_slope = 0.06f + 2 * wanted;
    vfloat along = 0;
    FOR_EACH_COLOR(c)
    {
        paler.channel[c] -= unit.channel[c];
        along = at_least((wanted - unit.channel[c]) * reciprocal_of(at_least(paler.channel[c], least_slope)),
                         along);
    }
    FOR_EACH_COLOR(c)
    unit.channel[c] += at_most(along, 1) * paler.channel[c];
    const vfloat white = at_least(wanted - least_channel(unit), 0);
    FOR_EACH_COLOR(c)
    unit.channel[c] += white;

    const float *luminance = map->change.target_luminance;
    return scale_color(unit, at_least(weighted_sum(luminance, color), 0) *
                                 reciprocal_of(weighted_sum(luminance, unit) + NEARLY_BLACK));
}

/* The curve acts on the greatest channel and the others follow, so the hue stays and no channel clips. */
INLINE vfloat tone_gain(const light_map *map, vfloat top)
{
    const float target_peak = map->change.target_peak;
    if (LIGHT_CHOICE(LIGHT_CURVE_SHIFT) == CLIMG_TONE_CLIP)
        return at_most(target_peak * reciprocal_of(top), 1);
    if (LIGHT_CHOICE(LIGHT_CURVE_SHIFT) == CLIMG_TONE_HABLE)
        return at_most(map->hable_scale * hable_curve(top * (1 / target_peak)), target_peak) *
               reciprocal_of(top);

    /* With black at 0, BT.2390's Hermite spline is this cubic. */
    const vfloat stops = log2_of(top, FINE_LIGHT), signal = pq_of_stops(stops);
    const vfloat below_peak = at_least(map->source_pq - signal, 0);
    const vfloat rolled = stops_of_pq(map->target_pq - map->roll_off * below_peak * below_peak * below_peak);
    return exp2_of(at_most(signal > map->knee_pq ? rolled : stops, map->target_stops) - stops, FINE_LIGHT);
}

INLINE void fit_below_peak(const light_map *map, pixels *runs, const int count)
{
    vfloat tops[2];
    vint over_knee = 0; /* in the sign */
    UNROLLED_UP_TO (i, count, 2) {
        FOR_EACH_COLOR(c)
        runs[i].channel[c] = at_least(runs[i].channel[c], 0);
        tops[i] = greatest_channel(runs[i]);
        over_knee |= as_vint(map->knee - tops[i]);
    }
    if (any_negative(over_knee)) {
        UNROLLED_UP_TO (i, count, 2)
            runs[i] = scale_color(runs[i], tone_gain(map, at_least(tops[i], NEARLY_BLACK)));
    }
}

INLINE pixels source_light(const light_map *map, pixels signal)
{
    return light_of_signal(LIGHT_CHOICE(LIGHT_FROM_SHIFT), map->change.source_luminance, signal, FINE_LIGHT);
}

INLINE pixels in_target_primaries(const light_map *map, pixels light)
{
    return LIGHT_HAS(LIGHT_MIXES_PRIMARIES) ? mix_channels(map->change.to_target, light) : light;
}

/* One or two runs, stage by stage: a CPU overlaps the stages' long chains only if they stand side by side. */
INLINE void convert_light_of_runs(const light_map *map, pixels *runs, const int count)
{
    if (!LIGHT_HAS(LIGHT_CONVERTS))
        return;
    pixels source[2];
    UNROLLED_UP_TO (i, count, 2) {
        source[i] = source_light(map, runs[i]);
        runs[i] = in_target_primaries(map, source[i]);
    }
    if (LIGHT_HAS(LIGHT_NARROWS_GAMUT)) {
        UNROLLED_UP_TO (i, count, 2)
            runs[i] = narrow_gamut(map, source[i], runs[i]);
    }
    if (LIGHT_HAS(LIGHT_IS_BOUNDED))
        fit_below_peak(map, runs, count);
    UNROLLED_UP_TO (i, count, 2)
        runs[i] =
            signal_of_light(LIGHT_CHOICE(LIGHT_TO_SHIFT), map->change.target_luminance, runs[i], FINE_LIGHT);
}

/* Alpha passes through. */
INLINE pixels convert_light(const light_map *map, pixels signal)
{
    convert_light_of_runs(map, &signal, 1);
    return signal;
}
