#!/usr/bin/env bash
# Builds each example as the main.rs of a crate that depends on prunelab alone, and runs it.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# With the same folder and settings, the dependencies need not be built again.
export CARGO_TARGET_DIR=$root/target CARGO_PROFILE_DEV_OPT_LEVEL=2 CARGO_PROFILE_DEV_DEBUG=false
export PRUNELAB_CACHE=$scratch/tables

for pair in pancakes:pancakes12 cube_rule:cube; do
  crate=$scratch/outside_${pair%:*}
  cargo new --quiet --vcs none "$crate"
  cd "$crate"
  cp "$root/examples/${pair%:*}.rs" src/main.rs
  cp "$root/Cargo.lock" .
  cargo add --quiet prunelab --path "$root"
  # These two are built anew, and optimizing them would take longer than it saves.
  printf '[profile.dev.package.%s]\nopt-level = 0\n' prunelab "${crate##*/}" >>Cargo.toml
  cargo run --quiet -- generate "${pair#*:}" --depth 3-4 --count 5 --memory 5M -o instances.csv
  cargo run --quiet -- run instances.csv -o study --repeats 1 --memory 5M >summary.txt
done
