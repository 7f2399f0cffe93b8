"""Draft domains from the plain ontologies in drafts/, and print their F1 on pages that they did not learn from.

python benchmarks/drafting.py FOLDER [NAME...]   # FOLDER holds corpus/ and tools/score.py
"""

import json
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

import ontoextract

DRAFTS = Path(__file__).with_name("drafts")
EXAMPLES = 12
CORPORA = {"talks": ("cmu_seminars", 40), "calls": ("pascal_cfp", EXAMPLES)}


def labels_of(name: str, shared: Path, scratch: Path) -> list[dict]:
    """Return the labels of a corpus, or of invented pages, with absolute paths."""
    if name in CORPORA:
        folder = (shared / "corpus" / CORPORA[name][0]).resolve()
        ontology = (DRAFTS / f"{name}.ttl").read_text(encoding="utf-8")
        labels = map(json.loads, (folder / "labels.jsonl").read_text(encoding="utf-8").splitlines())
        return [
            {key: values for key, values in label.items() if f"\n:{key} " in ontology}
            | {"file": str(folder / label["file"]), "kind": label["kind"]}
            for label in labels
        ]
    invented = tomllib.loads((DRAFTS / f"{name}.toml").read_text(encoding="utf-8"))
    labels = []
    for number, (text, *values) in enumerate(invented["pages"]):
        (path := scratch / f"{number}.txt").write_text(text, encoding="utf-8")
        fields = {key: [value] if value else [] for key, value in zip(invented["keys"], values, strict=True)}
        labels.append({"file": str(path), "kind": "content", **fields})
    return labels


def write_set(folder: Path, labels: list[dict]) -> Path:
    folder.mkdir()
    (folder / "labels.jsonl").write_text("".join(json.dumps(label) + "\n" for label in labels), encoding="utf-8")
    return folder


def figures(name: str, shared: Path, scratch: Path) -> dict[str, float]:
    labels, count = labels_of(name, shared, scratch), CORPORA.get(name, (name, EXAMPLES))[1]
    taught, tested = write_set(scratch / "taught", labels[:count]), write_set(scratch / "tested", labels[count:])
    found = {}
    for figure, examples in ((f"{name}_alone", None), (f"{name}_taught", taught)):
        ontoextract.draft_domain(scratch / figure, DRAFTS / f"{name}.ttl", examples=examples)
        product = shlex.join([sys.executable, "-m", "ontoextract"])
        command = [sys.executable, shared / "tools/score.py", tested, "--command", product, "--json"]
        output = subprocess.run([*command, "--domain", scratch / figure], check=True, stdout=subprocess.PIPE).stdout
        found[figure] = json.loads(output)["all_f1"]
    return found


def main(shared: Path, names: list[str]) -> None:
    found = {}
    for name in names or sorted(path.stem for path in DRAFTS.glob("*.ttl")):
        with TemporaryDirectory() as scratch:
            found |= figures(name, shared, Path(scratch))
    print(json.dumps(found))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:]) if sys.argv[1:] else sys.exit(__doc__)
