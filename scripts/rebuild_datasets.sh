#!/usr/bin/env bash
# Writes the standard suites again from datasets/recipes.txt, and proves their labels.
set -euo pipefail
cd "$(dirname "$0")/.."
prunelab=${PRUNELAB:-target/release/prunelab}

while read -ra words; do
  "$prunelab" generate "${words[@]:1}" --force -o "datasets/${words[0]%:}"
done <datasets/recipes.txt

for dataset in datasets/*.csv; do
  # Random cubes take a minute each, and only with a large table.
  [[ $dataset == *korf-10-cubes* ]] && continue
  printf '%s: ' "$dataset"
  "$prunelab" verify "$dataset" --memory 320M
done
