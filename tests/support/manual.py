"""Run the commands on a page of the docs, and compare their output with what the page shows."""

import re
import shlex
import subprocess
from pathlib import Path

from support.running import COMMAND

ROOT = Path(__file__).parents[2]
PAGES = sorted(str(path.relative_to(ROOT)) for path in (ROOT / "docs").rglob("*.md"))
MANUAL = ["README.md", *PAGES]
_BLOCK = re.compile(r"(?:Save as `(?P<file>\S+)`:\n\n)?```(?P<language>\w+)\n(?P<text>.*?)```", re.DOTALL)
_ALIAS = f'ontoextract() {{ {shlex.join(COMMAND)} "$@"; }}'


def blocks(page, language):
    """Return a page's code blocks in one language, apart from the files that `follow` saves."""
    found = _BLOCK.finditer((ROOT / page).read_text(encoding="utf-8"))
    return [block["text"] for block in found if block["language"] == language and not block["file"]]


def follow(page, folder, rewrite=str):
    """Save its files, and run each `$ command`. One that prints nothing must succeed; `…` stands for the rest.

    `rewrite` changes the page's text first, such as to put a test's server in the place of an invented site.
    """
    steps = 0
    for block in _BLOCK.finditer(rewrite((ROOT / page).read_text(encoding="utf-8"))):
        if block["file"]:
            (folder / block["file"]).write_text(block["text"], encoding="utf-8")
            continue
        for step in re.split(r"(?m)^\$ ", block["text"])[1:]:
            command, _, printed = step.partition("\n")
            done = subprocess.run(["bash", "-c", f"{_ALIAS}; {command}"], cwd=folder, capture_output=True)
            output, errors = done.stdout.decode().replace("\r\n", "\n"), done.stderr.decode()
            if printed.endswith("…\n"):
                output = output[: len(printed) - len("…\n")] + "…\n"
            assert output == printed, f"{command}\n{output}{errors}"
            assert "Traceback" not in errors, errors
            assert printed or not done.returncode, f"{command}\n{errors}"
            steps += 1
    assert steps, f"{page} has no command"
