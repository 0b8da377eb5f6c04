#include "application/program-args.h"
#include "core/shapes.h"
#include "frame/kernel.h"
#include "ops/planes.h"
#include <climg/program.h>
#include <string.h>

extern const ClimgSource climg_program_cl;

G_STATIC_ASSERT(sizeof(((ProgramArgs *)NULL)->params) == sizeof(((ClimgProgramParams *)NULL)->values));

struct ClimgProgram {
    char *name, *text; /* interned GRefStrings */
};

/* The host's constants, which a program is free to use as names. */
static const char *const constants[] = {
    "GPU",         "NVIDIA_GENERATION", "IS_PART",    "LANES",       "LAUNCHED_WIDTH",
    "GROUP_WIDTH", "GROUP_HEIGHT",      "TILE_WIDTH", "TILE_HEIGHT", "HAS_ALPHA",
    "SAME_WIDTH",  "INTERPOLATION",     "BORDER",     "src_PLANES",  "src_LAYOUT",
    "src0_TYPE",   "dst_PLANES",        "dst_LAYOUT", "dst0_TYPE"};

#define EPILOGUE_NAME "(the call of process)"

/* Since it follows the program, a missing process() is the compiler's error and not the linker's, whose log
 * can be unreadable. The declaration checks the signature. */
static const char epilogue[] = "#line 1 \"" EPILOGUE_NAME "\"\n"
                               "static inline __attribute__((always_inline)) float4 climg_process(int2 "
                               "climg_at, climg_frame climg_input, const float *climg_params)"
                               "{ return process(climg_at, climg_input, climg_params); }\n"
                               "float4 process(int2, climg_frame, const float *);\n";

ClimgProgram *climg_program_new(const char *source, const char *name)
{
    g_return_val_if_fail(source && name, NULL);
    const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (g_str_has_prefix(source, byte_order_mark))
        source += strlen(byte_order_mark);

    g_autofree char *quotable = g_strescape(name, NULL);
    ClimgProgram *program = g_new(ClimgProgram, 1);
    g_autoptr(GString) text = g_string_new(climg_program_cl.text);
    for (gsize i = 0; i < G_N_ELEMENTS(constants); i++)
        g_string_append_printf(text, "#undef %s\n", constants[i]);
    g_string_append_printf(text, "#line 1 \"%s\"\n%s\n\n%s", quotable, source, epilogue);
    program->name = g_ref_string_new_intern(name);
    program->text = g_ref_string_new_intern(text->str);
    return program;
}

void climg_program_free(ClimgProgram *program)
{
    if (!program)
        return;
    g_ref_string_release(program->name);
    g_ref_string_release(program->text);
    g_free(program);
}

static ProgramArgs program_arg(const ClimgProgramParams *params)
{
    static const int shifts[] = {16, 8, 0, 24};
    ProgramArgs arg;
    memcpy(arg.params, params->values, sizeof arg.params);
    for (int i = 0; i < 4; i++)
        arg.border_color[i] = (float)(params->border_color >> shifts[i] & 255) / 255;
    return arg;
}

typedef struct {
    const ClimgProgram *program;
    ClimgProgramParams params;
} Job;

static bool launch(const ClimgFrame *src, const ClimgFrame *dst, gpointer data, GError **error)
{
    const Job *job = data;
    const ClimgImage *in = src->planes, *out = dst->planes;
    const ClimgFrameArg source = climg_frame_arg(src), target = climg_frame_arg(dst);
    const ProgramArgs args = program_arg(&job->params);
    ClimgLaunchLists lists = {
        {{"HAS_ALPHA", climg_layout_info(src)->has_alpha | climg_layout_info(dst)->has_alpha << 1},
         {"SAME_WIDTH", in->width == out->width},
         {"INTERPOLATION", job->params.interpolation},
         {"BORDER", job->params.border}}};
    climg_add_frame(&lists, CLIMG_FRAME_NAMES("src"), &source, CLIMG_ACCESS_READ);
    climg_add_frame(&lists, CLIMG_FRAME_NAMES("dst"), &target, CLIMG_ACCESS_WRITE);
    climg_add_args(&lists, CLIMG_ARGS(CLIMG_VALUE(args)));
    const ClimgSource text = {job->program->name, job->program->text, .is_users = true};
    return climg_launch(&(ClimgLaunch){&text, "run_program", climg_shape(&climg_scalar, out), out->width,
                                       out->height, lists.defines, lists.args},
                        error);
}

static bool launch_on_fields(const ClimgFrame *src, const ClimgFrame *dst, gpointer job, GError **error)
{
    return climg_for_each_field(src, dst, launch, job, error);
}

/* Whether the kernel reads and writes such a frame as it is. */
static bool is_plain(const ClimgFrame *frame)
{
    return climg_layout_info(frame)->model != CLIMG_MODEL_YUV && climg_view_count(frame) == 1 &&
           !climg_frame_is_limited(frame) && frame->planes->depth <= CLIMG_DEPTH_16U;
}

static bool is_deep_integer(const ClimgFrame *frame)
{
    const ClimgDepthInfo *depth = climg_depth_info(frame->planes->depth);
    return depth->bytes == 2 && depth->lowest == 0;
}

bool climg_run_program(const ClimgFrame *src, const ClimgFrame *dst, const ClimgProgram *program,
                       const ClimgProgramParams *params, GError **error)
{
    Job job = {program, CLIMG_PROGRAM_PARAMS_INIT};
    if (!climg_given(program, error) || !climg_take_params(&job.params, params, error) ||
        !climg_check_frame(src, "source", error) || !climg_check_frame(dst, "destination", error) ||
        !climg_check_enum((int)job.params.interpolation, CLIMG_INTERPOLATION_CUBIC, "interpolation", error) ||
        !climg_check_enum((int)job.params.border, CLIMG_BORDER_WRAP, "border", error))
        return false;
    const bool deep = is_deep_integer(src);
    if (deep ? !is_deep_integer(dst)
             : src->planes->depth != CLIMG_DEPTH_8U || dst->planes->depth != CLIMG_DEPTH_8U)
        return climg_invalid(
            error, "The frames of a program must both be 8U, or both be of deeper unsigned integers");
    if (is_plain(src) && is_plain(dst))
        return launch_on_fields(src, dst, &job, error);
    const ClimgFrame rgba = {CLIMG_LAYOUT_RGBA,
                             .planes = {{.depth = deep ? CLIMG_DEPTH_16U : CLIMG_DEPTH_8U}}};
    return climg_work_in_form(src, dst, &rgba, launch_on_fields, &job, error);
}
