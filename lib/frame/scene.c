#include "frame/scene.h"
#include "core/shapes.h"
#include "frame/kernel.h"
#include "frame/scene-args.h"

extern const ClimgSource climg_survey_cl, climg_scene_cl;

struct ClimgScene {
    ClimgImage history;
};

static bool alloc_history(ClimgImage *history, ClimgDevice *device, GError **error)
{
    return climg_image_alloc(history, device, sizeof(SceneHistory) / sizeof(int), 1, CLIMG_DEPTH_32S, 1,
                             error);
}

ClimgScene *climg_scene_new(ClimgDevice *device, GError **error)
{
    g_autoptr(ClimgScene) scene = g_new0(ClimgScene, 1);
    return alloc_history(&scene->history, device, error) &&
                   climg_image_write(&scene->history, &(SceneHistory){0}, sizeof(SceneHistory), error)
               ? g_steal_pointer(&scene)
               : NULL;
}

void climg_scene_free(ClimgScene *scene)
{
    if (scene)
        climg_image_clear(&scene->history);
    g_free(scene);
}

static bool survey(const ClimgFrame *src, const ClimgImage *surveys, const ClimgLight *light, GError **error)
{
    const ClimgFrameArg source = climg_frame_arg(src);
    const ColorMatrix decoding = climg_decoding_matrix(src);
    /* One build serves every target and curve. */
    const int steps = light->steps & (LIGHT_MIXES_PRIMARIES | 3 << LIGHT_FROM_SHIFT);
    const ClimgLight decoder = {steps, light->change};
    ClimgLaunchLists lists = {{{"DECODE_TERMS", climg_color_terms(&decoding)}}};
    climg_add_frame(&lists, CLIMG_FRAME_NAMES("src"), &source, CLIMG_ACCESS_READ);
    climg_add_args(&lists, CLIMG_ARGS(CLIMG_WRITES("surveys", surveys), CLIMG_VALUE(decoding)));
    climg_add_light(&lists, &decoder);

    ClimgShape shape = climg_shape(&climg_scene_survey, surveys);
    shape.tile_width = SCENE_TILE_WIDTH;
    shape.tile_height = SCENE_TILE_HEIGHT;
    return climg_launch(&(ClimgLaunch){&climg_survey_cl, "survey_light", shape,
                                       SCENE_TILES_ACROSS * SCENE_TILE_WIDTH,
                                       SCENE_TILES_ACROSS * SCENE_TILE_HEIGHT, lists.defines, lists.args},
                        error);
}

/* How many of the brightest samples are ignored: a thousandth, or 16 pixels of a small picture. */
static int stray_samples(const ClimgImage *picture)
{
    const double share = 16 / ((double)picture->width * picture->height);
    return (int)(SCENE_SAMPLES * CLAMP(share, 0.001, 0.02));
}

bool climg_measure_light(ClimgLight *light, const ClimgFrame *src, const ClimgToneMapping *tone,
                         GError **error)
{
    const ClimgScene *scene = tone->scene;
    light->steps |= LIGHT_IS_MEASURED;
    if (scene) {
        light->measured = scene->history;
        climg_buffer_ref(light->measured.buffer);
        if (tone->same_frame)
            return true;
    } else if (!alloc_history(&light->measured, climg_image_device(src->planes), error)) {
        return false;
    }
    g_auto(ClimgImage) surveys = {0};
    if (!climg_scratch_image(&surveys, src->planes, sizeof(TileSurvey) / sizeof(int), SCENE_TILES,
                             CLIMG_DEPTH_32S, 1, error) ||
        !survey(src, &surveys, light, error))
        return false;

    const int strays = stray_samples(src->planes), has_history = scene != NULL;
    return climg_launch(
        &(ClimgLaunch){&climg_scene_cl, "follow_scene", climg_shape(&climg_one_group, &surveys), 1, 1, NULL,
                       CLIMG_ARGS(CLIMG_READS("surveys", &surveys), CLIMG_WRITES("scene", &light->measured),
                                  CLIMG_VALUE(strays), CLIMG_VALUE(has_history))},
        error);
}
