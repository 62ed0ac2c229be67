"""What a page in Chromium can use up, and what is left afterwards."""

import signal

import pytest
from browser import app, leftovers
from servers import WORDS, eventually


def test_bytes_and_requests_are_bounded(render, site):
    site.serve("/large", "x" * 60_000, "text/plain")
    for path, cause, most in [("/large", "5 times `max_response_bytes`", 9), ("/small", "500 requests", 500)]:
        script = f"""(async () => {{ try {{ for (;;) await fetch("{path}") }} catch {{ show("{WORDS}") }} }})()"""
        page = render(app(site, script), max_response_bytes=100_000)
        assert page["incomplete"] and cause in page["warnings"][0]
        assert site.paths().count(path) <= most


def test_a_page_that_never_rests_is_read_as_it_stands_and_says_so(render, site, held):
    page = render(app(site, f"show('{WORDS}'); fetch('/held')"), timeout=30)
    assert WORDS in page["content"] and page["incomplete"] and "still loading" in page["warnings"][0]


def test_requests_that_wait_for_a_turn_count_against_the_budget(render, site, held):
    script = f"""for (let turn = 0; turn < 16; turn++) fetch("/held?" + turn);
        fetch("/upload", {{method: "POST", body: "x".repeat(600000)}}).catch(() => show("{WORDS}"))"""
    page = render(app(site, script), max_response_bytes=100_000, timeout=30)
    assert WORDS in page["content"] and "5 times `max_response_bytes`" in page["warnings"][1]


def test_a_script_cannot_take_all_memory(render, site):
    # The buffers are never written to, so they take no real memory.
    script = f"""const held = [];
        try {{ while (held.length < 32) held.push(new ArrayBuffer(2 ** 28)) }} catch {{}}
        show(`${{held.length < 16 ? "Stopped" : "Unbounded"}}. {WORDS}`)"""
    assert "Stopped" in render(app(site, script))["content"]


def test_an_endless_script_meets_the_deadline(render, site):
    assert render(app(site, "for (;;);"), timeout=5)["error"].startswith("TIMEOUT")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_outlives_a_killed_webwell(webwell, site, held, ending):
    process = webwell.start("fetch", app(site, "fetch('/held')"), allow=[site], render="auto")
    eventually(lambda: "/held" in site.paths())
    assert len(leftovers(webwell)) > 3
    process.send_signal(ending)
    process.wait()
    eventually(lambda: not leftovers(webwell))


def test_a_cancelled_call_ends_its_browser(webwell, site, held):
    server, send = webwell.mcp(allow=[site], render="auto", timeout=3000)
    send("tools/call", {"name": "web_fetch", "arguments": {"url": app(site, "fetch('/held')")}}, id=2)
    eventually(lambda: "/held" in site.paths())
    send("notifications/cancelled", {"requestId": 2})
    eventually(lambda: not leftovers(webwell))
    assert server.poll() is None
    server.communicate()
