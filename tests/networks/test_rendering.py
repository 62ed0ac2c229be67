"""Script pages in a real Chromium."""

import gzip
import json
import shutil
import signal
import socket
import threading
from pathlib import Path

import pytest
from servers import WORDS, eventually

PAGES = Path(__file__).parent / "pages"
ARTICLE = f"<!doctype html><title>Survey</title><article><h1>Served</h1>{f'<p>{WORDS}</p>' * 5}</article>"
CARRIED = {f"/{scope}-{kind}" for scope in ["page", "framed", "worker", "service"] for kind in ["fetch", "socket"]}
CARRIED |= {"/shared-fetch", "/frame", "/object", "/xhr", "/script", "/style", "/prefetch", "/by-name"}
CARRIED |= {"/by-localhost", "/bounced-frame", "/bounced-fetch"}


def app(site, script, path="/", **headers):
    """Serves an empty shell that runs `script`."""
    site.serve("/app.js", (PAGES / "app.js").read_text(), "text/javascript")
    shell = "<!doctype html><title>Survey</title><noscript>You need to enable JavaScript to run this app.</noscript>"
    shell += f'<div id="root"></div><script src="/app.js"></script><script>{script}</script>'
    return site.serve(path, shell, **headers)


def program(path, script):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/bash\n{script}\n")
    path.chmod(0o755)
    return path


def leftovers(webwell):
    """The browser's folders, and the processes that name one or work in one."""
    found = list(webwell.temporary.iterdir())
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if str(webwell.temporary) in f"{(process / 'cmdline').read_bytes()} {(process / 'cwd').readlink()}":
                found.append(process)
        except OSError:
            continue
    return found


@pytest.fixture
def render(webwell, site):
    def fetch(url, allow=(), render="auto", **options):
        return webwell.fetch(url, allow=[site, *allow], render=render, **options)

    yield fetch
    eventually(lambda: not leftovers(webwell))


@pytest.fixture
def held(site):
    """Makes /held wait until the test is over."""
    over = threading.Event()
    site.routes["/held"] = lambda _: over.wait() and site.default
    yield
    over.set()


def test_a_client_rendered_page_is_read(render, site):
    site.routes["/api"] = lambda request: (200, {"Content-Encoding": "gzip"}, gzip.compress(request.body))
    body = json.dumps(f"{WORDS} Café 苍鹭 <a href='tides'>tides</a>")
    script = f"""alert(1); history.pushState(0, "", "/guide/");
        const card = document.body.appendChild(document.createElement("div"));
        card.attachShadow({{mode: "open"}}).innerHTML = "<p>From a component</p>";
        card.title = "😀".slice(0, 1);
        showFrom("/api", {{method: "POST", body: {body}}})"""
    url = app(site, script, content_type="text/html; charset=utf-8")
    unrendered = render(url, render="off")["error"]
    assert unrendered.startswith("NEEDS_JAVASCRIPT") and "`render`" in unrendered

    site.requests.clear()
    page = render(url, mode="full", user_agent="survey/1")
    assert f"{WORDS} Café 苍鹭 [tides]({site.url}/guide/tides)" in page["content"]
    assert "From a component" in page["content"] and "enable JavaScript" not in page["content"]
    assert (page["url"], page["status_code"], page["title"]) == (f"{site.url}/guide/", 200, "Survey")
    assert (page["incomplete"], page["warnings"]) == (False, [])
    assert site.paths() == ["/", "/app.js", "/api"]
    assert set(site.seen("User-Agent").values()) == {"survey/1"}


def test_late_text_is_waited_for_and_a_route_reaches_the_script(render, site):
    url = app(site, f"setTimeout(() => show(location.hash + ' {WORDS}'), 2000)")
    assert f"/birds {WORDS}" in render(f"{url}#/birds")["content"]


def test_always_renders_a_page_that_auto_leaves_alone(render, site):
    url = site.serve("/", ARTICLE + "<script>document.querySelector('p').append(' Scripted')</script>")
    plain = render(url)["content"]
    assert WORDS in plain and "Scripted" not in plain
    assert "Scripted" in render(url, render="always")["content"]


def test_text_walls_and_errors_never_start_a_browser(render, site, tmp_path):
    options = {"render": "always", "chromium_path": tmp_path / "absent"}
    assert render(site.url, **options)["content"] == WORDS
    assert render(app(site, "", "/wall", cf_mitigated="challenge"), **options)["error"].startswith("BOT_CHALLENGE")
    assert render(app(site, "", "/gone", status=404), **options)["error"].startswith("HTTP_STATUS")
    assert "`chromium_path`" in render(app(site, ""), **options)["error"]


def test_a_missing_or_broken_browser_says_what_to_do(render, site, tmp_path):
    url = app(site, "")
    missing = render(url, env={"PATH": str(tmp_path)})["error"]
    assert missing.startswith("NEEDS_JAVASCRIPT") and "apt install chromium" in missing
    broken = render(url, chromium_path=program(tmp_path / "broken", "echo no libnss3 >&2"))["error"]
    assert "no libnss3" in broken and "`chromium_path`" in broken


def test_a_scripted_navigation_is_a_hop_and_takes_cookies_along(render, site):
    site.redirect("/next", "/last")
    app(site, f"show(document.cookie + localStorage.kept + ' {WORDS}')", "/last")
    url = app(site, "document.cookie = 'b=2'; localStorage.kept = '!'; location = '/next'", Set_Cookie="a=1")
    page = render(url, max_redirects=2)
    assert page["url"] == f"{site.url}/last" and all(part in page["content"] for part in ["a=1", "b=2", "!"])
    assert sorted(site.seen("Cookie")["/next"].split("; ")) == ["a=1", "b=2"]
    assert render(url, max_redirects=1)["error"].startswith("TOO_MANY_REDIRECTS")
    assert site.requests[-1].path == "/next"
    # The profile was fresh.
    assert [request.headers["Cookie"] for request in site.requests if request.path == "/"] == [None, None]


def test_a_scripted_navigation_obeys_the_guard_robots_and_status(render, site, tripwire):
    url = app(site, f"location = '{tripwire.url}/page'")
    assert render(url)["error"].startswith("SSRF_BLOCKED_URL") and tripwire.connections == 0
    tripwire.serve("/robots.txt", "User-agent: *\nDisallow: /page", "text/plain")
    assert render(url, allow=[tripwire], respect_robots="true")["error"].startswith("ROBOTS_DISALLOWED")
    tripwire.serve("/page", "gone", "text/plain", status=410)
    assert render(url, allow=[tripwire])["status_code"] == 410


@pytest.fixture
def datagrams():
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.setblocking(False)
        yield listener


def tripwire_page(site, tripwire, datagrams):
    query = f"?target={tripwire.address}&udp={datagrams.getsockname()[1]}"
    site.serve("/tripwire.js", (PAGES / "tripwire.js").read_text(), "text/javascript")
    site.serve("/framed", '<script src="/tripwire.js"></script>')
    for kind in ["frame", "fetch"]:
        site.redirect(f"/bounce/{kind}", f"{tripwire.url}/bounced-{kind}")
    return app(site, '</script><script src="/tripwire.js">') + query


def chromium_without(tmp_path, pattern):
    """Chromium less some of its flags. WebRTC would skip loopback, and here there is nothing else."""
    script = f"""for flag; do [[ $flag == {pattern} ]] || flags+=("$flag"); done
        exec {shutil.which("chromium")} "${{flags[@]}}" --allow-loopback-in-peer-connection"""
    return program(tmp_path / "wrapped", script)


@pytest.mark.parametrize("exempt", [False, True])
def test_requests_reach_the_tripwire_only_if_it_is_exempted(render, site, tripwire, datagrams, hosts, tmp_path, exempt):
    mailer = program(tmp_path / "bin/xdg-email", f"touch {tmp_path}/mailed")
    shutil.copy(mailer, mailer.with_name("xdg-open"))
    env = {**hosts("tripwire.test"), "PATH": f"{mailer.parent}:/usr/bin:/bin"}
    url, chromium = tripwire_page(site, tripwire, datagrams), chromium_without(tmp_path, "none")
    page = render(url, allow=[tripwire] * exempt, env=env, chromium_path=chromium, mode="full")
    assert "come to an end" in page["content"], page["error"]
    if exempt:
        assert set(tripwire.paths()) == CARRIED
    else:
        assert tripwire.connections == 0
        assert "SSRF_BLOCKED_URL" in page["warnings"][0]
    with pytest.raises(BlockingIOError):
        datagrams.recv(1)
    assert not (tmp_path / "mailed").exists()


def test_webrtc_would_reach_the_tripwire_without_our_flags(render, site, tripwire, datagrams, tmp_path):
    render(tripwire_page(site, tripwire, datagrams), chromium_path=chromium_without(tmp_path, "*webrtc-ip*"))
    assert datagrams.recv(1)


def test_a_key_never_leaves_in_a_url(render, site):
    key = "tvly-canary-0123456789abcdef"
    script = f"""const socket = new WebSocket("ws://{site.address}/{key}");
        socket.onerror = socket.onopen = () => fetch("/{key}").finally(() => showFrom("/api"))"""
    page = render(app(site, script), env={"TAVILY_API_KEY": key})
    assert WORDS in page["content"] and key not in json.dumps(page)
    assert site.paths() == ["/", "/app.js", "/api"]


def test_operator_headers_go_only_from_the_page_to_its_origin(render, site, sites):
    other = sites()
    site.redirect("/detour", other.redirect("/back", f"{site.url}/returned"))
    other.serve("/frame", f'<script src="{site.url}/from-frame"></script>')
    script = f"""const frame = document.body.appendChild(document.createElement("iframe"));
        frame.src = "{other.url}/frame";
        frame.onload = () => fetch("/detour").finally(() => showFrom("/api"))"""
    render(app(site, script), allow=[other], headers=json.dumps({site.url: {"X-Token": "canary"}}))
    own = dict.fromkeys(["/", "/app.js", "/detour", "/api"], "canary")
    assert site.seen("X-Token") == {**own, "/returned": None, "/from-frame": None}
    assert other.seen("X-Token") == {"/frame": None, "/back": None}


def test_tls_errors_are_respected_and_ca_file_is_honoured(render, site, sites, authority):
    api = sites(authority.server_context())
    url = app(site, f"showFrom('{api.url}/api').catch(() => show('The interface is out of reach. {WORDS[:60]}'))")
    refused = render(url, allow=[api])
    assert "out of reach" in refused["content"] and "`ca_file`" in refused["warnings"][0] and not api.requests
    assert WORDS in render(url, allow=[api], ca_file=authority.root)["content"]


def test_a_page_cannot_read_another_origin(render, site, tripwire):
    tripwire.serve("/private", "canary", "text/plain")
    url = app(site, f"showFrom('{tripwire.url}/private').catch(() => showFrom('/api'))")
    assert WORDS in render(url, allow=[tripwire])["content"]


def test_requests_and_websockets_take_the_proxy_and_nothing_else_does(render, site, sites, proxy):
    feed = sites()
    url = app(site, f"new WebSocket('ws://{feed.address}/').onmessage = (event) => show(event.data)")
    assert WORDS in render(url, allow=[feed], proxy=proxy.url, proxy_resolves="true")["content"]
    assert proxy.carried(feed.address) and proxy.carried(f"{site.port}")
    lines = [line for line in proxy.log.read_text().splitlines() if "Request" in line or "client[" in line]
    assert lines and all("127.0.0.1" in line.rpartition("): ")[2] for line in lines)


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


def test_a_page_that_stays_empty_is_an_error(render, site):
    assert "no text in a browser either" in render(app(site, ""), timeout=30)["error"]


def test_an_endless_script_meets_the_deadline(render, site):
    assert render(app(site, "for (;;);"), timeout=5)["error"].startswith("TIMEOUT")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_nothing_outlives_a_killed_webwell(webwell, site, held, ending):
    process = webwell.start("fetch", app(site, "fetch('/held')"), allow=[site], render="auto")
    eventually(lambda: "/held" in site.paths())
    assert len(leftovers(webwell)) > 3
    process.send_signal(ending)
    process.wait()
    eventually(lambda: not leftovers(webwell))


def test_a_cancelled_call_ends_its_browser(webwell, site, held):
    server = webwell.start("mcp", allow=[site], render="auto", timeout=3000)

    def send(method, params, **more):
        print(json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}), file=server.stdin, flush=True)

    client = {"name": "test", "version": "1"}
    send("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}, id=1)
    server.stdout.readline()
    send("notifications/initialized", {})
    send("tools/call", {"name": "web_fetch", "arguments": {"url": app(site, "fetch('/held')")}}, id=2)
    eventually(lambda: "/held" in site.paths())
    send("notifications/cancelled", {"requestId": 2})
    eventually(lambda: not leftovers(webwell))
    assert server.poll() is None
    server.communicate()
