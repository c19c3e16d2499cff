#!/usr/bin/env bash
# Three ranks that share a cold cache must print what one rank does.
set -euo pipefail

program=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

simulate() {
  local ranks=$1 steps=$2
  WEFT_CACHE=1 WEFT_CACHE_DIR=$scratch/cache-$ranks \
    mpirun --allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo \
    -n "$ranks" "$program" 1000 "$steps" >"$scratch/$ranks-$steps"
}

simulate 3 5
simulate 1 5
simulate 1 1
cmp "$scratch/3-5" "$scratch/1-5"
[[ $(grep -cE '^(-?[0-9][0-9.e-]* ?){3}$' "$scratch/1-5") == 1000 ]]
if cmp -s "$scratch/1-5" "$scratch/1-1"; then
  echo "the bodies do not move" >&2
  exit 1
fi
