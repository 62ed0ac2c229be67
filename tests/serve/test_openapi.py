"""Schemathesis against the OpenAPI document that the service gives."""

import subprocess
import sys
from pathlib import Path

import pytest
from harness import ADMIN, GOOD_KEYS, TOKEN
from jsonschema import Draft202012Validator

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
    "ignored_auth",
    "unsupported_method",
]


@pytest.fixture
def service(serve, site):
    # Whatever URL or provider is generated, the only way out is the test's own site, as a proxy.
    service = serve("--proxy", site.url, "--proxy-resolves", "--timeout", "1")
    service.save(provider="tavily", api_keys={"tavily": GOOD_KEYS[0]})
    return service


@pytest.mark.parametrize(("token", "paths"), [(TOKEN, "^/(v1|metrics|healthz)"), (ADMIN, "^/api")])
def test_no_request_gets_a_server_error_or_an_undocumented_reply(service, tmp_path, token, paths):
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{service.url}/openapi.json"]
    command += ["--header", f"Authorization: Bearer {token}", "--include-path-regex", paths]
    command += ["--checks", ",".join(CHECKS), "--phases", "examples,coverage,fuzzing", "--max-examples", "50"]
    command += ["--seed", "1", "--suppress-health-check", "all", "--request-timeout", "120"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert service.health() == ("ok", "off")


def test_real_records_fit_the_document(serve, site):
    """Generated URLs almost never lead to a page."""
    service = serve()
    service.save(provider="tavily", api_keys={"tavily": GOOD_KEYS[0]})
    document, page = service.ask("GET", "/openapi.json"), f"{site.url}/scripts"
    for path, arguments, filled in [
        ("/v1/fetch", {"url": page, "limit": 500}, "outline"),
        ("/v1/fetch", {"url": page, "query": "herons", "limit": 900}, "passages"),
        ("/v1/fetch", {"urls": [page, f"{site.url}/absent"]}, "results"),
        ("/v1/search", {"query": "herons"}, "response_id"),
    ]:
        record = service.ask("POST", path, arguments)
        schema = document["paths"][path]["post"]["responses"]["200"]["content"]["application/json"]["schema"]
        assert record[filled]
        Draft202012Validator({**schema, "components": document["components"]}).validate(record)
