#!/usr/bin/env bash
# Rebuilds reports/reference: `bench`, deep cubes, Korf's 15-puzzles, five puzzles from files, and a
# sweep of table sizes.
set -euo pipefail
cd "$(dirname "$0")/.."
prunelab=$(realpath "${PRUNELAB:-target/release/prunelab}")
datasets=$PWD/datasets
rm -rf reports/reference
mkdir reports/reference
cd reports/reference
# Start with an empty cache, so that the reports show how long the tables take to build.
PRUNELAB_CACHE=$(mktemp -d)
export PRUNELAB_CACHE
trap 'rm -rf "$PRUNELAB_CACHE" ./*.csv ./.*.prunelab-origin' EXIT
cp "$datasets"/{cube-htm-deep,cube-qtm-deep,korf-100-tiles}.csv .

"$prunelab" generate cube --metric htm --depth 14 --count 30 --memory 5M -o htm.csv
"$prunelab" generate cube --depth 16 --count 30 --memory 5M -o qtm.csv
tail -n +2 qtm.csv | cat htm.csv - >cubes.csv
"$prunelab" tables clear
"$prunelab" run cubes.csv -o table-sizes --rules all --sweep memory=5M,10M,24M,64M,320M \
  --repeats 1 --node-limit none
cp table-sizes/summary.md table-sizes.md

for metric in htm qtm; do
  "$prunelab" run "cube-$metric-deep.csv" -o "deep-$metric" --plan shapley --estimate \
    --repeats 1 --memory 320M
done
"$prunelab" run korf-100-tiles.csv -o korf --plan shapley --estimate --repeats 1

for request in cube2:9 pyraminx:9 skewb:9 topspin17:11 pancake20:9; do
  "$prunelab" generate "${request%:*}" --depth "${request#*:}" --count 24 -o "five-${request%:*}.csv"
done
awk 'FNR > 1 || NR == 1' five-*.csv >five.csv
"$prunelab" run five.csv -o five-puzzles --plan shapley --estimate --repeats 1
"$prunelab" tables clear
"$prunelab" bench -o bench
