"""Two replicas and a real Redis."""

import itertools
import json
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from os import environ

import pytest
from harness import ADMIN, GOOD_KEYS, LONG_TEXT, SETTINGS, TOKEN, eventually

UP, DOWN = ("ok", "up"), ("degraded", "down")


@pytest.fixture
def pair(serve, redis):
    def start(*arguments):
        replicas = [serve("--redis", redis.url, *arguments) for _ in range(2)]
        until_all(replicas, UP)
        return replicas

    return start


def until_all(replicas, health):
    eventually(lambda: all(replica.health() == health for replica in replicas))


def read_on(replica, record):
    text = record["content"]
    while record["next_offset"] is not None:
        record = replica.fetch(responseId=record["response_id"], offset=record["next_offset"])
        text += record["content"]
    return text


def test_an_id_pages_on_the_other_replica_even_after_the_first_is_killed(pair, site):
    first, second = pair()
    before, after = (first.fetch(url=f"{site.url}/long") for _ in range(2))
    assert read_on(second, before) == LONG_TEXT
    first.kill()
    assert read_on(second, after) == LONG_TEXT
    assert site.paths == ["/long", "/long"]


def test_another_token_cannot_read_an_id_on_any_replica(pair, site):
    other, entry = subprocess.check_output([environ["WEBWELL"], "token", "other"], text=True).splitlines()
    replicas = pair("--tokens", entry)
    stored = replicas[0].fetch(url=f"{site.url}/long")["response_id"]
    for replica in replicas:
        assert replica.fetch(responseId=stored)["error"] == ""
        assert replica.fetch(other, responseId=stored)["error"].startswith("UNKNOWN_RESPONSE_ID")


def test_the_cache_is_shared_and_each_replica_applies_its_own_policy(pair, serve, redis, site):
    assert [replica.fetch(url=f"{site.url}/long")["cached"] for replica in pair("--cache")] == [False, True]
    strict = serve("--redis", redis.url, "--cache", "--block-address", site.address)
    assert strict.fetch(url=f"{site.url}/long")["error"].startswith("SSRF_BLOCKED_URL")
    assert site.paths == ["/long"]


def test_a_sites_rate_is_shared(pair, site):
    errors = [replica.fetch(url=f"{site.url}/long")["error"] for replica in pair("--site-rate", "0.001")]
    assert errors[0] == "" and errors[1].startswith("RATE_LIMITED")


def test_a_providers_pause_is_shared(pair, site):
    replicas = pair()
    replicas[0].save(provider="tavily", api_keys={"tavily": "key-over-its-rate"})
    for replica in replicas:
        assert replica.ask("POST", "/v1/search", {"query": "herons"})["error"].startswith("PROVIDER_RATE_LIMITED")
    assert len(site.keys) == 1


def test_settings_come_from_the_shared_folder(pair, site):
    first, second = pair()
    first.save(fetch_enabled=False)
    assert not second.ask("GET", SETTINGS, token=ADMIN)["web_access"]["fetch_enabled"]
    assert second.fetch(url=f"{site.url}/long")["error"].startswith("TOOL_DISABLED")


def test_entries_are_versioned_expire_and_hold_no_secret(pair, redis, site):
    first, second = pair("--cache", "--site-rate", "0.001")
    first.save(provider="tavily", api_keys={"tavily": GOOD_KEYS[0]})
    fetched, found = first.fetch(url=f"{site.url}/long"), first.ask("POST", "/v1/search", {"query": "herons"})
    assert "Herons" in second.fetch(responseId=found["response_id"])["content"]

    names = redis.run("KEYS", "*").split()
    assert {name.rpartition(":")[0] for name in names} - {"webwell:1:probe"} == {
        f"webwell:1:{kind}" for kind in ["page", "result", "pace"]
    }
    for name in names:
        value = redis.run("GET", name)
        assert redis.run("PTTL", name) != "-1"
        assert not any(secret in name + value for secret in [GOOD_KEYS[0], TOKEN, fetched["response_id"]])
        if ":page:" in name or ":result:" in name:
            assert json.loads(value)["version"] == 1


def test_an_entry_of_a_later_version_is_a_miss(pair, redis, site):
    first, second = pair("--cache")
    stored = first.fetch(url=f"{site.url}/long")["response_id"]
    for name in redis.run("KEYS", "webwell:1:page:*").split() + redis.run("KEYS", "webwell:1:result:*").split():
        redis.run("SET", name, '{"version":2,"value":[]}')
    assert second.fetch(responseId=stored)["error"].startswith("UNKNOWN_RESPONSE_ID")
    fetched = second.fetch(url=f"{site.url}/long")
    assert (fetched["error"], fetched["cached"]) == ("", False)


@pytest.mark.parametrize("outage", ["killed", "frozen", "full"])
def test_losing_redis_under_load_fails_no_fetch(pair, redis, site, outage):
    replicas = pair("--cache", "--site-rate", "10000")
    numbers, stop, done = itertools.count(), threading.Event(), []

    def load(replica):
        while not stop.is_set():
            record = replica.fetch(url=f"{site.url}/long?{next(numbers) // 2}", limit=100)
            assert record["error"] == ""
            paged = replica.fetch(responseId=record["response_id"], offset=100, limit=5)
            assert paged["error"] == "" and LONG_TEXT.startswith(paged["content"], 100)
            done.append(replica)
            stop.wait(0.01)

    def work_while(health):
        until_all(replicas, health)
        goals = {replica: done.count(replica) + 20 for replica in replicas}
        eventually(lambda: any(c.done() for c in clients) or all(done.count(r) >= goal for r, goal in goals.items()))

    lose, restore = {
        "killed": (redis.kill, redis.start),
        "frozen": (
            lambda: redis.process.send_signal(signal.SIGSTOP),
            lambda: redis.process.send_signal(signal.SIGCONT),
        ),
        "full": (
            lambda: redis.run("CONFIG", "SET", "maxmemory", "1"),
            lambda: redis.run("CONFIG", "SET", "maxmemory", "0"),
        ),
    }[outage]
    with ThreadPoolExecutor(8) as pool:
        clients = [pool.submit(load, replica) for replica in replicas * 4]
        try:
            work_while(UP)
            lose()
            work_while(DOWN)
            restore()
            work_while(UP)
        finally:
            stop.set()
    for client in clients:
        client.result()
    assert read_on(replicas[1], replicas[0].fetch(url=f"{site.url}/long")) == LONG_TEXT


def test_starts_without_redis_and_finds_it_later(serve, redis, site):
    redis.kill()
    service = serve("--redis", redis.url)
    assert service.health() == DOWN
    assert read_on(service, service.fetch(url=f"{site.url}/long")) == LONG_TEXT
    redis.start()
    until_all([service], UP)
