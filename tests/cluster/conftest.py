import pytest

from tests.support.servers import Server


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def site(request, tmp_path_factory):
    """One server for a whole file: on its embedded parts, and again on PostgreSQL with Redis."""
    settings = {}
    if request.param == "postgres":
        postgres, redis = map(request.getfixturevalue, ["postgres", "redis"])
        settings = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.new_database()}
    with Server(tmp_path_factory.mktemp("site"), **settings) as server:
        yield server
        assert "Traceback" not in server.log
