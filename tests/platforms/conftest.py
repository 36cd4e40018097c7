from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from tests.browser.conftest import chromium, page  # noqa: F401
from tests.course import ROOT


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = str(tmp_path_factory.mktemp("dist"))
    (path,) = WheelBuilder(str(ROOT)).build(directory=folder, versions=["standard"])
    return Path(path)
