"""The part of `jax_suite.py` that runs inside pytest: it picks the tests, and records each outcome."""

from collections.abc import Generator
from pathlib import Path

import jax
import jax._src
import pytest
from record import STARTED, Record, is_sampled

RECORD = pytest.StashKey[Record]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--record", type=Path)
    parser.addoption("--share", type=float)
    parser.addoption("--failures-of", type=Path)


def pytest_configure(config: pytest.Config) -> None:
    config.stash[RECORD] = Record(config.getoption("record"))
    # The tests import a few helpers that the wheel leaves out.
    jax._src.__path__.append(str(Path("jax/_src").resolve()))


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    record, other = config.stash[RECORD], config.getoption("failures_of")
    if other:
        wanted = set(Record(other).named("failed"))
    else:
        assert jax.devices()[0].device_kind == "plimsoll"
        names = [item.nodeid for item in items]
        wanted = {name for name in names if is_sampled(name, config.getoption("share"), seed=0)}
    items[:] = [item for item in items if item.nodeid in wanted] if other else items
    for item in items:
        if item.nodeid not in record.entries:
            record.add(item.nodeid, "not run")
    wanted &= set(record.named("not run"))
    items[:] = [item for item in items if item.nodeid in wanted]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, object, object]:
    record = item.config.stash[RECORD]
    record.add(item.nodeid, STARTED)
    try:
        result = yield
    except KeyboardInterrupt:
        record.add(item.nodeid, "not run")
        raise
    if record.entries[item.nodeid].outcome == STARTED:
        record.add(item.nodeid, "passed")
    return result


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """A test has a report for each phase and each subtest, and fails if any of them does."""
    report = yield
    record = item.config.stash[RECORD]
    if not report.passed and record.entries[item.nodeid].outcome != "failed":
        record.add(
            item.nodeid, report.outcome, call.excinfo.exconly()[:1000] if call.excinfo else ""
        )
    return report
