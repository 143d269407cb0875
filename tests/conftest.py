import signal

import pytest

# A shell ignores these for a run in the background, and the programs under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
    signal.signal(signal.SIGHUP, lambda *_: None)


@pytest.hookimpl(trylast=True)
def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter is None or hasattr(config, "workerinput"):
        return
    count = {kind: len(reports) for kind, reports in reporter.stats.items()}
    failed = count.get("failed", 0) + count.get("error", 0)
    skipped = f", {count['skipped']} skipped" if "skipped" in count else ""
    reporter.write_line(f"{count.get('passed', 0)} passed, {failed} failed{skipped}")
