import pytest

from .scenes import PARTS


# The two long parts have files of their own, so that they can run side by side.
@pytest.mark.parametrize("part", sorted(PARTS.keys() - {"games", "tournaments"}))
def test_the_crawl_finds_no_fault(faults_in, part):
    faults = faults_in(part)
    assert not faults, faults
