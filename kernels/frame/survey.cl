/* A group samples one tile of the picture, and writes its TileSurvey as a row of `surveys`. */
#include "common/frame.h"
#include "common/light.h"
#include "frame/scene-args.h"

#if GROUP_SIZE > 1
#define ADD_TO(total, value) atomic_add(&(total), value)
#define RAISE_TO(most, value) atomic_max(&(most), value)
#else
#define ADD_TO(total, value) ((total) += (value))
#define RAISE_TO(most, value) ((most) = GREATER(most, value))
#endif

#define SURVEY_WORDS (int)(sizeof(TileSurvey) / sizeof(int))
#define BLACK_STOPS 10 /* below SDR white; darker than that is mostly noise */
/* Less than this is what rounding and subsampling do to a colour at the gamut's edge. */
#define GAMUT_TOLERANCE 0.02f

INLINE pixels nearest_components(FRAME_PARAMETERS, vint x, vint y)
{
    const vint chroma_x = x >> (LAYOUT_SITING(layout, 0) != ON_EVERY_PIXEL);
    const vint chroma_y = limit_int(y >> (LAYOUT_SITING(layout, 1) != ON_EVERY_PIXEL), 0, plane1.height - 1);
    const pixels planes[4] = {gather_pixels(plane0, x, y), gather_pixels(plane1, chroma_x, chroma_y),
                              gather_pixels(plane2, chroma_x, chroma_y), gather_pixels(plane3, x, y)};
    pixels components;
    UNROLLED_FOR (i, 4)
        components.channel[i] =
            HAS_COMPONENT(layout, i) ? planes[PLANE_OF(layout, i)].channel[CHANNEL_OF(layout, i)] : (vfloat)0;
    return components;
}

KERNEL survey_light(FRAME_ARG(src), IMAGE_ARG(surveys), const ColorMatrix decoding, LIGHT_ARG)
{
    SHARED TileSurvey survey;
    SHARED int *words = (SHARED int *)&survey;
    for (int i = ITEM; i < SURVEY_WORDS; i += GROUP_SIZE)
        words[i] = 0;
    SYNC_GROUP();

    const light_map map = LIGHT_MAP;
    const int columns = SCENE_TILES_ACROSS * TILE_WIDTH, rows = SCENE_TILES_ACROSS * TILE_HEIGHT;
    int brightness = 0, beyond_gamut = 0;
    FOR_EACH_RUN (column, row, columns, rows) {
        /* Each sample has its own place in its cell, so that no stripe is missed or met every time. */
        const vint across = (column + lane_numbers()) * 16 + (row * 7 & 15);
        const vint down = row * 16 + ((column + lane_numbers()) * 7 & 15);
        const pixels components = nearest_components(FRAME(src), across * IMAGE(src0).width / (16 * columns),
                                                     down * IMAGE(src0).height / (16 * rows));
        const pixels signal = transform_colors(decoding, DECODE_TERMS, components);
        const pixels light = in_target_primaries(&map, source_light(&map, signal));

        /* What cannot be seen needs no room. */
        const vfloat top = signal.channel[3] > 0 ? at_least(greatest_channel(light), 0) : (vfloat)0;
        const vfloat stops = log2_of(at_least(top * (1 << BLACK_STOPS), 1), false);
        const vint steps = round_to_int(stops * (float)SCENE_STEPS_PER_STOP);
        const vint is_beyond = stops > 3 && least_channel(light) < -GAMUT_TOLERANCE * top ? (vint)1 : (vint)0;
        const vint bits = as_vint(at_most(top, PQ_PEAK / SDR_WHITE));
        FOR_EACH_LANE (i) {
            brightness += LANE(int, steps, i);
            beyond_gamut += LANE(int, is_beyond, i);
            const int bin = (LANE(int, bits, i) - as_int(1.0f)) >> SCENE_BIN_SHIFT;
            if (bin >= 0) {
                ADD_TO(survey.counts[bin], 1);
                RAISE_TO(survey.brightest[bin], LANE(int, bits, i));
            }
        }
    }
    ADD_TO(survey.brightness, brightness);
    ADD_TO(survey.beyond_gamut, beyond_gamut);
    SYNC_GROUP();

    const int tile = get_group_id(1) * SCENE_TILES_ACROSS + get_group_id(0);
    for (int i = ITEM; i < SURVEY_WORDS; i += GROUP_SIZE)
        *(global int *)pixel_address(IMAGE(surveys), i, tile) = words[i];
}
