"""The settings page and the playground, in Chromium."""

import re

import pytest
from browser import Browser
from harness import ADMIN, GOOD_KEYS, TOKEN, TRAP, eventually
from selenium.webdriver.common.keys import Keys

FIRST, SECOND = GOOD_KEYS


@pytest.fixture(scope="module")
def chromium():
    with Browser() as browser:
        yield browser


@pytest.fixture
def browser(chromium):
    chromium.resize(1280, 800)
    yield chromium
    # Refusals are logged too. Anything else is a script's error or a breach of the policy.
    faults = [entry for entry in chromium.get_log("browser") if entry["source"] not in ("network", "recommendation")]
    chromium.execute_script("localStorage.clear(); sessionStorage.clear()")
    chromium.get("about:blank")
    assert [entry for entry in faults if entry["level"] == "SEVERE"] == []


@pytest.fixture
def service(serve):
    return serve()


@pytest.fixture
def page(browser, service):
    browser.get(f"{service.url}/#token={ADMIN}")
    browser.until_shown("#console")
    return browser


def stored_keys(service):
    path = service.home / "credentials.json"
    return [key for key in GOOD_KEYS if path.exists() and key in path.read_text()]


def test_the_printed_link_signs_in_and_leaves_no_token_in_the_address(browser, serve):
    service = serve(WEBWELL_ADMIN_TOKEN="")
    browser.get(service.link)
    browser.until_shown("#console")
    assert browser.current_url == f"{service.url}/"
    browser.refresh()
    browser.until_shown("#console")


def test_only_the_settings_token_signs_in(browser, service):
    browser.get(service.url)
    for token, shown, text in [
        ("wrong", "#sign-in-status", "not known"),
        (TOKEN, "#sign-in-status", "WEBWELL_ADMIN_TOKEN"),
        (ADMIN, "#console", "Playground"),
    ]:
        browser.until_shown("#sign-in")
        browser.fill("#token", token + Keys.ENTER)
        browser.until_shown(shown, text)


def test_a_key_is_saved_kept_replaced_and_removed(page, service):
    page.choose("#provider", "tavily")
    assert page.find("#key-state").text == "No key"
    page.fill("#key", FIRST)
    page.save()
    assert (page.find("#key-state").text, page.find("#key").get_property("value")) == ("Key saved", "")
    assert stored_keys(service) == [FIRST]

    page.refresh()
    page.until_shown("#key-state", "Key saved")
    assert FIRST not in page.page_source
    page.click("#search-enabled")
    page.save()
    assert stored_keys(service) == [FIRST]

    page.fill("#key", SECOND)
    page.save()
    assert stored_keys(service) == [SECOND]

    page.click("#remove-key")
    assert stored_keys(service) == [SECOND]
    page.save()
    assert (page.find("#key-state").text, stored_keys(service)) == ("No key", [])


def test_changing_provider_clears_unsaved_input(page, service):
    page.choose("#provider", "tavily")
    page.fill("#key", FIRST)
    page.choose("#provider", "brave")
    assert page.find("#key").get_property("value") == ""
    page.save()
    assert stored_keys(service) == []


def test_a_key_is_tested_before_it_is_saved(page, service, site):
    page.choose("#provider", "tavily")
    for key, expected in [("mistyped-key", "The provider refused the key."), (FIRST, "It works")]:
        page.fill("#key", key)
        assert page.outcome("#test", "#settings-status").startswith(expected)
    assert (site.keys, stored_keys(service)) == (["mistyped-key", FIRST], [])


def test_a_tool_that_is_switched_off_sends_nothing(page, service, site):
    page.click("#fetch-enabled")
    page.save()
    assert page.fetch(f"{site.url}/long") == "TOOL_DISABLED"
    assert "switched off" in page.find("#refusal").text
    assert service.fetch(url=f"{site.url}/long")["error"].startswith("TOOL_DISABLED")
    assert site.paths == []


def test_a_failed_save_says_so_and_keeps_what_was_typed(page, service):
    page.choose("#provider", "tavily")
    page.fill("#key", FIRST)
    service.kill()
    assert "did not answer" in page.outcome("#save", "#settings-status")
    assert page.find("#key").get_property("value") == FIRST


def test_script_tags_are_only_ever_text(page, service, site):
    page.fill('[name="limit"]', "1500")
    for mode in ["raw", ""]:
        page.choose('[name="mode"]', mode)
        assert page.fetch(f"{site.url}/scripts") == "Done"
        assert TRAP in page.until_shown("#output")
    assert "window.trapped" in page.find("#jump").get_property("textContent")
    assert page.fetch(f"{site.url}/absent") == "HTTP_STATUS"
    assert "<script>" in page.find("#refusal").text

    service.save(provider="tavily", api_keys={"tavily": FIRST})
    page.click('[value="search"]')
    page.fill("#query", TRAP)
    assert page.outcome("#search-form button", "#call-status") == "Done"
    assert "window.trapped" in page.until_shown("#output")

    assert page.execute_script("return [window.trapped, document.querySelector('main :is(script, img, svg)')]") == [
        None,
        None,
    ]
    loaded = page.execute_script("return performance.getEntriesByType('resource').map(entry => entry.name)")
    assert all(url.startswith(service.url) and "trap" not in url for url in loaded)


def test_the_playground_shows_the_models_text_and_pages_locally(page, service, site):
    assert page.fetch(f"{site.url}/long") == "Done"
    first = page.until_shown("#output", "untrusted")
    assert re.search(r"Time\s+[\d,]+ ms\s+Size\s+[\d,]+ chars", page.find("#facts").text)
    assert page.outcome("#next", "#call-status") == "Done"
    assert "Day 0:" not in page.until_shown("#output") and not page.find("#range").text.startswith("0")
    assert page.outcome("#previous", "#call-status") == "Done"
    assert page.until_shown("#output") == first
    assert site.paths == ["/long"]


def test_cancelling_ends_the_request(page, site):
    page.fill("#url", f"{site.url}/stall{Keys.ENTER}")
    eventually(site.stalled.is_set)
    assert page.outcome("#cancel", "#call-status") == "Cancelled."
    eventually(site.hung_up.is_set)


def test_the_keyboard_alone_switches_a_tool_off(page, service):
    def tab_to(name):
        for _ in range(20):
            page.switch_to.active_element.send_keys(Keys.TAB)
            if page.switch_to.active_element.get_attribute("id") == name:
                return page.switch_to.active_element
        pytest.fail(f"{name} cannot be reached")

    tab_to("fetch-enabled").send_keys(Keys.SPACE)
    tab_to("save").send_keys(Keys.ENTER)
    page.until_shown("#settings-status", "Saved.")
    assert service.fetch(url="nowhere")["error"].startswith("TOOL_DISABLED")


def test_language_and_theme_are_remembered_and_a_phone_needs_no_sideways_scroll(page, site):
    background = "return getComputedStyle(document.documentElement).backgroundColor"
    before = page.execute_script(background)
    page.click("#language")
    page.click("#theme")
    page.refresh()
    page.until_shown("#save", "保存")
    assert page.execute_script(background) != before

    page.resize(340, 700)
    for _ in ["Chinese", "English"]:
        page.fill('[name="limit"]', "1500")
        page.fetch(f"{site.url}/scripts")
        assert page.execute_script("const root = document.documentElement; return root.scrollWidth <= root.clientWidth")
        page.click("#language")
