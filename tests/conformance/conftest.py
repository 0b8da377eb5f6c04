import os
import zlib

import numpy as np
import pytest
from support.binding import climg, device

SEED = int(os.environ.get("CLIMG_TEST_SEED", "0"))


def pytest_addoption(parser):
    parser.addoption("--first-of-each", choices=["function", "file"], help="run only the first case of each")


def pytest_collection_modifyitems(config, items):
    if unit := config.getoption("--first-of-each"):
        firsts = {}
        for item in items:
            firsts.setdefault(item.nodeid.partition("[")[0] if unit == "function" else item.path, item)
        items[:] = firsts.values()


def pytest_report_header():
    return f"device: {climg.device_name(device()).decode()}, CLIMG_TEST_SEED={SEED}"


@pytest.fixture
def rng(request):
    """The same numbers for a test whichever others run."""
    return np.random.default_rng([SEED, zlib.crc32(request.node.name.encode())])
