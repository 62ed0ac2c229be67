"""The real binary against real programs. Run it through .ci/steps/60-networks, which leaves it only loopback."""

import json
import os
import socket
import ssl
import subprocess
import threading

import pytest
from browser import leftovers
from servers import Site, eventually, free_port, listens


def pytest_sessionstart():
    if [name for _, name in socket.if_nameindex()] != ["lo"] and routes():
        pytest.exit("these tests must run under .ci/offline", returncode=1)


def routes():
    return subprocess.check_output(["ip", "route"]) + subprocess.check_output(["ip", "-6", "route", "show", "default"])


@pytest.fixture
def sites():
    started = []

    def start(tls=None):
        started.append(Site(tls))
        return started[-1]

    yield start
    for site in started:
        site.shutdown()
        site.server_close()


@pytest.fixture
def site(sites):
    return sites()


@pytest.fixture
def tripwire(sites):
    return sites()


@pytest.fixture
def hosts(tmp_path):
    """The variables that make a process resolve these names, to loopback."""

    def variables(*names):
        table = tmp_path / f"hosts-{'-'.join(names)}"
        table.write_text("".join(f"127.0.0.1 {name}\n" for name in names))
        return {"LD_PRELOAD": "libnss_wrapper.so", "NSS_WRAPPER_HOSTS": str(table)}

    return variables


class Webwell:
    def __init__(self, folder):
        self.temporary = folder / "tmp"
        self.temporary.mkdir()
        self.prefix = []
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "TMPDIR": str(self.temporary)}

    def start(self, *arguments, allow=(), env=None, **options):
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in {"timeout": 180, **options}.items()]
        flags += [f"--allow-address={server.address}" for server in allow]
        command, pipe = [*self.prefix, os.environ["WEBWELL"], *arguments, *flags], subprocess.PIPE
        return subprocess.Popen(command, env={**self.environment, **(env or {})}, stdin=pipe, stdout=pipe, text=True)

    def record(self, *arguments, **options):
        return json.loads(self.start(*arguments, "--json", **options).communicate()[0])

    def fetch(self, url, **options):
        return self.record("fetch", url, **options)

    def mcp(self, **options):
        """A running MCP server, and a function that sends it a message."""
        server = self.start("mcp", **options)

        def send(method, params, **more):
            message = {"jsonrpc": "2.0", "method": method, "params": params, **more}
            print(json.dumps(message), file=server.stdin, flush=True)

        client = {"name": "test", "version": "1"}
        send("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}, id=1)
        server.stdout.readline()
        send("notifications/initialized", {})
        return server, send


@pytest.fixture
def webwell(tmp_path):
    return Webwell(tmp_path)


@pytest.fixture
def daemon():
    started = []

    def start(command, port, env=None, **streams):
        started.append(subprocess.Popen(command, env={**os.environ, **(env or {})}, **streams))
        eventually(lambda: listens(port))

    yield start
    for process in started:
        process.terminate()
        process.wait()


class Authority:
    """A private root, made with openssl as a company would."""

    def __init__(self, folder):
        self.folder = folder
        self.root = self.make("root", "basicConstraints=critical,CA:TRUE")

    def make(self, name, *extensions, signer=()):
        """A file with a certificate and its key."""
        path = self.folder / f"{name}.pem"
        command = ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
        command += ["-subj", f"/CN={name}", "-keyout", "-", *signer, *(f"-addext={line}" for line in extensions)]
        path.write_bytes(subprocess.run(command, check=True, capture_output=True).stdout)
        return path

    def issue(self, name, names="IP:127.0.0.1,DNS:site.test"):
        signer = ["-CA", self.root, "-CAkey", self.root]
        return self.make(name, "basicConstraints=CA:FALSE", f"subjectAltName={names}", signer=signer)

    def server_context(self):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.issue("site"))
        return context


@pytest.fixture
def authority(tmp_path):
    return Authority(tmp_path)


class Proxy:
    """Debian's tinyproxy or microsocks, which wants credentials and alone knows the name behind.test."""

    def __init__(self, scheme, port, log):
        self.scheme, self.address, self.log = scheme, f"127.0.0.1:{port}", log
        self.url = f"{scheme}://keeper:her-on@{self.address}"

    def carried(self, target):
        """Both programs may write their line after the reply."""
        eventually(lambda: target in self.log.read_text())
        return True


@pytest.fixture(params=["http", "socks5"])
def proxy(request, daemon, hosts, tmp_path):
    port, log = free_port(), tmp_path / "proxy.log"
    if request.param == "http":
        config = tmp_path / "tinyproxy.conf"
        config.write_text(f"Port {port}\nListen 127.0.0.1\nTimeout 600\nBasicAuth keeper her-on\nLogLevel Connect\n")
        command = ["tinyproxy", "-d", "-c", config]
    else:
        command = ["microsocks", "-i", "127.0.0.1", "-p", str(port), "-u", "keeper", "-P", "her-on"]
    with log.open("w") as output:
        daemon(command, port, env=hosts("behind.test"), stdout=output, stderr=output)
    return Proxy(request.param, port, log)


@pytest.fixture
def render(webwell, site):
    def fetch(url, allow=(), render="auto", mode="full", **options):
        return webwell.fetch(url, allow=[site, *allow], render=render, mode=mode, **options)

    yield fetch
    eventually(lambda: not leftovers(webwell))


@pytest.fixture
def held(site):
    """Makes /held wait until the test is over."""
    over = threading.Event()
    site.routes["/held"] = lambda _: over.wait() and site.default
    yield
    over.set()
