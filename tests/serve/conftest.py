import pytest
from harness import Redis, Service, Site


@pytest.fixture
def site():
    with Site() as site:
        yield site
        site.shutdown()


@pytest.fixture
def serve(site, tmp_path):
    """Starts a service. Those of one test share a data folder, and every provider that can be moved is `site`."""
    started = []

    def start(*arguments, **variables):
        started.append(Service(tmp_path / "home", site, arguments, variables))
        return started[-1]

    yield start
    for service in started:
        if service.process.returncode is None:
            service.kill()


@pytest.fixture
def redis(tmp_path):
    redis = Redis(tmp_path)
    yield redis
    redis.kill()
