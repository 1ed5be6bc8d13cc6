#!/usr/bin/env bash
# Samples of KWJP (CC BY 4.0, IPI PAN): half a million words of modern Polish. Writes out-dir/kwjp/.
set -euo pipefail

if [[ $# -ne 1 ]]; then
  echo "Usage: $0 out-dir" >&2
  exit 2
fi
work=$1/.kwjp
trap 'rm -rf "$work"' EXIT
archive='KWJP½M/KWJP½M_samples.tar.gz'
bash "$(dirname -- "$0")/../utils/download_commit.sh" https://github.com/ipipan/kwjp100-varia \
  26d82bd8b906dfed1cfcf8f903b1650b56daeabf "$archive" "$work"
mkdir "$work/kwjp"
tar -xz --no-same-owner -C "$work/kwjp" <"$work/$archive"
mv -T -- "$work/kwjp" "$1/kwjp"
