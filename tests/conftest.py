import os

import pytest

# Tests run side by side, and threads competing for the same cores slow them all.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")
# Messages then spell our command alike, however pytest was started.
os.environ["MLCOURSE_COMMAND"] = "mlcourse"


def pytest_collection_modifyitems(items):
    """Gives each slow test an hour, since it may first have to build another system."""
    for item in items:
        if item.get_closest_marker("slow"):
            item.add_marker(pytest.mark.timeout(3600))
