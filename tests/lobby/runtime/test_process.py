import re
from pathlib import Path

ROOT = Path(__file__).parents[3]
NAMED = re.compile(r'(?:tasks\.repeat\(\s*|ThreadPoolExecutor\([^"\n]*|__init__\(name=)"([^"]+)"')


def test_the_architecture_names_every_loop_and_thread_pool():
    files = [*(ROOT / "lobby").rglob("*.py"), *(ROOT / "config").rglob("*.py")]
    names = {name for file in files for name in NAMED.findall(file.read_text())}
    rows = re.findall(r"^\| `?([^|`]+)`? \|", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
    assert {"Sending topics", "Applying deadlines", "parlour-db", "parlour-heartbeat"} <= names
    assert names <= set(rows)
