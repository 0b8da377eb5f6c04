"""What Python needs to know of a call, and a C declaration cannot say. Most calls need no line here.

Expressions become part of the generated function. In them `src` is an argument as the caller gave it, `_src` is
what C gets, and `shapes` is climg/_shapes.py.
"""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Result:
    """An output that is allocated for the caller. What is not stated is as in the first input, or in `like`."""

    name: str = "dst"
    like: str = ""
    size: str = ""
    depth: str = ""
    channels: str = ""
    layout: str = ""
    colors: dict[str, str] = field(default_factory=dict)
    is_read: bool = False  # one that the caller gives may show through


ASKED = "None"  # the caller must give the size
SIGNED = Result(depth="shapes.signed(_src)")
MAPS = Result("map_x", size=ASKED, depth="lib.DEPTH_32F", channels="2")
INTEGRAL = Result(size="(_src.width + 1, _src.height + 1)", depth="shapes.summed(_src)")
VALID_PART = Result(size="(_src.width - _kernel.width + 1, _src.height - _kernel.height + 1)")
BORDERED = Result(size="shapes.grown(_src, 2 * _left, 2 * _top)")
FLIPPED = Result(size="shapes.flipped(_src, _flip)")

RESULTS = {
    "border_frame": BORDERED,
    "colorize": Result(depth="lib.DEPTH_8U", layout="lib.LAYOUT_RGB"),
    "column_sum": Result(depth="shapes.summed(_src)"),
    "compose": Result(is_read=True),
    "convolve_by_dft": VALID_PART,
    "copy_with_border": BORDERED,
    "corner_response": Result(depth="lib.DEPTH_32F"),
    "correlate_by_dft": VALID_PART,
    "crop_frame": Result(size="shapes.grown(_src, -_left, -_top)"),
    "debayer": Result(layout="lib.LAYOUT_RGB"),
    "deinterlace": Result(like="current", colors={"interlaced": "False"}),
    "dft": Result("spectrum", channels="2"),
    "disparity_to_color": Result(depth="lib.DEPTH_8U", channels="4"),
    "disparity_to_points": Result(depth="lib.DEPTH_32F", channels="3"),
    "flip": FLIPPED,
    "flip_frame": FLIPPED,
    "frame_corner_response": Result(depth="lib.DEPTH_32F", channels="1"),
    "gemm": Result(size="shapes.product(_a, _b, _params)"),
    "gradient_magnitude": SIGNED,
    "histogram": Result("histogram", size="(256, 1)", depth="lib.DEPTH_32S"),
    "integral": INTEGRAL,
    "inverse_dft": Result("signal"),
    "laplacian": SIGNED,
    "lens_map": MAPS,
    "look_up": Result(depth="_table.depth"),
    "magnitude": Result(channels="1"),
    "otsu_threshold": Result("thresholds", size="(1, 1)", depth="lib.DEPTH_32F"),
    "panorama_map": MAPS,
    "pyr_down": Result(size="shapes.halved(_src, 1)"),
    "pyr_down_frame": Result(size="shapes.halved(_src, _levels)"),
    "pyr_up": Result(size="shapes.doubled(_src, 1)"),
    "pyr_up_frame": Result(size="shapes.doubled(_src, _levels)"),
    "pyramid_layer": Result(size=ASKED),
    "remap": Result(size="(_map_x.width, _map_x.height)"),
    "resize": Result(size=ASKED),
    "resize_frame": Result(size=ASKED),
    "sobel": SIGNED,
    "squared_integral": INTEGRAL,
    "squared_magnitude": Result(channels="1"),
    "subsample_map": Result("plane_map", size="shapes.subsampled(_map, _grid)"),
    "swap_channels": Result(channels="np.size(order)"),
    "track_points": Result("tracks", like="points", channels="4"),
    "transpose": Result(size="(_src.height, _src.width)"),
    "warp_map_write": Result(size="(self.width(), self.height())", depth="lib.DEPTH_32F", channels="2"),
}

# Calls that change part of `dst`, so that the caller must give it. So does every call with no other picture.
IN_PLACE = {"copy_masked", "draw_boxes", "set_masked"}

# Outputs that are filled only if the caller gives them.
EXTRA_OUTPUTS = {
    "corner_response": {"dx", "dy"},
    "lens_map": {"map_y"},
    "mean_shift": {"positions"},
    "panorama_map": {"map_y"},
}

# The shape of each array whose length is not the `count` that follows it. A name is another argument, or a field of
# the parameters, which is then taken from the array.
ARRAYS: dict[str, dict[str, tuple[str | int, ...]]] = {
    "filter_2d": {"weights": ("height", "width")},
    "filter_2d_frame": {"weights": ("height", "width")},
    "filter_separable": {"across": ("width",), "down": ("height",)},
    "fit_transform": {"from": ("count", 2), "to": ("count", 2), "inliers": ("count",)},
    "lens_move_points": {"points": ("count", 2)},
    "make_tensor_batch": {"mappings": ("count",)},
    "morphology": {"mask": ("kernel_height", "kernel_width")},
    "track_points": {"from": ("levels",), "to": ("levels",)},
}

# Arguments that C changes in place. Python leaves the caller's alone, and returns the new values.
CHANGED = {"point", "points"}

# Arrays that may be given short, for an image of fewer channels or a lens of fewer coefficients.
PADDED = {"border_value", "distortion", "order", "value", "values"}

# Integers that are sets of an enumeration's bits.
FLAGS = {"wanted": "Statistic"}

# By `call.argument`, by `Struct.field`, or by `argument` for every call.
# A pointer whose comment allows NULL needs no line.
DEFAULTS = {
    "aperture_size": "3",
    "border_color": "0xFF000000",
    "coordinates": '"auto"',
    "direction": '"input-to-output"',
    "horizon": '"clip-mirrored"',
    "arithmetic.value": "None",
    "arithmetic_frame.value": "None",
    "calibration_new.distortion": "()",
    "color_lut_new.cube": "None",
    "color_lut_new.curves": "None",
    "convert_depth.offset": "0",
    "convert_depth.scale": "1",
    "deinterlace.previous": "None",
    "flip_frame.chroma": '"linear"',
    "Layer.alpha": "1",
    "make_tensor_batch.batch_size": "0",
    "program_new.name": '"program"',
    "pyr_down_frame.levels": "1",
    "pyr_up_frame.levels": "1",
    "resize_frame.box": "None",
    "warp_map_read.y_path": "None",
}

# State that C needs, and that a call on one picture can make for itself.
FRESH = {"colorize.colorizer"}

# Arguments that a function of climg/_tables.py converts: the type hint, and the expression.
CONVERTED = {
    "color_lut_new.cube": ("tables.ColorTable | ArrayLike", 'tables.color_table(cube, "cube", 3)'),
    "color_lut_new.curves": ("tables.ColorTable | ArrayLike", 'tables.color_table(curves, "curves", 1)'),
    "warp_map_new.positions": ("ArrayLike", "tables.map_bytes(positions, extents)"),
}
TAKEN_FROM_CONVERTED = {"warp_map_new": {"width", "height"}}

# Calls that the package's own modules wrap, or that only C has a use for.
NOT_GENERATED = (
    r"(buffer|cuda|device|error|fence|image|plan|timer)_.*|.*_(ref|unref|free)"
    r"|frame_(alloc|clear|component|crop|field|read|write)(_cuda)?"
    r"|build_pyramid|list_tiles|compose_build|find_shown_layers"
)
