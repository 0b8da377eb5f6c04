/* The readers under libFuzzer: fuzz-readers --reader=NAME [libFuzzer's options] [corpus folders] */
#include "io/calibration/file.h"
#include "io/lut-file.h"
#include "io/map-arrays.h"
#include "io/numbers.h"
#include "math/camera.h"
#include <climg/image.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const guint8 *bytes, gsize size);

/* All that the readers need of libclimg, so that this runs where there is no OpenCL. */
G_DEFINE_QUARK(climg_error_quark, climg_error)

typedef bool (*Reader)(const guint8 *bytes, gsize size, GError **error);

static bool read_numbers(const guint8 *bytes, gsize size, GError **error)
{
    g_autofree char *text = g_strndup((const char *)bytes, size);
    g_autoptr(GArray) numbers = climg_parse_numbers(text, "list", error);
    for (guint i = 0; numbers && i < numbers->len; i++)
        g_assert_true(isfinite(g_array_index(numbers, double, i)));
    return numbers;
}

static bool read_map(const guint8 *bytes, gsize size, GError **error)
{
    g_autoptr(GArray) arrays = climg_map_arrays_new();
    if (!climg_map_arrays_parse(arrays, (const char *)bytes, size, error))
        return false;
    g_assert_cmpuint(arrays->len, >, 0);
    for (guint i = 0; i < arrays->len; i++) {
        const ClimgRaster *raster = &g_array_index(arrays, ClimgNamedRaster, i).raster;
        g_assert_true(MIN(raster->width, raster->height) >= 1 &&
                      MAX(raster->width, raster->height) <= CLIMG_MAX_SIDE);
        g_assert_true(raster->channels >= 1 && raster->channels <= 4 && raster->values);
    }
    return true;
}

static bool read_calibration(const guint8 *bytes, gsize size, GError **error)
{
    const ClimgCalibrationParams choices[] = {{.model = CLIMG_LENS_AUTO},
                                              {.camera = "right", .model = CLIMG_LENS_AUTO},
                                              {.model = CLIMG_LENS_FISHEYE}};
    g_autoptr(GArray) modes = g_array_new(FALSE, FALSE, sizeof(ClimgCameraMode));
    if (!climg_parse_camera_modes(modes, (const char *)bytes, size, &choices[size % G_N_ELEMENTS(choices)],
                                  error))
        return false;
    g_assert_cmpuint(modes->len, >, 0);
    const ClimgCameraMode *mode = &g_array_index(modes, ClimgCameraMode, 0);
    const ClimgCamera *camera = &mode->camera;
    for (int i = 0; i < 9; i++)
        g_assert_true(isfinite(camera->matrix.m[i / 3][i % 3]) && isfinite(camera->rotation.m[i / 3][i % 3]));
    g_assert_true(camera->model == CLIMG_LENS_EQUIRECTANGULAR || camera->matrix.m[0][0] > 0);
    g_assert_true((mode->size[0] > 0) == (mode->size[1] > 0));
    g_assert_cmpint(mode->window_origin[0] + mode->window_size[0], <=, mode->size[0]);
    return true;
}

static void check_table(const ClimgColorTable *table, int entries)
{
    for (int i = 0; i < 3 * entries; i++)
        g_assert_true(isfinite(table->entries[i]) && table->domain_min[i % 3] < table->domain_max[i % 3]);
}

static bool read_lut(const guint8 *bytes, gsize size, GError **error)
{
    g_auto(ClimgLutFile) file = {0};
    if (!climg_lut_file_parse(&file, (const char *)bytes, size, error))
        return false;
    check_table(&file.curves, file.curves.points);
    check_table(&file.cube, file.cube.points * file.cube.points * file.cube.points);
    return true;
}

/* Each tells several formats apart, and the seeds lead it to one of them. */
static const struct {
    const char *option;
    Reader read;
} readers[] = {
    {"--reader=calibration", read_calibration},
    {"--reader=lut", read_lut},
    {"--reader=map", read_map},
    {"--reader=numbers", read_numbers},
};

static Reader chosen;

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    for (gsize i = 0; i < G_N_ELEMENTS(readers); i++)
        if (g_strv_contains((const char *const *)*argv, readers[i].option))
            chosen = readers[i].read;
    if (!chosen) {
        g_printerr("Give --reader= one of calibration, lut, map and numbers\n");
        exit(2);
    }
    g_log_set_always_fatal(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
    return 0;
}

int LLVMFuzzerTestOneInput(const guint8 *bytes, gsize size)
{
    g_autoptr(GError) error = NULL;
    const bool accepted = chosen(bytes, size, &error);
    g_assert_true(accepted == !error);
    g_assert_true(accepted || (error->domain == CLIMG_ERROR && g_utf8_validate(error->message, -1, NULL)));
    return 0;
}
