#!/usr/bin/env bash
# Builds the wheel, installs it in a fresh environment, and runs its types, tests and examples.
# The arguments go to `maturin build`.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

python3 -m venv "$scratch/env"
PATH=$scratch/env/bin:$PATH
pip install --quiet --no-compile maturin mypy pytest scikit-learn
maturin build --manifest-path python/Cargo.toml --out "$scratch" "$@"
wheels=("$scratch"/prunelab-*-abi3-*.whl)
python -m zipfile --list "${wheels[0]}" | grep dist-info/licenses/LICENSE
pip install --quiet --no-compile "${wheels[0]}[gym]"

mypy --strict --ignore-missing-imports python/prunelab python/examples scripts/*.py
python -m mypy.stubtest prunelab._native
pytest --quiet -p no:cacheprovider python/tests
python python/examples/beam_search.py | tee "$scratch/scores"
# Guessing would solve none of these cubes.
awk '$1 == "all" && /%/ { solving = $6 + 0 } END { exit solving < 25 }' "$scratch/scores"
python python/examples/value_iteration.py "$scratch/values" --rounds 12 --depth 12 --memory 5M >/dev/null
# Without a heuristic, A* takes more than 10,000 nodes on these boards.
awk -F, '$1 ~ /net/ { nodes = $5 } END { exit !(nodes > 0 && nodes < 2500) }' \
  "$scratch/values/study/tables/tiles15-searches.csv"
