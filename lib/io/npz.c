#include "io/npz.h"
#include "core/error.h"
#include "io/lazy-library.h"
#include <zip.h>

/* clang-format off */
#define FUNCTIONS(X) \
    X(zip_discard) \
    X(zip_error_fini) \
    X(zip_error_init) \
    X(zip_error_strerror) \
    X(zip_fclose) \
    X(zip_fopen_index) \
    X(zip_fread) \
    X(zip_get_num_entries) \
    X(zip_open_from_source) \
    X(zip_source_buffer_create) \
    X(zip_source_free) \
    X(zip_stat_index)
/* clang-format on */
CLIMG_LAZY_LIBRARY(libzip, FUNCTIONS, "libzip.so.5", "libzip.so.4");

#define MOST_MEMBERS 1024
#define MOST_BYTES ((guint64)2 << 30)
#define GREATEST_RATIO 1032 /* of deflate */

static bool is_wanted(zip_t *archive, zip_int64_t index, guint64 largest, zip_stat_t *member)
{
    return libzip.zip_stat_index(archive, index, 0, member) == 0 && member->size <= largest &&
           g_str_has_suffix(member->name, ".npy");
}

static bool read_member(zip_t *archive, const zip_stat_t *member, ClimgArrayReader read, void *data,
                        GError **error)
{
    g_autofree char *name = g_strndup(member->name, MIN(strlen(member->name) - strlen(".npy"), 64));
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".", '_');
    guint8 *bytes = g_try_malloc(member->size + 1);
    if (!bytes)
        return climg_fail(error, CLIMG_ERROR_LIMIT, "there is not enough memory for it");

    /* The checksum is tested when a read comes to the end. */
    zip_file_t *file = libzip.zip_fopen_index(archive, member->index, 0);
    const bool is_whole = file && libzip.zip_fread(file, bytes, member->size) == (zip_int64_t)member->size &&
                          libzip.zip_fread(file, bytes + member->size, 1) == 0;
    if (file)
        libzip.zip_fclose(file);
    const bool is_read = is_whole ? read(data, name, bytes, member->size, error)
                                  : climg_invalid(error, "its array %s is damaged or encrypted", name);
    g_free(bytes);
    return is_read;
}

static bool read_members(zip_t *archive, gsize size, guint64 largest, ClimgArrayReader read, void *data,
                         GError **error)
{
    const zip_int64_t count = libzip.zip_get_num_entries(archive, 0);
    if (count > MOST_MEMBERS)
        return climg_fail(error, CLIMG_ERROR_LIMIT, "it is above the limit of %d arrays", MOST_MEMBERS);
    zip_stat_t member;
    guint64 total = 0;
    for (zip_int64_t i = 0; i < count; i++)
        total += is_wanted(archive, i, largest, &member) ? MIN(member.size, MOST_BYTES + 1) : 0;
    if (total > MOST_BYTES)
        return climg_fail(error, CLIMG_ERROR_LIMIT, "unpacked, it is above the limit of 2 GiB");
    if (total / GREATEST_RATIO > size)
        return climg_invalid(error, "it is damaged: too short for the sizes that it states");
    for (zip_int64_t i = 0; i < count; i++)
        if (is_wanted(archive, i, largest, &member) && !read_member(archive, &member, read, data, error))
            return false;
    return true;
}

bool climg_npz_for_each(const void *bytes, gsize size, guint64 largest, ClimgArrayReader read, void *data,
                        GError **error)
{
    if (!climg_lazy_library_load(&libzip_library, error))
        return false;
    zip_error_t fault;
    libzip.zip_error_init(&fault);
    zip_source_t *source = libzip.zip_source_buffer_create(bytes, size, 0, &fault);
    zip_t *archive = source ? libzip.zip_open_from_source(source, ZIP_RDONLY, &fault) : NULL;
    const bool is_read = archive ? read_members(archive, size, largest, read, data, error)
                                 : climg_invalid(error, "it is a truncated or damaged .npz: %s",
                                                 libzip.zip_error_strerror(&fault));
    if (archive)
        libzip.zip_discard(archive);
    else
        libzip.zip_source_free(source);
    libzip.zip_error_fini(&fault);
    return is_read;
}
