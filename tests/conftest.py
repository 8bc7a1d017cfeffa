import os
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tokenizers_impl import InputError
from tokenprism.corpus.plain import lines_of
from tokenprism.pretrained import for_command_line

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

# No deadline: the first example also compiles the kernels.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    if not SHARED_DATA.is_dir():
        pytest.skip("The outside test data, ../shared/data, is not here.")
    return SHARED_DATA


@pytest.fixture(scope="session")
def published():
    """Loads a tokenizer from Hugging Face by name."""

    @cache
    def load(name):
        try:
            return for_command_line(name).tokenizer
        except InputError as error:
            pytest.skip(str(error))

    return load


@pytest.fixture(scope="session")
def flores(shared):
    """Each language's lines, by part."""

    def lines(part):
        paths = sorted((shared / "flores200").glob(f"*.{part}"))
        return {path.stem: lines_of(path.read_text(encoding="utf-8")) for path in paths}

    return {part: lines(part) for part in ("dev", "devtest")}


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"A skip fails in CI. {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session", autouse=True)
def own_folders(tmp_path_factory):
    """No test reads or writes the user's shares."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TOKENPRISM_SHARE_DIR", str(tmp_path_factory.mktemp("shares")))
        patch.setenv("TOKENPRISM_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield
