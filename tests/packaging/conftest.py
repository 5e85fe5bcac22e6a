import sys

import pytest

from tests.support import needs

from .installs import install, run


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """Return a bare git repository that holds the checkout as it is now, committed or not."""
    git, folder = needs.program("git"), tmp_path_factory.mktemp("repository")
    run(git, "init", "--bare", folder)
    here = [git, f"--git-dir={folder}", f"--work-tree={needs.ROOT}"]
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    run(*here, "add", "--all", cwd=needs.ROOT)
    run(*here, *author, "commit", "--no-verify", "--message=Snapshot", cwd=needs.ROOT)
    return folder


@pytest.fixture(scope="session")
def wheel(repository, tmp_path_factory):
    """Return the wheel. It is built from the source distribution, which must therefore be complete too."""
    source = tmp_path_factory.mktemp("source")
    run("git", "clone", repository, source)
    run(sys.executable, "-m", "build", "--no-isolation", cwd=source)
    return next((source / "dist").glob("*.whl"))


@pytest.fixture(scope="session")
def from_wheel(wheel, tmp_path_factory):
    return install(tmp_path_factory.mktemp("from-wheel"), wheel)


@pytest.fixture(scope="session")
def from_git(repository, tmp_path_factory):
    return install(tmp_path_factory.mktemp("from-git"), f"git+{repository.as_uri()}", builds=True)
