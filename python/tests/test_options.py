import asyncio
import ipaddress
import re
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import pytest
import webwell
from webwell import OptionError, ToolSet, WebFetchTool, WebSearchTool, _native, _options


def configure(*words, stdin=""):
    subprocess.run([sys.executable, "-m", "webwell", "config", *words], input=stdin, text=True, check=True)


def test_the_typed_keywords_are_the_librarys_options_and_our_own():
    """After adding an option to the library, add it to `Options` in python/webwell/_options.py."""
    assert {*webwell.Options.__annotations__, *_options._SERVICE_ONLY} == {*_native.OPTIONS, *_options._OWN_TYPES}


def test_the_manual_describes_our_own_keywords():
    manual = (Path(__file__).parents[2] / "docs/python.md").read_text()
    assert [name for name in _options._OWN_TYPES if f"`{name}`" not in manual] == []


@pytest.mark.parametrize(
    "name, value",
    [
        ("max_redirect", 3),
        ("max_redirect", None),
        ("max_redirects", -1),
        ("max_redirects", 10**30),
        ("timeout", float("nan")),
        ("timeout", object()),
        ("user_agent", "\ud800"),
        ("allowed_domains", ["https://a.test/"]),
        ("allowed_domains", b"a.test"),
        ("allowed_hosts", ["a.test"]),
        ("site_rate", 0),
        ("redis", "canary"),
        ("store_ttl_seconds", -1),
        ("filters_name", ["nobody"]),
        ("filters", [3]),
        ("filters", print),
        ("before_tool_callback", "print"),
        ("provider", "altavista"),
        ("api_keys", "canary"),
        ("api_keys", {"brave": ["canary"]}),
        ("searxng_base_url", "nowhere"),
        ("read_settings", "no"),
        ("share_results_with", 1),
        ("pdf_worker", "webwell pdf-worker"),
        ("tools", ["shell"]),
    ],
)
def test_a_wrong_option_is_named(name, value):
    with pytest.raises(OptionError, match=rf"\b{name}\b") as raised:
        ToolSet(**{name: value})
    assert isinstance(raised.value, ValueError) and "canary" not in str(raised.value)


def test_a_misspelling_gets_a_suggestion():
    with pytest.raises(OptionError, match=re.escape("did you mean `allowed_domains`?")):
        WebFetchTool(allow_domains=["a.test"])


def test_pythons_own_types_are_understood():
    tool = WebFetchTool(
        timeout=timedelta(seconds=5),
        max_response_bytes=1e6,
        allowed_addresses=[ipaddress.ip_network("10.0.0.0/8")],
        blocked_domains={"a.test"},
        proxy=None,
    )
    assert tool.check("http://10.1.2.3/") == ""
    assert tool.check("http://www.a.test/").startswith("BLOCKED_URL")
    assert WebFetchTool(allowed_domains=[]).check("http://a.test/").startswith("BLOCKED_URL")


def test_keywords_beat_the_environment_which_beats_the_file(site, local, home, monkeypatch):
    def sent(**options):
        WebFetchTool(**local, **options).fetch(site.url("/article"))
        return site.requests[-1][1]["User-Agent"]

    home.mkdir()
    (home / "config.json").write_text('{"version": 1, "options": {"user_agent": "file"}}')
    monkeypatch.setenv("WEBWELL_USER_AGENT", "variable")
    assert sent(user_agent="keyword") == "keyword"
    assert sent() == sent(user_agent=None) == "variable"
    assert sent(read_environment=False) == "file"
    assert sent(read_environment=False, read_settings=False) == f"webwell/{webwell.__version__}"


def test_a_request_that_would_wait_too_long_is_rate_limited(site, local):
    # The filter makes the record cross into Python and back.
    tool = WebFetchTool(**local, site_rate=0.001, after_tool_callback=lambda call, page: page)
    assert [tool.fetch(site.url("/article")).error_code for _ in range(2)] == ["", "RATE_LIMITED"]


def test_a_search(site, local):
    tool = WebSearchTool(**local)
    found = tool.search("neap tides", num_results=3, recency="week")
    assert [(hit.title, hit.url, hit.snippet) for hit in found.results] == [
        ("Tides", site.url("/article"), "On tides.")
    ]
    assert found.queries[0].provider == "searxng" and "time_range=week" in site.requests[0][0]
    assert [query.query for query in asyncio.run(tool.asearch(["a", "b"])).queries] == ["a", "b"]
    assert tool.search("tides", recency="decade").error.startswith("INVALID_ARGS: recency")
    assert "On tides." in WebFetchTool(**local, share_results_with=tool).fetch(response_id=found.response_id).content


def test_where_keys_come_from(site, home, monkeypatch):
    def sent(**options):
        WebSearchTool(provider="brave", **options).search("tides").raise_for_error()
        return site.requests[-1][1]["X-Subscription-Token"]

    monkeypatch.setenv("WEBWELL_BRAVE_BASE_URL", site.url())
    monkeypatch.setenv("BRAVE_API_KEY", "key-from-the-variable")
    assert sent() == "key-from-the-variable"
    assert not home.exists()
    configure("set-key", "brave", stdin="key-that-was-saved")
    files = {path: path.read_bytes() for path in home.iterdir()}
    assert sent() == "key-that-was-saved"
    assert sent(read_settings=False) == "key-from-the-variable"
    assert sent(api_keys={"brave": "key-from-a-keyword"}) == "key-from-a-keyword"
    assert files == {path: path.read_bytes() for path in home.iterdir()}

    tool = WebSearchTool(provider="brave", api_keys={"brave": "key-from-a-keyword"})
    for key in "key-from-a-keyword", "key-that-was-saved":
        assert tool.search(f"what is {key}").error_code == "INVALID_ARGS"
    assert WebSearchTool(provider="brave", api_keys={"brave": ""}).search("a").error_code == "PROVIDER_NOT_CONFIGURED"


def test_a_saved_switch_reaches_a_tool_that_exists(site, local):
    tool = WebFetchTool(**local)
    configure("set", "fetch_enabled", "false")
    assert (tool.fetch(site.url("/article")).error_code, tool.names(), site.requests) == ("TOOL_DISABLED", [], [])
