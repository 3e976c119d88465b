#!/usr/bin/env bash
# Builds each example as a program that can use no crate but prunelab, and runs a small study with it.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PRUNELAB_CACHE=$scratch/tables

# A crate of its own would have Cargo compile the library again, so rustc is given the build that the
# tests use.
library=$(cargo test --locked --workspace --no-run --message-format json |
  grep -o '"[^"]*/deps/libprunelab-[0-9a-f]*\.rlib"' | tr -d '"')

# Usage: try_example EXAMPLE PUZZLE
try_example() {
  local program=$scratch/$1
  rustc --edition 2024 --deny warnings -C panic=abort \
    --extern prunelab="$library" -L dependency="${library%/*}" -o "$program" "examples/$1.rs"
  "$program" generate "$2" --depth 3-4 --count 5 --memory 5M -o "$program.csv"
  "$program" run "$program.csv" -o "$program-study" --repeats 1 --memory 5M >"$program.txt"
}

try_example pancakes pancakes12
try_example sokoban sokoban
try_example cube_rule cube

# The programs abort on a panic, so this shows that a search returns its errors.
status=0
"$scratch/cube_rule" run "$scratch/cube_rule.csv" -o "$scratch/too-deep" --rules all \
  --sweep perimeter=9 2>"$scratch/error" || status=$?
[[ $status == 2 ]]
grep 'at most 7 moves deep' "$scratch/error"
