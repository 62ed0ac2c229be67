"""The Rust agent example, as a black box. EXAMPLES is the folder of the built examples."""

import json
import os
import re
import subprocess

import pytest
from conftest import calling

pytestmark = pytest.mark.skipif("EXAMPLES" not in os.environ, reason="needs EXAMPLES")


def agent(*arguments, **variables):
    program = os.path.join(os.environ["EXAMPLES"], "agent")
    return subprocess.run([program, *arguments], env=os.environ | variables, capture_output=True, text=True)


def ask(site, *arguments):
    endpoint = {"OPENAI_API_KEY": "canary-key", "OPENAI_BASE_URL": site.url("/v1/"), "OPENAI_MODEL": "scripted"}
    return agent(*arguments, "When are neap tides?", **endpoint)


def stream(*deltas, end="data: [DONE]\r\n\r\n"):
    events = (f"data:{json.dumps({'choices': [{'delta': delta}]})}\r\n\r\n" for delta in deltas)
    return 200, ": keep-alive\r\n\r\n" + "".join(events) + end


def test_the_five_agents_offline():
    run = agent()
    assert (run.returncode, run.stderr) == (0, "") and run.stdout.startswith("Offline")
    python, example = (
        r"200 http://www\.python\.org/ .*, (\d+) of (\d+) characters",
        r"200 http://example\.com/ .*characters",
    )
    blocked = "BLOCKED_URL: 'example.com' is not permitted by the tool's domain policy"
    private = [
        f"SSRF_BLOCKED_URL: {host} is a private/reserved address.*"
        for host in ("127.0.0.1", "169.254.169.254", "10.0.0.1")
    ]
    expected = [python, python, example, f"{example}, cached", python, blocked, blocked, python, *private]
    results = re.findall(r"^  result (.*)", run.stdout, re.MULTILINE)
    matches = [re.fullmatch(pattern, result) for pattern, result in zip(expected, results, strict=True)]
    assert all(matches), results
    assert 200 < int(matches[0][1]) <= 4000 < int(matches[0][2]) and 0 < int(matches[1][1]) <= 200
    for phrase in "Source: http://www.python.org/", "(from the cache)", "was refused", "asked of the dialer: 0":
        assert phrase in run.stdout


def test_a_question_offline():
    run = agent("What", "is", "Python?")
    assert re.findall(r"call +(\w+)", run.stdout) == ["web_search", "web_fetch"]
    assert 'web_search({"query":"What is Python?"})' in run.stdout
    assert run.stdout.endswith('easy to read." Source: http://www.python.org/\n')


def test_a_question_for_an_endpoint(site, local_environment):
    run = ask(site)
    assert run.returncode == 0 and run.stdout.endswith("Agent: At the quarter moon.\n")
    assert "Offline" not in run.stdout and site.chats[0][1]["Authorization"] == "Bearer canary-key"
    found, read = site.tool_results()
    assert site.url("/article") in found and "pull at right angles" in read


def test_a_dot_env_file_as_windows_saves_it(site, local_environment, tmp_path):
    lines = ["\ufeffTRPC_AGENT_MODEL_NAME=from-file", f'TRPC_AGENT_BASE_URL="{site.url("/v1")}"', "# A note", ""]
    (tmp_path / ".env").write_bytes("\r\n".join(lines).encode())
    assert agent("Why?", OPENAI_API_KEY="for-another-endpoint").returncode == 0
    assert (site.chats[-1][0]["model"], site.chats[-1][1]["Authorization"]) == ("from-file", None)
    agent("Why?", TRPC_AGENT_MODEL_NAME="from-variable")
    assert site.chats[-1][0]["model"] == "from-variable"


def test_half_a_set_up_is_an_error_that_holds_no_key(tmp_path):
    assert "set OPENAI_MODEL" in agent("Why?", OPENAI_API_KEY="canary").stderr
    assert agent("--offline", "Why?", OPENAI_API_KEY="canary").returncode == 0
    (tmp_path / ".env").write_text("OPENAI_API_KEY canary\n")
    run = agent("Why?")
    assert run.returncode == 1 and ".env" in run.stderr and "canary" not in run.stderr


def test_steps_are_bounded(site, local_environment):
    site.model = lambda request: calling("web_fetch", url=site.url("/article"))
    run = ask(site, "--max-steps", "3")
    assert (run.returncode, len(site.chats)) == (1, 3) and "after 3 steps" in run.stderr


def test_interleaved_calls_and_control_characters(site, local_environment):
    def piece(index, **function):
        return {"tool_calls": [{"index": index, "function": function}]}

    calls = stream(
        piece(0, name="web_fetch", arguments='{"url":'),
        piece(1, name="web_fetch", arguments='{"url'),
        piece(0, arguments=f'"{site.url("/notice.pdf")}"}}'),
    )
    site.model = lambda request: calls if len(site.chats) == 1 else stream({"content": "Done\x1b[2J."})
    run = ask(site)
    read, malformed = site.tool_results()
    assert "closes at noon" in read and malformed.startswith("INVALID_ARGS")
    assert run.stdout.endswith("Agent: Done[2J.\n")


@pytest.mark.parametrize(
    "reply, cause",
    [
        ((401, '{"error": "canary-key is wrong"}'), "401"),
        (stream({"content": "Half an"}, end=""), "cut short"),
        (stream(end='data: {"error": {"message": "overloaded"}}\n\n'), "overloaded"),
        (stream({"content": "Half an"}, end='data: {"choices": [{"finish_reason": "length"}]}\n\n'), "length"),
        (stream(), "empty"),
    ],
)
def test_a_failed_reply_is_no_success(site, local_environment, reply, cause):
    site.model = lambda request: reply
    run = ask(site)
    assert run.returncode == 1 and cause in run.stderr and "canary" not in run.stderr
