/* Files past a limit are refused at little cost. Each is read in a process that the kernel ends if it takes a
 * second of processor time, whatever else the machine is doing, and that has little memory. */
#define _POSIX_C_SOURCE 200809L
#include "io/file.h"
#include "io/lut-file.h"
#include <climg/climg.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define MEBIBYTE ((gint64)1 << 20)
#define CALIBRATION "K: [9, 9, 4, 4]\nD: []\n"
#define NPY(shape) "\x93NUMPY\x01\x01\x01\x01{'descr': '<f4', 'fortran_order': False, 'shape': " shape "}"
/* Each line holds the line before it four times over. */
#define BOMB_LINE "a: &a [*a, *a, *a, *a]\n"
#define MERGE_BOMB_LINE "a: &a {<<: [*a, *a, *a, *a]}\n"

static bool calibration(const char *path, GError **error)
{
    g_autoptr(ClimgCalibration) result = climg_calibration_read(path, NULL, error);
    return result;
}

static bool parse_lut(void *file, const char *bytes, gsize size, GError **error)
{
    return climg_lut_file_parse(file, bytes, size, error);
}

static bool cube(const char *path, GError **error)
{
    g_auto(ClimgLutFile) file = {0};
    return climg_read_file(path, parse_lut, &file, error);
}

static bool map(const char *path, GError **error)
{
    g_autoptr(ClimgWarpMap) result = climg_warp_map_read(path, NULL, CLIMG_COORDINATES_AUTO, error);
    return result;
}

/* A file is `start`, `times` of `opening`, as many of `closing`, and then a hole up to `size`. */
typedef struct {
    const char *name;
    bool (*read)(const char *path, GError **error);
    const char *words; /* of the refusal; NULL for a file that is just within the limit */
    const char *start;
    int times;
    const char *opening, *closing;
    gint64 size;
} Case;

static const Case cases[] = {
    {"/calibration/one-byte-too-large", calibration, "64 MiB", CALIBRATION, .size = 64 * MEBIBYTE + 1},
    {"/calibration/huge", calibration, "64 MiB", CALIBRATION, .size = 1500 * MEBIBYTE},
    {"/calibration/long-list", calibration, NULL, CALIBRATION "map:\n", 600000, "- 1234.5\n"},
    {"/calibration/yaml-64-deep", calibration, NULL, CALIBRATION "a: ", 63, "{a: ", "}"},
    {"/calibration/yaml-65-deep", calibration, "deeper", CALIBRATION "a: ", 64, "[", "]"},
    {"/calibration/yaml-blocks", calibration, "deeper", "", 1 << 22, "- "},
    {"/calibration/json-brackets", calibration, "deeper", "", 1 << 23, "[", "]"},
    {"/calibration/xml-65-deep", calibration, "deeper", "", 65, "<a>", "</a>"},
    {"/calibration/xml-elements", calibration, "deeper", "", 1 << 21, "<a>", "</a>"},
    {"/calibration/xml-entities", calibration, "XML", "<!DOCTYPE a [<!ENTITY e \"&e;&e;\">]><a>&e;</a>"},
    {"/calibration/many-keys", calibration, "keys", "<a>", 1 << 21, "<b/>"},
    {"/calibration/alias-bomb", calibration, "aliases", CALIBRATION "a: &a [1]\n", 30, BOMB_LINE},
    {"/calibration/empty-alias-bomb", calibration, "aliases", CALIBRATION "a: &a []\n", 30, BOMB_LINE},
    {"/calibration/merge-bomb", calibration, "aliases", CALIBRATION "a: &a {x: 1}\n", 30, MERGE_BOMB_LINE},
    {"/calibration/alias-of-itself", calibration, "alias", "K: &a [*a]"},
    {"/calibration/many-cameras", calibration, NULL, "", 4000, "1 PINHOLE 8 8 9 9 4 4\n"},
    {"/calibration/many-unknown-keys", calibration, NULL, CALIBRATION, 20000, "a: 1\n"},
    {"/3dl/too-many-points", cube, "limit", "0", 1 << 20, " 1"},
    {"/text/too-wide", map, "65535", "", 1 << 20, "1 "},
    {"/text/too-tall", map, "65535", "", 1 << 23, "1\n"},
    {"/text/lying-matrix", map, "truncated", "m: {rows: 16000, cols: 16000, dt: 2f, data: [1]}"},
    {"/binary/huge", map, "not plain text", "\1", .size = 1500 * MEBIBYTE},
    {"/binary/too-large", map, "4 GiB", "PK\3\4", .size = 4097 * MEBIBYTE},
    {"/cube/one-byte-too-large", cube, "64 MiB", "LUT_3D_SIZE 2\n", .size = 64 * MEBIBYTE + 1},
    {"/cube/too-many-points", cube, "limit", "LUT_3D_SIZE 4294967298\n0 0 0\n"},
    {"/cube/lying-header", cube, "entries", "LUT_3D_SIZE 128\n0 0 0\n"},
    {"/npy/too-wide", map, "65535", NPY("(1, 65536)"), 300, " ", .size = MEBIBYTE},
    {"/npy/overflowing-side", map, "65535", NPY("(18446744073709551617, 1)"), 300, " "},
    {"/npy/too-large", map, "2 GiB", NPY("(16384, 16384, 2)"), 300, " ", .size = 2049 * MEBIBYTE},
    {"/npy/lying-header", map, "truncated", NPY("(16000, 16000, 2)"), 300, " "},
    {"/npy/lying-header-length", map, "header", "\x93NUMPY\x02\x01\xff\xff\xff\xff{", .size = MEBIBYTE},
    {"/pgm/too-tall", map, "65535", "P5 1 65536 255\n", .size = MEBIBYTE},
    {"/pgm/overflowing-side", map, "65535", "P5 4294967297 1 255\n1"},
    {"/pgm/too-large", map, "2 GiB", "P5 65535 65535 255\n", .size = 1500 * MEBIBYTE},
    {"/pgm/lying-binary-header", map, "truncated", "P5 20000 20000 255\n1"},
    {"/pgm/lying-text-header", map, "truncated", "P2 20000 20000 255\n1 2 3"},
};

static char *write_file(const Case *row)
{
    g_autoptr(GString) text = g_string_new(row->start);
    for (int i = 0; i < row->times; i++)
        g_string_append(text, row->opening);
    for (int i = 0; row->closing && i < row->times; i++)
        g_string_append(text, row->closing);

    char *path;
    const int file = g_file_open_tmp(NULL, &path, NULL);
    g_assert_cmpint(write(file, text->str, text->len), ==, (gssize)text->len);
    g_assert_true(!row->size || ftruncate(file, row->size) == 0);
    close(file);
    return path;
}

static bool has_the_outcome(const Case *row, const char *path)
{
    if (!SANITIZED) { /* sanitizers are slow, and reserve terabytes */
        setrlimit(RLIMIT_CPU, &(struct rlimit){1, 1});
        setrlimit(RLIMIT_DATA, &(struct rlimit){128 * MEBIBYTE, 128 * MEBIBYTE});
    }
    g_autoptr(GError) error = NULL;
    if (row->read(path, &error))
        return !row->words;
    g_printerr("%s\n", error->message);
    return row->words && strstr(error->message, row->words) && strstr(error->message, path);
}

static void test_limit(gconstpointer row)
{
    g_autofree char *path = write_file(row);
    const pid_t child = fork();
    if (child == 0)
        _exit(!has_the_outcome(row, path));
    int status = -1;
    waitpid(child, &status, 0);
    g_unlink(path);
    g_assert_cmpint(status, ==, 0);
}

/* Neither would ever end, if it were read. */
static void test_endless_files(void)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL), *fifo = g_build_filename(folder, "fifo", NULL);
    g_assert_cmpint(mkfifo(fifo, 0600), ==, 0);
    bool (*const readers[])(const char *, GError **) = {calibration, cube, map};
    for (gsize i = 0; i < 2 * G_N_ELEMENTS(readers); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_false(readers[i / 2](i % 2 ? fifo : "/dev/zero", &error));
        g_assert_nonnull(strstr(error->message, "not a regular file"));
    }
    g_unlink(fifo);
    g_rmdir(folder);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        g_test_add_data_func(cases[i].name, &cases[i], test_limit);
    g_test_add_func("/endless-files", test_endless_files);
    return g_test_run();
}
