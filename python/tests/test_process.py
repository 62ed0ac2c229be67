"""Threads, event loops, signals, forks and child processes. The tests wait for events, and time nothing."""

import asyncio
import multiprocessing
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import webwell
from conftest import PATIENCE, PDF
from webwell import WebFetchTool

COMMAND = Path(sys.executable).with_name("webwell")
NO_DEADLINE = 10 * PATIENCE


def start(*command):
    # A job that a shell put in the background inherits an ignored SIGINT.
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, preexec_fn=restore)


def test_threads_fetch_at_the_same_time(site, local):
    with ThreadPoolExecutor(2) as pool:
        pages = pool.map(WebFetchTool(**local, timeout=PATIENCE).fetch, [site.url("/meeting")] * 2)
    assert [page.content for page in pages] == ["met", "met"]


def test_async_calls_are_not_limited_by_a_thread_pool(site, local):
    async def gather():
        return await asyncio.gather(*(tool.afetch(site.url("/meeting")) for _ in range(60)))

    tool, site.meeting = WebFetchTool(**local, timeout=PATIENCE), type(site.meeting)(60)
    assert [page.content for page in asyncio.run(gather())] == ["met"] * 60


def test_cancelling_a_task_ends_its_request_and_runs_after_phases(site, local):
    async def cancel():
        task = asyncio.create_task(tool.afetch(site.url("/stall")))
        assert await asyncio.to_thread(site.stalled.wait, PATIENCE)
        task.cancel()
        await task

    codes = []
    note = lambda call, result: codes.append(result.error_code)  # noqa: E731
    tool = WebFetchTool(**local, timeout=NO_DEADLINE, after_tool_callback=note)
    with pytest.raises(asyncio.CancelledError):
        asyncio.run(cancel())
    assert site.hung_up.wait(PATIENCE) and codes == ["CANCELLED"]
    assert tool.fetch(site.url("/article")).ok


def test_ctrl_c_ends_a_blocking_call(site, local):
    script = f"""
import webwell
note = lambda call, page: print(page.error_code)
tool = webwell.WebFetchTool(**{local}, timeout={NO_DEADLINE}, after_tool_callback=note)
try:
    tool.fetch("{site.url("/stall")}")
except KeyboardInterrupt:
    print("interrupted")
"""
    child = start(sys.executable, "-c", script)
    assert site.stalled.wait(PATIENCE)
    child.send_signal(signal.SIGINT)
    assert child.communicate(timeout=PATIENCE) == ("CANCELLED\ninterrupted\n", "")


def test_ctrl_c_ends_the_command(site):
    child = start(COMMAND, "fetch", "--timeout", str(NO_DEADLINE), "--allow-address", site.address, site.url("/stall"))
    assert site.stalled.wait(PATIENCE)
    child.send_signal(signal.SIGINT)
    assert "Traceback" not in child.communicate(timeout=PATIENCE)[1]
    assert child.returncode != 0


def test_ctrl_c_ends_the_conversion_of_a_pdf():
    # This worker interrupts its parent and then never answers.
    script = f"""
import webwell._options
webwell._options.command = lambda: ["/bin/sh", "-c", "kill -INT $PPID; exec sleep {NO_DEADLINE}"]
try:
    webwell.extract({PDF})
except KeyboardInterrupt:
    print("interrupted")
"""
    assert start(sys.executable, "-c", script).communicate(timeout=PATIENCE) == ("interrupted\n", "")


def test_the_interpreter_exits_cleanly_with_calls_in_flight(site, local):
    script = f"""
import asyncio, threading, webwell
tool = webwell.WebFetchTool(**{local})
threading.Thread(target=tool.fetch, args=["{site.url("/stall")}"], daemon=True).start()
async def main():
    tasks = [asyncio.create_task(tool.afetch("not a URL")) for _ in range(50)]
    print((await tasks[0]).error_code)
asyncio.run(main())
"""
    for _ in range(5):
        child = start(sys.executable, "-c", script)
        assert (*child.communicate(timeout=PATIENCE), child.returncode) == ("INVALID_URL\n", "", 0)


def test_a_tool_works_in_a_forked_child(site, local):
    def in_child():
        titles.put((tool.fetch(url).title, asyncio.run(tool.afetch(url)).title))

    context, tool, url = multiprocessing.get_context("fork"), WebFetchTool(**local), site.url("/article")
    assert tool.fetch(url).ok
    titles = context.Queue()
    child = context.Process(target=in_child, daemon=True)
    child.start()
    assert titles.get(timeout=PATIENCE) == ("Tides", "Tides")
    child.join(PATIENCE)
    assert child.exitcode == 0 and tool.fetch(url).ok


def test_the_pdf_child_imports_nothing_from_the_working_directory(tmp_path, monkeypatch):
    for name in "_native", "webwell", "sitecustomize", "encodings":
        (tmp_path / f"{name}.py").write_text("open('imported', 'w'); raise SystemExit(3)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert "closes at noon" in webwell.extract(PDF).content
    assert not (tmp_path / "imported").exists()


def test_a_crash_of_the_pdf_child_is_an_error(site, local):
    tool = WebFetchTool(**local, pdf_worker=["/bin/sh", "-c", "kill -KILL $$"])
    assert tool.fetch(site.url("/notice.pdf")).error_code == "EXTRACTION_FAILED"


def test_the_command(tmp_path):
    (tmp_path / "notice.pdf").write_bytes(PDF)
    assert subprocess.check_output([COMMAND, "--version"], text=True) == f"webwell {webwell.__version__}\n"
    assert "closes at noon" in subprocess.check_output([COMMAND, "extract", "notice.pdf"], text=True)
    assert subprocess.run([COMMAND, "extract", "missing.html"]).returncode == 1
    assert subprocess.run([COMMAND, "no-such-command"]).returncode == 2
