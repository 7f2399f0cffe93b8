"""Score the installed command on the labelled corpora, and fail where a figure is worse than its pinned bound.

python benchmarks/accuracy.py FOLDER   # holds corpus/ and tools/score.py
"""

import json
import operator
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

BOUNDS = Path(__file__).with_name("floors.toml")


def figures(shared: Path, name: str, scorer: str, domain: str | None) -> dict[str, float]:
    if scorer.endswith(".py"):
        return _output_of([sys.executable, str(BOUNDS.parents[1] / scorer), str(shared)])
    product = shlex.join([sys.executable, "-m", "ontoextract"])
    command = [sys.executable, f"{shared}/tools/{scorer}.py", f"{shared}/corpus/{name}", "--command", product]
    command += [] if scorer in ("score_passages", "score_people") else ["--json"]
    command += ["--ror", f"{shared}/corpus/{name}/ror-part.zip"] if scorer == "score_people" else []
    command += ["--domain", domain] if domain else []
    return _output_of(command)


def _output_of(command: list[str]) -> dict[str, float]:
    return dict(json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout))


def main(shared: Path) -> int:
    if not (shared / "tools/score.py").is_file():
        sys.exit(f"{shared} has no tools/score.py: give the folder that holds the corpora and their scorer")
    failures = 0
    for name, bounds in tomllib.loads(BOUNDS.read_text(encoding="utf-8")).items():
        measured = figures(shared, name, bounds.get("scorer", "score"), bounds.get("domain"))
        for side, compare in (("at_least", operator.ge), ("at_most", operator.le)):
            for figure, bound in bounds.get(side, {}).items():
                holds = compare(measured[figure], bound)
                if not holds:
                    failures += 1
                verdict = f"{side.replace('_', ' ')} {bound}{'' if holds else '  FAILED'}"
                print(f"{name:16}{figure:20}{measured[figure]:6}  {verdict}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
