"""generate.py FOLDER: puts the package climg there, with the modules that follow from the library's headers."""

import shutil
import sys
from pathlib import Path

from api import api_module
from headers import read_headers
from native import enums_module, native_module

GENERATOR = Path(__file__).resolve().parent


def main(folder: Path) -> None:
    headers = read_headers(GENERATOR.parents[1] / "include/climg")
    sources = list((GENERATOR.parent / "climg").glob("*.py"))
    folder.mkdir(parents=True, exist_ok=True)
    for source in sources:
        shutil.copyfile(source, folder / source.name)
    modules = {"_api.py": api_module(headers), "_c.py": native_module(headers), "_enums.py": enums_module(headers)}
    for name, text in (modules | {"py.typed": ""}).items():
        (folder / name).write_text(text, encoding="utf-8")
    inputs = (str(path).replace(" ", "\\ ") for path in (*headers.paths, *sources, *GENERATOR.glob("*.py")))
    (folder / "package.d").write_text(f"{folder / '_api.py'}: {' '.join(inputs)}\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
