#!/usr/bin/env bash
# Writes the reference report again: bench, the deep cube rules, and the table sizes.
set -euo pipefail
cd "$(dirname "$0")/.."
prunelab=${PRUNELAB:-target/release/prunelab}
reference=reports/reference

rm -rf "$reference"
"$prunelab" bench -o "$reference/bench"
for metric in htm qtm; do
  "$prunelab" run "datasets/cube-$metric-deep.csv" -o "$reference/deep-$metric" \
    --plan removal --repeats 1 --node-limit none --memory 320M
done
scripts/table_sizes.py --prunelab "$prunelab" | tee "$reference/table-sizes.md"
