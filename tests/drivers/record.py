"""Saves the source of the kernels that the pipelines and the benchmark's operations launch.

record.py FOLDER FILTER must run with record-kernels.c preloaded.
"""

import os
import re
import sys
from contextlib import ExitStack
from pathlib import Path

from benchmarks import cases, ours

from drivers import pipelines


def record_as(folder: Path, name: str) -> None:
    os.environ["CLIMG_RECORD_AS"] = str(folder / name)


def launch_once(case: cases.Case) -> None:
    work = case.work()
    with ExitStack() as cleanup:
        images = [ours.upload(array, cleanup) for array in (*work.planes, *work.operation.tables, work.blank)]
        work.operation.ours(*images)()


def main() -> None:
    folder, wanted = Path(sys.argv[1]), re.compile(sys.argv[2])
    pipelines.write_files(folder)
    for pipeline in pipelines.all_pipelines():
        if wanted.search(pipeline.name):
            record_as(folder, pipeline.name)
            if complaint := pipeline.run(folder, Path(os.devnull), []):
                sys.exit(f"{pipeline.name}: {complaint}")
    for _, entry in cases.all_entries():
        for type_name in entry.types:
            if wanted.search(name := f"{entry.label} {type_name}"):
                record_as(folder, name)
                launch_once(cases.Case("", entry, type_name, "720p", has_bar=False))


if __name__ == "__main__":
    main()
