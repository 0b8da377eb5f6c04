"""Runs pipelines through gst-launch-1.0 and reads their clbench reports."""

import json
import os
import signal
import subprocess
import threading
import time
from pathlib import Path
from typing import Any

from support.binding import BUILD

LIMIT_SECONDS = 60


class PipelineError(Exception):
    pass


def launch(description: str, folder: Path, play_seconds: float | None = None, **variables: str) -> None:
    """Runs to the end of the stream, which is brought on `play_seconds` after the pipeline starts playing."""
    command = ["gst-launch-1.0", "--no-fault", "--eos-on-shutdown", *description.split()]
    environment = {**os.environ, "GST_PLUGIN_PATH": str(BUILD.resolve() / "gst"), "LC_ALL": "C", **variables}
    with subprocess.Popen(
        command, cwd=folder, env=environment, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as process:
        assert process.stdout
        watchdog = threading.Timer(LIMIT_SECONDS, process.kill)
        watchdog.daemon = True
        watchdog.start()
        complaints = []
        for line in process.stdout:
            if play_seconds and line.startswith("New clock"):
                time.sleep(play_seconds)
                process.send_signal(signal.SIGINT)
                play_seconds = None
            elif line.startswith(("ERROR", "WARNING: erroneous")):
                complaints.append(line.strip())
                process.kill()  # after an error it would wait for an end of stream that never comes
        watchdog.cancel()
    if complaints or process.returncode:
        raise PipelineError(complaints[0] if complaints else f"gst-launch-1.0 ended with {process.returncode}")


def reports(stream: str, count: int, folder: Path, seconds: float, **variables: str) -> list[dict[str, Any]]:
    """Plays `count` copies of a stream in one process. `{report}` stands for each one's report file."""
    paths = [folder / f"report{index}.json" for index in range(count)]
    for path in paths:
        path.unlink(missing_ok=True)
    launch(" ".join(stream.format(report=path.name) for path in paths), folder, seconds, **variables)
    if not all(path.exists() for path in paths):
        raise PipelineError("clbench wrote no report")
    return [json.loads(path.read_text()) for path in paths]
