#include "core/launch.h"
#include "ops/color/frame.h"
#include <climg/program.h>
#include <string.h>

extern const ClimgSource climg_program_cl;

struct ClimgProgram {
    char *name, *text;
};

typedef struct {
    float params[CLIMG_MAX_PROGRAM_VALUES], color[4];
} ProgramArg;

#define EPILOGUE_NAME "(the call of process)"

/* Since it follows the program, a missing process() is the compiler's error and not the linker's, whose log
 * can be unreadable. The declaration checks the signature. */
static const char epilogue[] =
    "#line 1 \"" EPILOGUE_NAME "\"\n"
    "CLIMG_INLINE float4 climg_process(int2 climg_at, climg_frame climg_input, const float *climg_params)"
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
    program->name = g_strdup(name);
    program->text =
        g_strdup_printf("%s#line 1 \"%s\"\n%s\n\n%s", climg_program_cl.text, quotable, source, epilogue);
    return program;
}

void climg_program_free(ClimgProgram *program)
{
    if (!program)
        return;
    g_free(program->name);
    g_free(program->text);
    g_free(program);
}

static bool check_frame(const ClimgFrame *frame, const char *role, ClimgDepth depth, GError **error)
{
    ClimgImage planes[3];
    if (!climg_frame_planes(frame, role, planes, error))
        return false;
    if (climg_layout_info(frame)->model == CLIMG_MODEL_YUV || depth > CLIMG_DEPTH_16U)
        return climg_invalid(error, "The %s of a program must be RGB or gray, in 8U or 16U", role);
    return climg_check_type(planes, role, depth, planes->channels, error);
}

static int places(const ClimgLayoutInfo *layout)
{
    int nibbles = 0;
    for (int i = 0; i < 4; i++)
        nibbles |= layout->places[layout->model == CLIMG_MODEL_GRAY ? 0 : i] << 4 * i;
    return nibbles;
}

static ProgramArg program_arg(const ClimgProgramParams *params)
{
    static const int shifts[] = {16, 8, 0, 24};
    ProgramArg arg;
    memcpy(arg.params, params->values, sizeof arg.params);
    for (int i = 0; i < 4; i++)
        arg.color[i] = (float)(params->border_color >> shifts[i] & 255) / 255;
    return arg;
}

static int count_lines(const char *text)
{
    int count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

/* NVIDIA's compiler ignores #line, and counts from the start of our part of the text. */
static gboolean renumber(const GMatchInfo *match, GString *log, gpointer data)
{
    const ClimgProgram *program = data;
    g_autofree char *digits = g_match_info_fetch(match, 1);
    const gint64 line = g_ascii_strtoll(digits, NULL, 10), ours = count_lines(climg_program_cl.text) + 1;
    if (line <= ours)
        g_string_append_printf(log, "%s:%s", climg_program_cl.name, digits);
    else if (line > count_lines(program->text) - count_lines(epilogue))
        g_string_append(log, EPILOGUE_NAME);
    else
        g_string_append_printf(log, "%s:%d", program->name, (int)(line - ours));
    return FALSE;
}

/* The log comes first, since our build options mean nothing to the program's author. */
static void reword_build_error(GError *error, const ClimgProgram *program)
{
    const char *given = strchr(error->message, '\n');
    if (error->code != CLIMG_ERROR_BUILD || !given)
        return;
    g_autoptr(GRegex) place = g_regex_new("<kernel>:([0-9]+)", G_REGEX_RAW, 0, NULL);
    g_autofree char *log = g_regex_replace_eval(place, given, -1, 0, 0, renumber, (gpointer)program, NULL);
    g_autofree char *message = g_strdup_printf("%s did not compile: %.8000s", program->name, g_strstrip(log));
    g_free(error->message);
    error->message = g_utf8_make_valid(message, -1);
}

bool climg_run_program(const ClimgFrame *src, const ClimgFrame *dst, const ClimgProgram *program,
                       const ClimgProgramParams *params, GError **error)
{
    if (!climg_given(src, error) || !climg_given(dst, error) || !climg_given(program, error))
        return false;
    ClimgProgramParams p = CLIMG_PROGRAM_PARAMS_INIT;
    const ClimgImage *in = src->planes, *out = dst->planes;
    if (!climg_take_params(&p, params, error) || !check_frame(src, "source", in->depth, error) ||
        !check_frame(dst, "destination", in->depth, error) ||
        !climg_check_enum((int)p.interpolation, CLIMG_INTERPOLATION_CUBIC, "interpolation", error) ||
        !climg_check_enum((int)p.border, CLIMG_BORDER_WRAP, "border", error))
        return false;

    const ClimgLayoutInfo *from = climg_layout_info(src), *to = climg_layout_info(dst);
    const ClimgShape shape =
        climg_wants_gpu_shape(out) ? (ClimgShape){1, 32, 4, 128, 8} : (ClimgShape){1, 1, 1, 2048, 16};
    const ProgramArg arg = program_arg(&p);
    const bool queued = climg_launch(
        &(ClimgLaunch){climg_intern_source(climg_image_device(out), "program", program->text), "climg_run",
                       shape, out->width, out->height,
                       CLIMG_DEFINES({"SOURCES", places(from)}, {"TARGETS", places(to)},
                                     {"HAS_ALPHA", from->has_alpha | to->has_alpha << 1},
                                     {"SAME_WIDTH", in->width == out->width},
                                     {"INTERPOLATION", p.interpolation}, {"BORDER", p.border}),
                       CLIMG_ARGS(CLIMG_READS("src", in), CLIMG_WRITES("dst", out), CLIMG_VALUE(arg))},
        error);
    if (!queued && error)
        reword_build_error(*error, program);
    return queued;
}
