#!/usr/bin/env bash
# Build the wheel, install it without extras in a new environment, and use it from a folder outside the project.
# Usage: scripts/check_wheel.sh [PYTHON]
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"${1:-python3}" -m venv "$work/venv"
cd "$work"
export PATH="$work/venv/bin:$PATH" PIP_DISABLE_PIP_VERSION_CHECK=1
unset PYTHONPATH ONTOEXTRACT_STORE
pip wheel --quiet --no-deps --wheel-dir dist "$project"
pip install --quiet --constraint "$project/constraints.txt" dist/*.whl
cp -R "$project/examples/pages" calls

prints() {
  local output
  output=$(ontoextract "${@:2}")
  grep -qF -- "$1" <<<"$output" || { echo "ontoextract ${*:2} did not print: $1" >&2; exit 1; }
}

ontoextract ingest calls
prints 2027-03-26,AoE,TIDE query upcoming-deadlines --param from=2027-01-01 --format csv
prints "SUMMARY:TIDE 2027" export --format ics
prints "conforms: 0 violations" validate
prints summer-school.md search "field work"
ontoextract export --site public
test -s public/assets/style.css
ontoextract init lab TIDE=https://tide2027.example/ --install-from git+https://git.example/ontoextract
test -s lab/.github/workflows/watch.yml
ontoextract domain new mine --extend science >/dev/null
prints "0 mistakes" domain check mine
python -c 'from importlib.resources import files; assert (files("ontoextract") / "py.typed").is_file()'
echo "The wheel works."
