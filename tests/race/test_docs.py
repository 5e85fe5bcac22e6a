import pytest

from tests.support import docs, needs

BLOCKS = docs.blocks("new-game.md", "python") + docs.blocks("new-game.md", "html")


@pytest.mark.parametrize("block", BLOCKS, ids=lambda block: block.split()[1])
def test_the_walkthrough_shows_each_file_as_it_is(block):
    heading, _newline, code = block.partition("\n")
    assert code == (needs.ROOT / "tests" / heading.split()[1]).read_text()
