"""An intranet as nginx serves it: a private root, client certificates, a token and robots.txt."""

import json
from types import SimpleNamespace

import pytest
from servers import WORDS, free_port

CONFIG = """
daemon off; master_process off; pid {folder}/nginx.pid; events {{}}
http {{
    access_log off; default_type text/plain; ssl_protocols {protocol};
    client_body_temp_path {folder}; proxy_temp_path {folder};
    fastcgi_temp_path {folder}; scgi_temp_path {folder}; uwsgi_temp_path {folder};
    server {{
        listen 127.0.0.1:{port} ssl http2; ssl_certificate {pem}; ssl_certificate_key {pem};
        ssl_client_certificate {root}; ssl_verify_client {verify};
        location / {{ return 200 "{words}"; }}
        location /who {{ return 200 "$ssl_client_s_dn $server_protocol"; }}
        location /robots.txt {{ return 200 "User-agent: webwell\\nDisallow: /staff"; }}
        location /door {{ return 302 /staff; }}
        location /away {{ return 302 $arg_to; }}
        location /wiki {{ if ($http_authorization != "Bearer canary") {{ return 401; }} return 200 "{words}"; }}
    }}
}}
"""


@pytest.fixture
def nginx(daemon, authority, tmp_path):
    def start(verify="off", protocol="TLSv1.3", pem=None):
        port = free_port()
        values = {"pem": pem or authority.issue(f"nginx-{port}"), "root": authority.root, "words": WORDS}
        config = tmp_path / f"nginx-{port}.conf"
        config.write_text(CONFIG.format(folder=tmp_path, port=port, verify=verify, protocol=protocol, **values))
        daemon(["nginx", "-e", "stderr", "-c", config], port)
        return SimpleNamespace(address=f"127.0.0.1:{port}", url=f"https://127.0.0.1:{port}")

    return start


def test_a_private_root_needs_ca_file(webwell, nginx, authority):
    server = nginx()
    assert "`ca_file`" in webwell.fetch(server.url, allow=[server])["error"]
    assert webwell.fetch(server.url, allow=[server], ca_file=authority.root)["content"] == WORDS


def test_ca_file_excuses_no_other_fault(webwell, nginx, authority):
    misnamed = authority.issue("other", "DNS:other.test")
    self_signed = authority.make("self", "subjectAltName=IP:127.0.0.1")
    for pem, cause in [(misnamed, "not valid for name"), (self_signed, "`ca_file`")]:
        server = nginx(pem=pem)
        assert cause in webwell.fetch(server.url, allow=[server], ca_file=authority.root)["error"]


@pytest.mark.parametrize("protocol", ["TLSv1.2", "TLSv1.3"])
def test_mutual_tls_needs_the_right_client_identity(webwell, nginx, authority, protocol):
    server = nginx("on", protocol)
    url, options = f"{server.url}/who", {"allow": [server], "ca_file": authority.root}
    assert "`client_identity`" in webwell.fetch(url, **options)["error"]
    stranger = authority.make("stranger", "basicConstraints=CA:FALSE")
    assert "`client_identity`" in webwell.fetch(url, client_identity=stranger, **options)["error"]
    assert webwell.fetch(url, client_identity=authority.issue("keeper"), **options)["content"] == "CN=keeper HTTP/2.0"


def test_mutual_tls_works_through_a_proxy(webwell, nginx, authority, proxy):
    server = nginx("on")
    options = {"ca_file": authority.root, "client_identity": authority.issue("keeper"), "proxy": proxy.url}
    assert webwell.fetch(server.url, allow=[server], **options)["content"] == WORDS
    assert proxy.carried(server.address)


def test_headers_open_their_origin_and_go_nowhere_else(webwell, nginx, authority, site):
    server = nginx()
    options = {"allow": [server, site], "ca_file": authority.root}
    assert "`headers`" in webwell.fetch(f"{server.url}/wiki", **options)["error"]
    options["headers"] = json.dumps({server.url: {"Authorization": "Bearer canary"}})
    assert webwell.fetch(f"{server.url}/wiki", **options)["content"] == WORDS

    back = site.redirect("/back", f"{server.url}/wiki")
    assert webwell.fetch(f"{server.url}/away?to={back}", **options)["status_code"] == 401
    assert site.seen("Authorization") == {"/back": None}


def test_robots_txt_binds_every_hop_once_asked_for(webwell, nginx, authority):
    server = nginx()
    options = {"allow": [server], "ca_file": authority.root}
    for path in ["/staff", "/door"]:
        assert webwell.fetch(server.url + path, **options)["content"] == WORDS
        refused = webwell.fetch(server.url + path, respect_robots="true", **options)
        assert refused["error"].startswith("ROBOTS_DISALLOWED")
    assert webwell.fetch(server.url, respect_robots="true", **options)["content"] == WORDS
