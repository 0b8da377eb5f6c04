"""The headers' comments, in Python's words."""

import re
import textwrap

from headers import Headers, Variable

WIDTH = 112


def translate(headers: Headers, text: str) -> str:
    words = {"NULL": "None"} | {f"CLIMG_{name}": str(value) for name, value in headers.constants.items()}
    for enum in headers.enums.values():
        words |= {f"CLIMG_{member}": f'"{enum.nick(member)}"' for member in enum.members}
    text = re.sub(r" *[^.]*g_free\(\)\.", "", text)
    return re.sub(
        r"\b(?:climg_(?=\w+\(\))|Climg(?=[A-Z])|(CLIMG_\w+|NULL)\b)", lambda m: words.get(m[1], m[1] or ""), text
    )


def describe(headers: Headers, variables: list[Variable]) -> list[str]:
    """Lines for the arguments or fields that have a comment or take words."""
    lines = []
    for i, variable in enumerate(variables):
        if variable.doc and not (i and variables[i - 1].doc == variable.doc):
            names = ", ".join(other.name for other in variables if other.doc == variable.doc)
            lines.append(f"{names}: {variable.doc}")
        elif variable.type in headers.enums:
            lines.append(f"{variable.name}:")
        if enum := headers.enums.get(variable.type):
            if any(enum.docs.values()):
                lines += [f'    "{enum.nick(member)}"  {doc}'.rstrip() for member, doc in enum.docs.items()]
            else:
                lines.append("    " + ", ".join(f'"{enum.nick(member)}"' for member in enum.members))
    return lines


def docstring(headers: Headers, paragraphs: list[str], variables: list[Variable]) -> list[str]:
    """Its lines, quotes included."""
    blocks = [part.split("\n") for paragraph in paragraphs if paragraph for part in paragraph.split("\n\n")]
    blocks.append(describe(headers, variables))

    def fill(line: str, hanging: str) -> str:
        return textwrap.fill(translate(headers, line), WIDTH, subsequent_indent=hanging, break_on_hyphens=False)

    text = "\n\n".join(
        "\n".join(fill(line, " " * 8 if block is blocks[-1] else "") for line in block) for block in blocks if block
    )
    return ('"""' + text.replace("\\", "\\\\").replace('"""', '\\"\\"\\"') + '\n"""').split("\n")
