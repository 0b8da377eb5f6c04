/* libclimg's frames, plans and mappings, through its public headers. */
#include <climg/climg.h>
#include <math.h>
#include <string.h>

enum {
    WIDTH = 48,
    HEIGHT = 32,
};

static ClimgDevice *device;

static ClimgFrame flat_nv12(guint32 argb)
{
    ClimgFrame frame;
    g_assert_true(climg_frame_alloc(&frame, device, CLIMG_LAYOUT_NV12, WIDTH, HEIGHT, CLIMG_DEPTH_8U, NULL));
    for (int plane = 0; plane < 2; plane++) {
        double values[4];
        g_assert_true(climg_frame_color(&frame, plane, argb, values, NULL) &&
                      climg_set(&frame.planes[plane], values, NULL));
    }
    return frame;
}

static int first_sample(const ClimgImage *image)
{
    guint8 pixels[HEIGHT][WIDTH];
    g_assert_true(climg_image_read(image, pixels, WIDTH, NULL));
    return pixels[0][0];
}

static bool blur(const ClimgFrame *src, const ClimgFrame *dst, gpointer calls, GError **error)
{
    ++*(int *)calls;
    return climg_blur_frame(src, dst, 0, NULL, error);
}

static void test_a_plan_replays_one_launch_on_other_frames(void)
{
    g_auto(ClimgFrame) white = flat_nv12(0xFFFFFFFF), red = flat_nv12(0xFFFF0000), result = flat_nv12(0);
    int calls = 0;
    const guint64 launches = climg_device_counter(device, CLIMG_COUNTER_LAUNCHES);
    g_autoptr(ClimgPlan) plan = climg_plan_new(device, &white, &result, blur, &calls, NULL);
    g_assert_true(climg_plan_build(plan, NULL) && climg_plan_is_built(plan));
    g_assert_cmpint(first_sample(&result.planes[0]), ==, 16);

    g_assert_true(climg_plan_run(plan, &white, &result, NULL));
    g_assert_cmpint(first_sample(&result.planes[0]), ==, 235);
    g_assert_true(climg_plan_run(plan, &red, &result, NULL));
    g_assert_cmpint(first_sample(&result.planes[0]), ==, 81);
    g_assert_cmpint(first_sample(&result.planes[1]), ==, 90);
    g_assert_cmpint(calls, ==, 1);
    g_assert_cmpuint(climg_device_counter(device, CLIMG_COUNTER_LAUNCHES) - launches, ==, 2);
}

static void test_a_plan_checks_frames_unlike_its_own(void)
{
    g_auto(ClimgFrame) white = flat_nv12(0xFFFFFFFF), result = flat_nv12(0);
    int calls = 0;
    g_autoptr(ClimgPlan) plan = climg_plan_new(device, &white, &result, blur, &calls, NULL);
    ClimgFrame part;
    g_assert_true(climg_frame_crop(&white, &part, 2, 2, 8, 8, NULL));
    g_assert_false(climg_plan_run(plan, &part, &result, NULL));
    g_assert_false(climg_plan_run(plan, &white, &white, NULL));
    g_assert_true(climg_plan_run(plan, &white, &result, NULL));
    g_assert_cmpint(first_sample(&result.planes[0]), ==, 235);
}

static void test_a_crop_is_checked(void)
{
    g_auto(ClimgFrame) frame = flat_nv12(0);
    ClimgFrame part;
    g_assert_true(climg_frame_crop(&frame, &part, 4, 2, 7, 5, NULL));
    g_assert_cmpint(part.planes[1].width, ==, 4);
    g_assert_cmpint(part.planes[1].height, ==, 3);
    g_assert_cmpuint(part.planes[1].offset, ==, frame.planes[1].offset + frame.planes[1].stride + 4);
    g_assert_false(climg_frame_crop(&frame, &part, 1, 0, 4, 4, NULL));
    g_assert_false(climg_frame_crop(&frame, &part, 2, 0, WIDTH, 4, NULL));
    g_assert_false(climg_frame_crop(&frame, &part, -2, 0, 4, 4, NULL));
    g_assert_false(climg_frame_crop(&frame, &part, 2, 2, G_MAXINT, 4, NULL));
}

static bool is_covered(const ClimgRegion *boxes, int count, int x, int y)
{
    for (const ClimgRegion *box = boxes; box < boxes + count; box++)
        if (x >= box->x && x < box->x + box->width && y >= box->y && y < box->y + box->height)
            return true;
    return false;
}

static ClimgMapping *random_mapping(GRand *random)
{
    const double angle = g_rand_double_range(random, 0, 2 * G_PI),
                 scale = g_rand_double_range(random, 0.4, 2.5);
    const double c = scale * cos(angle), s = scale * sin(angle),
                 tilt = g_rand_double_range(random, -0.005, 0.005);
    const double matrix[9] = {c,    -s, g_rand_double_range(random, 0, WIDTH),
                              s,    c,  g_rand_double_range(random, 0, HEIGHT),
                              tilt, 0,  1};
    return climg_mapping_new_matrix(WIDTH, HEIGHT, matrix, CLIMG_MAPS_OUTPUT_TO_INPUT,
                                    CLIMG_HORIZON_CLIP_NEGATIVE, NULL);
}

/* The region is white on black, so every pixel that is mostly white shows it. */
static void test_moved_regions_cover_what_is_shown(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_auto(ClimgFrame) src = {0}, dst = {0};
    g_assert_true(climg_frame_alloc(&src, device, CLIMG_LAYOUT_GRAY, WIDTH, HEIGHT, CLIMG_DEPTH_8U, NULL) &&
                  climg_frame_alloc(&dst, device, CLIMG_LAYOUT_GRAY, WIDTH, HEIGHT, CLIMG_DEPTH_8U, NULL));
    int shown = 0;
    for (int round = 0; round < 100; round++) {
        const ClimgRegion region = {g_rand_int_range(random, 0, WIDTH - 9),
                                    g_rand_int_range(random, 0, HEIGHT - 7), 10, 8};
        guint8 pixels[HEIGHT][WIDTH] = {0};
        for (int y = region.y; y < region.y + region.height; y++)
            memset(&pixels[y][region.x], 255, region.width);
        ClimgWarpParams params = CLIMG_WARP_PARAMS_INIT;
        params.border = g_rand_int_range(random, 0, CLIMG_BORDER_WRAP + 1);
        g_autoptr(ClimgMapping) mapping = random_mapping(random);
        g_assert_true(climg_image_write(src.planes, pixels, WIDTH, NULL) &&
                      climg_warp_frame(&src, &dst, mapping, 0, &params, NULL) &&
                      climg_image_read(dst.planes, pixels, WIDTH, NULL));

        ClimgRegion moved[CLIMG_MAX_REGION_COPIES];
        const int count = climg_mapping_move_region(mapping, WIDTH, HEIGHT, params.border, &region, moved);
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            if (pixels[i / WIDTH][i % WIDTH] <= 128)
                continue;
            shown++;
            if (!is_covered(moved, count, i % WIDTH, i / WIDTH))
                g_error("Round %d leaves (%d, %d) uncovered", round, i % WIDTH, i / WIDTH);
        }
    }
    g_assert_cmpint(shown, >, 1000);
}

static void test_four_points_land_on_four_points(void)
{
    const double from[8] = {1, 2, 30, 4, 28, 25, 0, 20}, to[8] = {0, 0, 9, 0, 9, 7, 0, 7};
    double matrix[9];
    g_assert_true(climg_four_point_matrix(from, to, matrix, NULL));
    g_autoptr(ClimgMapping) mapping =
        climg_mapping_new_matrix(10, 8, matrix, CLIMG_MAPS_INPUT_TO_OUTPUT, CLIMG_HORIZON_IGNORE, NULL);
    for (int i = 0; i < 8; i += 2) {
        double point[2] = {from[i], from[i + 1]};
        g_assert_true(climg_mapping_move_point(mapping, CLIMG_MAPS_INPUT_TO_OUTPUT, point));
        g_assert_cmpfloat_with_epsilon(point[0], to[i], 1e-9);
        g_assert_cmpfloat_with_epsilon(point[1], to[i + 1], 1e-9);
    }
}

static gpointer write_and_read_back(gpointer view)
{
    const ClimgImage *row = view;
    for (int round = 0; round < 100; round++) {
        guint8 wanted[WIDTH], got[WIDTH];
        memset(wanted, round, WIDTH);
        g_assert_true(round % 2 ? climg_image_write(row, wanted, WIDTH, NULL)
                                : climg_set(row, (double[4]){round}, NULL));
        g_assert_true(climg_image_read(row, got, WIDTH, NULL));
        g_assert_cmpmem(got, WIDTH, wanted, WIDTH);
    }
    return NULL;
}

static void test_threads_use_views_of_one_buffer(void)
{
    g_auto(ClimgFrame) frame = flat_nv12(0);
    ClimgImage rows[4];
    GThread *threads[4];
    for (int i = 0; i < 4; i++) {
        g_assert_true(climg_image_crop(frame.planes, &rows[i], 0, i, WIDTH, 1, NULL));
        threads[i] = g_thread_new("view", write_and_read_back, &rows[i]);
    }
    for (int i = 0; i < 4; i++)
        g_thread_join(threads[i]);
}

static void test_fences_are_reached_after_a_finish(void)
{
    g_auto(ClimgFrame) frame = flat_nv12(0);
    g_autoptr(ClimgFence) fence = climg_buffer_fence(frame.planes->buffer, CLIMG_SIDE_DEVICE);
    g_assert_true(climg_device_finish(device, NULL));
    g_assert_true(climg_fence_is_reached(fence));
}

static void test_extremes_are_found_where_they_first_occur(void)
{
    float pixels[HEIGHT][WIDTH] = {{NAN}};
    pixels[7][40] = pixels[9][3] = -2.5F;
    pixels[31][47] = 8;
    g_auto(ClimgImage) image = {0};
    ClimgExtreme min, max;
    g_assert_true(climg_image_alloc(&image, device, WIDTH, HEIGHT, CLIMG_DEPTH_32F, 1, NULL) &&
                  climg_image_write(&image, pixels, sizeof *pixels, NULL) &&
                  climg_find_extremes(&image, &min, &max, NULL));
    g_assert_true(min.value == -2.5 && min.x == 40 && min.y == 7);
    g_assert_true(max.value == 8 && max.x == 47 && max.y == 31);

    g_auto(ClimgFrame) white = flat_nv12(0xFFFFFFFF);
    g_assert_true(climg_find_extremes(white.planes, &min, &max, NULL));
    g_assert_true(min.value == 235 && max.value == 235 && max.x == 0 && max.y == 0);
}

static bool change_pointwise(int operation, const ClimgFrame *src, const ClimgFrame *dst, GError **error)
{
    ClimgBalanceParams balance = CLIMG_BALANCE_PARAMS_INIT;
    balance.hue = 0.3;
    if (operation == 0)
        return climg_arithmetic_frame(src, dst, CLIMG_ARITHMETIC_ADD, (double[]){9, 9, 9}, NULL, error);
    return operation == 1 ? climg_combine_frames(src, src, NULL, dst, CLIMG_ARITHMETIC_ADD, NULL, error)
                          : climg_balance_frame(src, dst, &balance, error);
}

static void test_pointwise_operations_work_in_place(void)
{
    for (int operation = 0; operation < 3; operation++) {
        g_auto(ClimgFrame) frame = flat_nv12(0), apart = flat_nv12(0);
        guint8 noise[HEIGHT * 3 / 2][WIDTH], got[HEIGHT * 3 / 2][WIDTH], want[HEIGHT * 3 / 2][WIDTH];
        for (gsize i = 0; i < sizeof noise; i++)
            noise[i / WIDTH][i % WIDTH] = g_test_rand_int();
        const gssize strides[4] = {WIDTH, WIDTH};
        g_autoptr(GError) error = NULL;
        const bool ok = climg_frame_write(&frame, (const void *[4]){noise, noise[HEIGHT]}, strides, &error) &&
                        change_pointwise(operation, &frame, &apart, &error) &&
                        change_pointwise(operation, &frame, &frame, &error) &&
                        climg_frame_read(&frame, (void *[4]){got, got[HEIGHT]}, strides, &error) &&
                        climg_image_read(&apart.planes[0], want, WIDTH, &error) &&
                        climg_image_read(&apart.planes[1], want[HEIGHT], WIDTH, &error);
        g_assert_no_error(error);
        g_assert_true(ok && memcmp(got, noise, sizeof got) != 0);
        g_assert_cmpmem(got, sizeof got, want, sizeof want);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_autoptr(GError) error = NULL;
    device = climg_device_open(NULL, &error);
    g_assert_no_error(error);
    g_test_add_func("/plan/replays-one-launch-on-other-frames",
                    test_a_plan_replays_one_launch_on_other_frames);
    g_test_add_func("/plan/checks-frames-unlike-its-own", test_a_plan_checks_frames_unlike_its_own);
    g_test_add_func("/frame/a-crop-is-checked", test_a_crop_is_checked);
    g_test_add_func("/frame/pointwise-operations-work-in-place", test_pointwise_operations_work_in_place);
    g_test_add_func("/mapping/moved-regions-cover-what-is-shown", test_moved_regions_cover_what_is_shown);
    g_test_add_func("/mapping/four-points-land-on-four-points", test_four_points_land_on_four_points);
    g_test_add_func("/view/threads-use-views-of-one-buffer", test_threads_use_views_of_one_buffer);
    g_test_add_func("/fence/is-reached-after-a-finish", test_fences_are_reached_after_a_finish);
    g_test_add_func("/statistics/extremes-are-found", test_extremes_are_found_where_they_first_occur);
    const int status = g_test_run();
    climg_device_unref(device);
    return status;
}
