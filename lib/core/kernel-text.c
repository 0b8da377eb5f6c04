/* The text that the driver compiles for a step.
 *
 * kernels/embed.py puts PREFIX before every name in a file, and undefines its macros at the end. Several
 * files, or one with different constants, can so share a program, each under a prefix of its own. The kernel
 * is then one written here, which sends each work-group to its part. */
#include "core/kernel-cache.h"

#define PREFIX "climg__"
#define ENTRY "climg_parts"

static void fit_group(const ClimgShape *shape, size_t most_items, size_t group[2])
{
    group[0] = shape->group_width;
    group[1] = shape->group_height;
    while (group[0] * group[1] > most_items)
        group[group[1] > 1] /= 2;
}

static void add_constant(GArray *constants, const char *name, const char *suffix, gint64 value)
{
    g_autofree char *whole = g_strconcat(name, suffix, NULL);
    const ClimgDefine constant = {g_intern_string(whole), (int)value};
    g_array_append_val(constants, constant);
}

/* The ClimgDefines of a part, in a launch whose groups are `launched`. */
static GArray *list_constants(const ClimgDevice *device, const ClimgVariant *part, const size_t launched[2])
{
    size_t group[2];
    fit_group(&part->shape, launched[0] * launched[1], group);
    GArray *constants = g_array_new(FALSE, FALSE, sizeof(ClimgDefine));
    add_constant(constants, "KERNEL_", part->kernel, 1);
    const ClimgDefine common[] = {{"GPU", device->gpu_shapes},
                                  {"NVIDIA_GENERATION", (int)device->nvidia_generation},
                                  {"IS_PART", part->source.has_parts},
                                  {"LANES", part->shape.lanes},
                                  {"LAUNCHED_WIDTH", (int)launched[0]},
                                  {"GROUP_WIDTH", (int)group[0]},
                                  {"GROUP_HEIGHT", (int)group[1]},
                                  {"TILE_WIDTH", part->shape.tile_width},
                                  {"TILE_HEIGHT", part->shape.tile_height}};
    g_array_append_vals(constants, common, G_N_ELEMENTS(common));
    g_array_append_vals(constants, part->defines, part->define_count);
    for (int i = 0; i < part->image_count; i++)
        add_constant(constants, part->images[i].name, "_TYPE", part->images[i].value);
    return constants;
}

static void append_options(GString *options, const GArray *constants)
{
    for (guint i = 0; i < constants->len; i++) {
        const ClimgDefine *constant = &g_array_index(constants, ClimgDefine, i);
        g_string_append_printf(options, " -D%s=%d", constant->name, constant->value);
    }
}

static void append_scope(GString *text, const ClimgVariant *part, int scope, const GArray *constants)
{
    for (guint i = 0; i < constants->len; i++) {
        const ClimgDefine *constant = &g_array_index(constants, ClimgDefine, i);
        g_string_append_printf(text, "#define %s %d\n", constant->name, constant->value);
    }
    g_autofree char *prefix = g_strdup_printf("climg_%d_", scope);
    g_auto(GStrv) pieces = g_strsplit(part->source.text, PREFIX, -1);
    g_autofree char *renamed = g_strjoinv(prefix, pieces);
    g_string_append(text, renamed);
    for (guint i = 0; i < constants->len; i++)
        g_string_append_printf(text, "#undef %s\n", g_array_index(constants, ClimgDefine, i).name);
}

/* The first part with the same code, whose scope this one shares. */
static int scope_of(const ClimgStep *step, int part)
{
    int first = 0;
    while (!climg_variants_equal(&step->parts[first]->variant, &step->parts[part]->variant))
        first++;
    return first;
}

static void append_parameters(GString *text, const ClimgStep *step)
{
    for (int i = 0; i < step->part_count; i++) {
        const ClimgPart *part = step->parts[i];
        for (int j = 0, values = 0; j < part->arg_count; j++) {
            g_string_append(text, i || j ? ", " : "");
            if (part->args[j].kind == CLIMG_ARG_IMAGE)
                g_string_append_printf(text, "global uchar *arg_%d_%d, const int4 view_%d_%d", i, j, i, j);
            else
                g_string_append_printf(text, "climg_%d_%s_value_%d arg_%d_%d", scope_of(step, i),
                                       part->variant.kernel, values++, i, j);
        }
    }
    if (step->part_count > 1)
        g_string_append(text, ", const int16 grids");
}

/* Argument `arg` of whichever of the set of `parts` the group is in. */
static void append_choice(GString *text, const char *name, unsigned parts, int arg)
{
    g_string_append(text, ", ");
    for (int i = 0; parts >> i; i++) {
        if (!(parts >> i & 1))
            continue;
        if (parts >> (i + 1))
            g_string_append_printf(text, "part == %d ? %s_%d_%d : ", i, name, i, arg);
        else
            g_string_append_printf(text, "%s_%d_%d", name, i, arg);
    }
}

static void append_call(GString *text, const ClimgStep *step, unsigned parts)
{
    const int first = g_bit_nth_lsf(parts, -1), scope = scope_of(step, first);
    const ClimgPart *part = step->parts[first];
    g_string_append_printf(text, "if (%u >> part & 1) climg_%d_%s(tile", parts, scope, part->variant.kernel);
    if (part->variant.source.has_group_memory)
        g_string_append_printf(text, ", &memory.of_%d", scope);
    for (int j = 0; j < part->arg_count; j++) {
        append_choice(text, "arg", parts, j);
        if (part->args[j].kind == CLIMG_ARG_IMAGE)
            append_choice(text, "view", parts, j);
    }
    g_string_append(text, ");\nelse ");
}

/* See climg_enqueue_step() for the grid. */
static const char find_tile[] =
    "const int part = get_group_id(1), row = get_group_id(2);\n"
    "const int4 grid = part == 0 ? grids.lo.lo : part == 1 ? grids.lo.hi : part == 2 ? grids.hi.lo : "
    "grids.hi.hi;\n"
    "const int2 tile = (int2)(get_group_id(0), row >> grid.z);\n"
    "if (tile.x >= grid.x || tile.y >= grid.y || tile.y << grid.z != row) return;\n";
static const char only_tile[] =
    "const int part = 0;\nconst int2 tile = (int2)(get_group_id(0), get_group_id(1));\n";

static void append_entry(GString *text, const ClimgDevice *device, const ClimgStep *step,
                         const size_t group[2])
{
    g_string_append_printf(text, "kernel __attribute__((reqd_work_group_size(%zu, %zu, 1))) void " ENTRY "(",
                           group[0], group[1]);
    append_parameters(text, step);
    g_string_append_printf(text, ")\n{\n%s union { char unused;",
                           group[0] * group[1] > 1 ? "local" : "private");
    /* On a GPU each part gets its own call, since selecting arguments at run time is slow. On a CPU equal
     * parts share one, which compiles faster. */
    unsigned calls[CLIMG_MOST_PARTS] = {0};
    for (int i = 0; i < step->part_count; i++) {
        calls[device->is_cpu ? scope_of(step, i) : i] |= 1U << i;
        if (scope_of(step, i) == i && step->parts[i]->variant.source.has_group_memory)
            g_string_append_printf(text, " climg_%d_group_memory of_%d;", i, i);
    }
    g_string_append(text, " } memory __attribute__((aligned(64)));\n");
    g_string_append(text, step->part_count > 1 ? find_tile : only_tile);
    for (int i = 0; i < step->part_count; i++)
        if (calls[i])
            append_call(text, step, calls[i]);
    g_string_append(text, "{}\n}\n");
}

ClimgKernelText climg_kernel_text(const ClimgDevice *device, const ClimgStep *step, size_t most_items)
{
    for (int i = 0; i < step->part_count; i++) {
        const ClimgShape *shape = &step->parts[i]->variant.shape;
        most_items = MIN(most_items, (size_t)shape->group_width * shape->group_height);
    }
    const ClimgVariant *first = &step->parts[0]->variant;
    const bool has_parts = first->source.has_parts;
    ClimgKernelText result = {.entry =
                                  has_parts ? g_strdup(ENTRY) : g_strconcat(PREFIX, first->kernel, NULL)};
    fit_group(&first->shape, most_items, result.group);

    GString *text = g_string_new(has_parts ? "" : first->source.text), *description = g_string_new(NULL);
    GString *options = g_string_new("-cl-std=CL1.2 -w");
    if (device->is_rusticl)
        g_string_append_printf(options, " -DRUSTICL=1 -DLLVMPIPE=%d",
                               g_str_has_prefix(device->name, "llvmpipe"));
    for (int i = 0; i < step->part_count; i++) {
        const ClimgVariant *part = &step->parts[i]->variant;
        g_autoptr(GArray) constants = list_constants(device, part, result.group);
        g_string_append_printf(description, "%s%s of %s with", i ? ", and " : "", part->kernel,
                               part->source.name);
        append_options(description, constants);
        if (!has_parts)
            append_options(options, constants);
        else if (scope_of(step, i) == i)
            append_scope(text, part, i, constants);
    }
    if (has_parts)
        append_entry(text, device, step, result.group);
    result.text = g_string_free(text, FALSE);
    result.options = g_string_free(options, FALSE);
    result.description = g_string_free(description, FALSE);
    result.subject = first->source.is_users ? first->source.name : result.description;
    return result;
}

void climg_kernel_text_clear(ClimgKernelText *text)
{
    g_free(text->text);
    g_free(text->options);
    g_free(text->entry);
    g_free(text->description);
}
