import os
import sysconfig

import pytest

from tests.engine.warm import processes


@pytest.fixture(autouse=True)
def own_jupyter(monkeypatch, tmp_path_factory):
    """Kernels come from this environment, and touch none of the user's Jupyter files."""
    home = tmp_path_factory.mktemp("jupyter")
    for name in ("IPYTHONDIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(home / name))
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    processes.fork_kernels(monkeypatch.setattr)
