import asyncio
import contextvars
import threading

import pytest
from webwell import FetchResult, Filter, SearchHit, ToolSet, WebFetchTool, WebSearchTool, WebwellError


class Logging:
    def __init__(self, name, log):
        self.name, self.log = name, log

    def before(self, call):
        self.log.append(f"{self.name} before")

    def after(self, call, result):
        self.log.append(f"{self.name} after {result.error_code}".strip())


def refuse(*_):
    raise WebwellError("BLOCKED_URL", "not today")


def fail(*_):
    raise ZeroDivisionError


def test_before_phases_run_in_order_and_after_phases_in_reverse(site, local):
    log = []
    registry = {"named": Logging("named", log), "unused": Logging("unused", log)}
    tool = WebFetchTool(**local, filters=[Logging("given", log)], filter_registry=registry, filters_name=["named"])
    assert tool.fetch(site.url("/article")).ok
    assert log == ["named before", "given before", "given after", "named after"]


def test_edited_arguments_are_used_and_pass_the_guard(site, local):
    def redirect(call):
        call.url, call.limit = site.url("/article"), 100

    page = WebFetchTool(**local, before_tool_callback=redirect).fetch(site.url("/missing"))
    assert page.title == "Tides" and len(page.content) <= 100
    assert WebFetchTool(filters=[redirect]).fetch("not a URL").error_code == "SSRF_BLOCKED_URL"


def test_a_filter_can_answer_or_refuse(site, local):
    page = WebFetchTool(**local, before_tool_callback=lambda call: FetchResult(content="é")).fetch(site.url("/article"))
    assert (page.content, page.bytes) == ("é", 2)
    log = []
    tool = WebFetchTool(**local, filters=[Logging("outer", log), refuse, Logging("inner", log)])
    page = tool.fetch(site.url("/article"))
    assert (page.error, page.url) == ("BLOCKED_URL: not today", site.url("/article"))
    assert (log, site.requests) == (["outer before", "outer after BLOCKED_URL"], [])


def test_an_after_phase_changes_what_the_model_reads(site, local):
    def redact(call, result):
        result.content = result.content.replace("keeper", "[name]")

    arguments = {"urls": [site.url("/article"), site.url("/moved")]}
    text = ToolSet(**local, after_tool_callback=redact).call("web_fetch", arguments).text
    assert text.count("[name]") == 24 and "keeper" not in text
    output = ToolSet(**local, after_tool_callback=refuse).call("web_fetch", arguments)
    assert output.error_code == "BLOCKED_URL" and "keeper" not in output.text


def test_searches_are_filtered_too(site, local):
    def widen(call):
        call.queries.append(call.tool)

    def replace(call, result):
        result.queries[0].results = [SearchHit(title="Ours", url=site.url("/ours"))]

    found = WebSearchTool(**local, filters=[Filter(widen, replace)]).search("tides")
    assert [query.query for query in found.queries] == ["tides", "web_search"]
    assert [hit.title for hit in found.results] == ["Ours", "Tides"]


@pytest.mark.parametrize(
    "broken, error",
    [
        (fail, ZeroDivisionError),
        (lambda call: False, TypeError),
        (lambda call: setattr(call, "limit", "many"), ValueError),
        (lambda call: FetchResult(error="oops"), ValueError),
        (lambda call: FetchResult(error="NO_SUCH_CODE: oops").raise_for_error(), ValueError),
    ],
)
@pytest.mark.parametrize("is_async", [False, True])
def test_a_broken_filter_stops_the_call_and_is_heard(site, local, broken, error, is_async):
    log = []
    tool = WebFetchTool(**local, filters=[Logging("outer", log), Filter(after=fail), broken])
    with pytest.raises(error):
        asyncio.run(tool.afetch(site.url("/article"))) if is_async else tool.fetch(site.url("/article"))
    assert (log, site.requests) == (["outer before", "outer after CANCELLED"], [])


def test_filters_run_in_the_callers_thread_and_context(site, local):
    user, seen = contextvars.ContextVar("user"), []

    async def note(call):
        await asyncio.sleep(0)
        seen.append((call.section, user.get(), threading.current_thread()))

    async def fetch_as(name):
        user.set(name)
        await tool.afetch(site.url("/article"), section=name)

    async def both():
        await asyncio.gather(fetch_as("a"), fetch_as("b"))

    tool = WebFetchTool(**local, before_tool_callback=note)
    asyncio.run(both())
    assert sorted(seen) == [(name, name, threading.main_thread()) for name in "ab"]
    with pytest.raises(TypeError, match="afetch"):
        tool.fetch(site.url("/article"))


def test_a_filter_can_make_a_call_of_its_own(site, local):
    def fall_back(call, result):
        return result if result.ok else tool.fetch(site.url("/article"))

    tool = WebFetchTool(**local, after_tool_callback=fall_back)
    assert tool.fetch(site.url("/missing")).title == "Tides"
