"""Tinyproxy, microsocks and the proxy variables."""

import json

import pytest
from servers import WORDS, free_port

VARIABLES = [case(f"{name}_proxy") for name in ["http", "https", "all"] for case in [str.lower, str.upper]]
RESULTS = json.dumps({"results": [{"url": "https://a.test/", "title": "Herons", "content": WORDS}]})


def test_a_tunnel_goes_to_the_address_that_was_checked(webwell, proxy, sites, authority, hosts):
    for site, scheme in [(sites(), "http"), (sites(authority.server_context()), "https")]:
        options = {"proxy": proxy.url, "ca_file": authority.root, "env": hosts("site.test")}
        assert webwell.fetch(f"{scheme}://site.test:{site.port}/", allow=[site], **options)["content"] == WORDS
        assert proxy.carried(site.address)
        assert site.seen("Host") == {"/": f"site.test:{site.port}"}
        assert site.seen("Proxy-Authorization") == {"/": None}
    assert "site.test" not in proxy.log.read_text()


@pytest.mark.parametrize("resolves", ["false", "true"])
def test_the_guard_stays_on_behind_a_proxy(webwell, proxy, site, tripwire, resolves):
    options = {"proxy": proxy.url, "proxy_resolves": resolves}
    urls = [tripwire.url, f"http://localhost:{tripwire.port}/", site.redirect("/away", tripwire.url)]
    for url in urls:
        assert webwell.fetch(url, allow=[site], **options)["error"].startswith("SSRF_BLOCKED_URL")
    assert tripwire.connections == 0
    for url in urls:
        assert webwell.fetch(url, allow=[site, tripwire], **options)["content"] == WORDS


def test_a_name_that_only_the_proxy_knows_needs_proxy_resolves(webwell, proxy, site, hosts):
    url, options = f"http://behind.test:{site.port}/", {"proxy": proxy.url, "env": hosts("site.test")}
    error = webwell.fetch(url, **options)["error"]
    assert error.startswith("DNS_ERROR") and "`proxy_resolves`" in error
    blocked = webwell.fetch(url, proxy_resolves="true", block_domain="behind.test", **options)
    assert blocked["error"].startswith("BLOCKED_URL") and site.connections == 0
    assert webwell.fetch(url, proxy_resolves="true", **options)["content"] == WORDS
    assert site.seen("Proxy-Authorization") == {"/": None}


@pytest.mark.parametrize("resolves", ["false", "true"])
@pytest.mark.parametrize("credentials", ["", "keeper:canary@"])
def test_missing_or_wrong_credentials_name_the_option(webwell, proxy, site, credentials, resolves):
    url = f"{proxy.scheme}://{credentials}{proxy.address}"
    error = webwell.fetch(site.url, allow=[site], proxy=url, proxy_resolves=resolves)["error"]
    assert "user:password@ in `proxy`" in error and "canary" not in error
    assert site.connections == 0


def test_credentials_may_be_percent_encoded(webwell, proxy, site):
    assert webwell.fetch(site.url, allow=[site], proxy=proxy.url.replace("her-on", "her%2Don"))["content"] == WORDS


def test_a_proxy_that_is_down_or_of_the_other_kind_is_named_and_never_bypassed(webwell, proxy, site):
    other_kind = f"{'socks5' if proxy.scheme == 'http' else 'http'}://{proxy.address}"
    for url in [f"{proxy.scheme}://127.0.0.1:{free_port()}", other_kind]:
        assert "`proxy`" in webwell.fetch(site.url, allow=[site], proxy=url, timeout=5)["error"]
    assert site.connections == 0


def test_providers_use_the_proxy(webwell, proxy, site, hosts):
    site.serve("/search", RESULTS, "application/json")
    env = {"SEARXNG_BASE_URL": f"http://behind.test:{site.port}", **hosts("site.test")}

    def search(**options):
        return json.dumps(webwell.record("search", "herons", provider="searxng", env=env, **options))

    assert "`proxy`" in search()
    assert "user:password@ in `proxy`" in search(proxy=f"{proxy.scheme}://keeper:wrong@{proxy.address}")
    assert site.connections == 0
    assert WORDS in search(proxy=proxy.url)


@pytest.mark.parametrize("variable", VARIABLES)
def test_a_proxy_variable_counts_only_when_trusted(webwell, sites, tripwire, authority, variable):
    plain, secure = sites(), sites(authority.server_context())
    plain.serve("/search", RESULTS, "application/json")
    env = {variable: tripwire.url, "SEARXNG_BASE_URL": plain.url}
    options = {"allow": [plain, secure], "ca_file": authority.root, "env": env}
    assert [webwell.fetch(site.url, **options)["content"] for site in [plain, secure]] == [WORDS, WORDS]
    assert WORDS in json.dumps(webwell.record("search", "herons", provider="searxng", **options))
    assert tripwire.connections == 0

    tripwire.default = 403, {}, ""
    for site in [plain, secure]:
        webwell.fetch(site.url, trust_env_proxy="true", **options)
    proxied = {"http_proxy": [plain], "https_proxy": [secure], "all_proxy": [plain, secure]}[variable.lower()]
    assert tripwire.paths() == [site.address for site in proxied]


def test_an_ignored_variable_is_named_when_the_network_fails(webwell, tripwire, hosts):
    env = {"HTTPS_PROXY": tripwire.url, **hosts("site.test")}
    assert "`trust_env_proxy`" in webwell.fetch("https://behind.test/", env=env)["error"]


@pytest.mark.parametrize("variable", ["no_proxy", "NO_PROXY"])
def test_no_proxy_hosts_go_direct_with_the_full_check(webwell, site, tripwire, hosts, variable):
    named = f"http://site.test:{site.port}/"
    for listed, url in [("a.test, .site.test", named), ("*", site.url), (site.address, site.url)]:
        env = {"ALL_PROXY": tripwire.url, variable: listed, **hosts("site.test")}
        options = {"env": env, "trust_env_proxy": "true", "proxy_resolves": "true"}
        assert webwell.fetch(url, **options)["error"].startswith("SSRF_BLOCKED_URL")
        assert webwell.fetch(url, allow=[site], **options)["content"] == WORDS
    assert (site.connections, tripwire.connections) == (3, 0)
    env[variable] = "other.test"
    webwell.fetch(named, **options)
    assert tripwire.paths() == [named]
