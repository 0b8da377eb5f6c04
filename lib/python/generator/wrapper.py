"""The Python function for one C call."""

import itertools
import re

import rules
from conversions import PICTURES, Conversion, Conversions, UnsupportedError, python_name, scalar_hint
from docstrings import docstring
from headers import Function, Variable
from native import SCALARS

MATRIX_SHAPES = {6: (2, 3), 9: (3, 3)}


def indent(lines: list[str]) -> list[str]:
    return [f"    {line}".rstrip() for line in lines]


class Wrapper:
    """Sorts the call's arguments into Python's arguments, keywords and results.

    `owner` is the class that the function belongs to, if any, and `name` its name in Python.
    """

    def __init__(self, conversions: Conversions, function: Function, name: str, owner: str = "") -> None:
        self.conversions, self.headers = conversions, conversions.headers
        self.function, self.name, self.owner = function, name, owner
        self.is_method = bool(owner) and [a.type for a in function.arguments[:1]] == [owner]
        self.required: list[str] = []
        self.optional: list[str] = []
        self.keywords: list[str] = []
        self.described: list[Variable] = []
        self.notes: list[str] = []
        self.before: list[str] = []
        self.after: list[str] = []
        self.results: list[Conversion] = []
        self.locks: list[str] = []
        self.passed = {argument.name: f"_{argument.name}" for argument in function.arguments}

        self.shapes = self.array_shapes()
        self.extents = {extent for shape in self.shapes.values() for extent in shape if isinstance(extent, str)}
        self.extents |= rules.TAKEN_FROM_CONVERTED.get(function.name, set())
        self.rule = rules.RESULTS.get(function.name, rules.Result())
        pictures = [argument for argument in function.arguments if argument.type in PICTURES]
        self.extra_outputs = rules.EXTRA_OUTPUTS.get(function.name, set())
        self.inputs = [each for each in pictures if each.name not in {self.rule.name, *self.extra_outputs}]
        self.like = next((each for each in self.inputs if self.rule.like in ("", each.name)), None)
        self.output = next((each for each in pictures if each.name == self.rule.name), None)
        self.pictures = [python_name(each.name) for each in pictures]

        # Inputs come first, because they give the extents and the device of the rest.
        for argument in sorted(function.arguments, key=self.stage):
            self.add(argument)

    def array_shapes(self) -> dict[str, tuple[str | int, ...]]:
        arguments = self.function.arguments
        counted: dict[str, tuple[str | int, ...]] = {
            array.name: (count.name,)
            for array, count in itertools.pairwise(arguments)
            if array.stars == 1 and array.type not in self.headers.opaque
            if re.fullmatch(r"(\w+_)?count", count.name) and not count.stars
        }
        return counted | rules.ARRAYS.get(self.function.name, {})

    def stage(self, argument: Variable) -> int:
        is_made = (argument is self.output and not self.is_in_place) or argument.type == "Tensor"
        if is_made or self.is_written(argument):
            return 2
        return int(argument.type.endswith("Params"))

    def is_written(self, argument: Variable) -> bool:
        is_data = argument.type in SCALARS or argument.type in self.headers.structs
        return is_data and not argument.const and bool(argument.stars or argument.lengths)

    def add(self, argument: Variable) -> None:
        name = argument.name
        if argument.type == "GError":
            self.passed[name] = "error" if name == "error" else "None"
        elif self.is_method and argument is self.function.arguments[0]:
            self.passed[name] = "self._c"
            self.locks += ["self._lock"] * self.is_stateful(argument.type)
        elif argument.type == "Device":
            self.add_device()
            self.passed[name] = "arguments.device_among(beside)._c"
        elif name in self.extents:
            self.passed[name] = f'extents.get("{name}", 0)'
        elif argument.type.endswith("Params"):
            self.add_keywords(argument)
        elif argument is self.output:
            self.add_output(argument)
        elif argument.type == "Tensor":
            self.add_tensor(argument)
        elif name in self.extra_outputs:
            self.add_extra_output(argument)
        elif self.is_written(argument):
            self.add_written(argument)
        else:
            self.add_input(argument)

    def add_device(self) -> None:
        self.keywords.append("device: Device | str | None = None")
        self.pictures.insert(0, "arguments.chosen(device)")

    def is_stateful(self, kind: str) -> bool:
        """What has one owner in C, and no count of references, is for one thread at a time."""
        return kind in self.headers.opaque and not any(
            function.name.endswith("_ref") and function.result.type == kind
            for function in self.headers.functions.values()
        )

    def default(self, argument: Variable) -> str | None:
        allows_null = re.search(rf"`{argument.name}`[^`.]* NULL", self.function.doc) and argument.stars
        by_name = rules.DEFAULTS.get(argument.name, "None" if allows_null else None)
        return rules.DEFAULTS.get(f"{self.function.name}.{argument.name}", by_name)

    def add_input(self, argument: Variable) -> None:
        name, default = python_name(argument.name), self.default(argument)
        if converted := rules.CONVERTED.get(f"{self.function.name}.{argument.name}"):
            hint, code = converted
        elif argument.name in self.shapes:
            hint, code = self.conversions.array(argument, self.shapes[argument.name])
        else:
            hint, code = self.conversions.of(argument)
        if argument is self.like and self.returns_like_input:
            hint = f"Any{argument.type}"
        if f"{self.function.name}.{argument.name}" in rules.FRESH:
            hint, default = f"{hint} | None", "None"
            self.before.append(f"{name} = {name} or {argument.type}(device=arguments.device_among(beside))")
        elif default == "None":
            hint, code = f"{hint} | None", f"None if {name} is None else {code}"
        if default:
            self.optional.append(f"{name}: {hint} = {default}")
        else:
            self.required.append(f"{name}: {hint}")
        self.before.append(f"_{argument.name} = {code}")
        self.described.append(argument)
        if self.is_stateful(argument.type) and not argument.const:
            self.locks.append(f"checks.lock_of({name})")

    @property
    def is_in_place(self) -> bool:
        has_source = self.inputs or self.function.name in rules.RESULTS
        return self.function.name in rules.IN_PLACE or not has_source

    def holds_pictures(self, argument: Variable) -> bool:
        """Whether it is a struct, such as a layer, with a picture among its fields."""
        if argument.type in PICTURES or argument.type.endswith("Params") or argument.type not in self.headers.structs:
            return False
        return any(field.type in PICTURES for field in self.headers.structs[argument.type].fields)

    @property
    def returns_like_input(self) -> bool:
        if not self.like or not self.output or self.is_in_place:
            return False
        return self.like.type == self.output.type and self.like.name not in self.shapes

    def add_keywords(self, argument: Variable) -> None:
        fields = self.conversions.fields(argument.type)
        taken = {each.name for each in self.function.arguments}
        if clashes := [field.name for field in fields if field.name in taken]:
            raise UnsupportedError(f"`{clashes[0]}` is both an argument and a field")
        self.keywords += map(self.conversions.parameter, fields, self.conversions.defaults(argument.type))
        self.conversions.used_structs.add(argument.type)
        names = [python_name(field.name) for field in fields]
        given = [f'extents.get("{name}", {name})' if name in self.extents else name for name in names]
        self.before.append(f"_{argument.name} = _make_{argument.type}(beside, {', '.join(given)})")
        self.described += fields
        self.notes.append(self.headers.structs[argument.type].doc)

    def add_output(self, argument: Variable) -> None:
        name, kind, rule = argument.name, argument.type, self.rule
        if self.is_in_place:
            self.required.append(f"{name}: Any{kind}")
            self.before.append(f'_{name} = arguments.changed_{kind.lower()}({name}, "{name}", beside)')
            self.results.append(Conversion(f"Any{kind}", f"arguments.deliver(_{name}, {name}, None)"))
            return
        like, source = (f"_{self.like.name}", python_name(self.like.name)) if self.like else ("None", "None")
        if self.like and self.like.name in self.shapes:
            self.before.append(f'first = checks.first({like}, "{source}")')
            like, source = "first", f"{source}[0]"
        plane = like
        if self.like and self.like.type == "Frame":
            self.before.append(f"plane = {like}.planes[0]")
            plane = "plane"
        size = rule.size or (f"({plane}.width, {plane}.height)" if self.like else rules.ASKED)
        depth = rule.depth or (f"{plane}.depth" if self.like else "lib.DEPTH_8U")
        # The keyword is left to a parameter of that name, if there is one.
        form = "channels" if kind == "Image" else "layout"
        form_keyword = f"{name}_{form}" if any(each.name == form for each in self.described) else form
        if kind == "Image":
            form_hint, usual = "int", rule.channels or f"{plane}.channels"
        else:
            colors = "".join(f'"{field}": {value}, ' for field, value in rule.colors.items())
            model = like if self.like and self.like.type == "Frame" else "None"
            form_hint, usual = "enums.Layout", f"{rule.layout or None}, {model}, {{{colors}}}, colors"
            self.keywords.append("colors: dict[str, str | bool] | None = None")
            self.notes.append("`colors` gives a new frame attributes other than its source's, as in Frame().")
        if size == rules.ASKED:
            self.optional.insert(0, "size: Size | None = None")
        else:
            self.keywords.append("size: Size | None = None")
        hint = f"Any{kind}" if self.returns_like_input else "Any" if self.like else kind
        self.keywords += [
            "dtype: Depth | None = None",
            f"{form_keyword}: {form_hint} | None = None",
            f"{name}: {PICTURES[kind]} | None = None",
        ]
        if not self.like and "device" not in self.passed:
            self.add_device()
        changed = f'arguments.changed_{kind.lower()}({name}, "{name}", beside) if {name} is not None else '
        self.before.append(
            f'_{name} = {changed * rule.is_read}arguments.{kind.lower()}_result({name}, "{name}", beside, '
            f"size, dtype, {form_keyword}, {size}, {depth}, {usual})"
        )
        self.results.append(Conversion(hint, f"arguments.deliver(_{name}, {name}, {source})"))
        self.notes.append(
            f"Returns `{name}`. If none is given it is made, with any `size`, `dtype` and `{form_keyword}`."
        )

    def add_tensor(self, argument: Variable) -> None:
        name, slots = argument.name, "1"
        if "batch_size" in self.passed:
            self.before.append('_batch_size = _batch_size or max(extents["count"], 1)')
            self.notes.append("A `batch_size` of 0 is the number of regions.")
            slots = "_batch_size"
        self.required.append("size: Size")
        self.keywords += [
            'dtype: DTypeLike = "float32"',
            'layout: enums.TensorLayout = "nchw"',
            f"{name}: Tensor | None = None",
        ]
        self.before.append(
            f"{name}, _{name} = arguments.tensor_result({name}, beside, size, dtype, layout, {slots}, _params)"
        )
        self.results.insert(0, Conversion("Tensor", f"arguments.deliver_tensor({name})"))
        self.notes.append("Returns the tensor, which stays on the device, and the way back from it to the frame.")

    def add_extra_output(self, argument: Variable) -> None:
        name = argument.name
        self.keywords.append(f"{name}: ImageLike | None = None")
        self.before.append(f'_{name} = None if {name} is None else arguments.changed_image({name}, "{name}", beside)')
        self.after += [f"if _{name} is not None:", f"    arguments.deliver(_{name}, {name}, None)"]

    def add_written(self, argument: Variable) -> None:
        """What C writes through a pointer, Python returns."""
        name, kind = argument.name, argument.type
        c_type, shape = self.conversions.c_type(kind), self.shapes.get(name)
        if kind in PICTURES or kind == "char":
            raise UnsupportedError(f"the owner of `{name}` is not known")
        if name in rules.CHANGED:
            self.add_input(argument)
            self.results.append(Conversion("NDArray[Any]", f"_{name}.array" if shape else f"np.array(_{name})"))
        elif argument.stars == 2:
            self.before.append(f"_{name} = ct.POINTER({c_type})()")
            self.results.append(Conversion("NDArray[Any]", f"checks.take_array(_{name}, _count.value)"))
        elif shape:
            self.before.append(f"_{name} = checks.zeros({c_type}, {shape}, extents)")
            self.results.append(Conversion("NDArray[Any]", f"_{name}.array"))
        elif argument.lengths:
            self.before.append(f"_{name} = ({c_type} * {' * '.join(map(str, reversed(argument.lengths)))})()")
            code = f"np.array(_{name})" + "[:result]" * (self.function.result.type == "int")
            if "matrix" in name and argument.lengths[0] in MATRIX_SHAPES:
                code += f".reshape{MATRIX_SHAPES[argument.lengths[0]]}"
            self.results.append(Conversion("NDArray[Any]", code))
        elif kind in SCALARS:
            self.before.append(f"_{name} = {c_type}()")
            self.passed[name] = f"ct.byref(_{name})"
            if name != "count" or not any(
                each.stars == 2 and self.is_written(each) for each in self.function.arguments
            ):
                self.results.append(Conversion(scalar_hint(kind), f"_{name}.value"))
        else:
            self.before.append(f"_{name} = {c_type}.initial()")
            self.results.append(self.from_c(Variable(kind, name), f"_{name}"))

    def from_c(self, result: Variable, code: str) -> Conversion:
        kind = result.type
        if kind in self.headers.opaque and not result.const:
            return Conversion(kind, f"checks.adopt({kind}, {code})")
        if kind == "char" and result.const:
            return Conversion("str", f"str({code}, 'utf-8')")
        if result.stars:
            raise UnsupportedError("the owner of the result is not known")
        if kind in self.headers.enums:
            return Conversion(f"enums.{kind}", f"lib.{kind}.word({code})")
        if kind in self.headers.structs:
            self.conversions.one(kind, "result", code)
            return Conversion(kind, f"checks.from_struct({kind}, {code})")
        return Conversion(scalar_hint(kind), f"{scalar_hint(kind)}({code})")

    def returned(self) -> Conversion:
        result, can_fail = self.function.result, "error" in self.passed
        results = list(self.results)
        is_status = result.type == "bool" and (can_fail or results)
        is_count = result.type == "int" and any("[:result]" in code for _, code in results)
        if (result.type != "void" or result.stars) and not is_status and not is_count:
            results.insert(0, self.from_c(result, "result"))
        if not results:
            return Conversion("None", "")
        hint, code = ", ".join(each.hint for each in results), ", ".join(each.code for each in results)
        if len(results) > 1:
            hint, code = f"tuple[{hint}]", f"({code})"
        if is_status and not can_fail:
            return Conversion(f"{hint} | None", f"{code} if result else None")
        return Conversion(hint, code)

    def paragraphs(self) -> list[str]:
        doc, functions = self.function.doc, self.headers.functions
        for argument in filter(self.is_written, self.function.arguments):  # Python always returns these
            doc = re.sub(rf" *`{argument.name}` (is|may be) NULL[^.]*\.", "", doc)
        on_images = functions.get(self.function.name.removesuffix("_frame"))
        if on_images and on_images is not self.function:
            return [f"As {on_images.name}(), for frames. {doc}", *self.notes]
        if re.match("The same|The reverse", doc) and self.function.previous:
            earlier = functions[self.function.previous]
            return [doc, f"Of {earlier.name}(): {earlier.doc}", *self.notes]
        return [doc or f"Calls `climg_{self.function.name}` of the C library.", *self.notes]

    def lines(self) -> list[str]:
        hint, code = self.returned()
        is_constructor = self.name == "__init__"
        parameters = ["self"] * (self.is_method or is_constructor) + self.required + self.optional
        parameters += ["*", *self.keywords] if self.keywords else []
        call = f"lib.climg_{self.function.name}({', '.join(self.passed.values())})"
        call = f"result = {call}" if re.search(r"\bresult\b", code) else call
        body = [*self.before, *["error = ErrorPointer()"] * ("error" in self.passed)]
        body += [f"with {', '.join(self.locks)}:", f"    {call}"] if self.locks else [call]
        body += ["if error:", "    raise exception(error)"] * ("error" in self.passed) + self.after
        if is_constructor:
            hint, body = "None", [*body, "self._adopt(result)"]
        elif code:
            body.append(f"return {code}")
        if self.extents:
            body.insert(0, "extents: dict[str, int] = {}")
        if any("beside" in line for line in body):
            holders = [python_name(each.name) for each in self.function.arguments if self.holds_pictures(each)]
            body.insert(0, f"beside = ({''.join(f'{name}, ' for name in self.pictures + holders)})")
        head = ["@staticmethod"] * bool(self.owner and not self.is_method and not is_constructor)
        head += [f"def {self.name}(", *indent([f"{parameter}," for parameter in parameters]), f") -> {hint}:"]
        return head + indent(docstring(self.headers, self.paragraphs(), self.described) + body)
