from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def no_other_drivers(tmp_path, monkeypatch):
    """Each test starts in an empty folder, on a machine that seems to have no OpenCL driver."""
    for name, variable in [("vendors", "OCL_ICD_VENDORS"), ("data", "XDG_DATA_HOME"), ("cache", "XDG_CACHE_HOME")]:
        (tmp_path / name).mkdir()
        monkeypatch.setenv(variable, str(tmp_path / name))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def saved():
    """Results in format 1, with made-up figures that are easy to check and names that are hard to print."""
    return Path(__file__).parent / "results-format-1.json"
