#!/usr/bin/env bash
# VoxForge Russian (GPL), read by VoxForge volunteers, with prompts corrected by the NSU AI team.
# It has features only: 13 Sphinx MFCCs of 8 kHz speech. Writes out-dir/voxforge-ru/{train,dev,test},
# Kaldi data directories whose feats.scp paths are relative to out-dir/voxforge-ru.
set -euo pipefail

if [[ $# -ne 1 ]]; then
  echo "Usage: $0 out-dir" >&2
  exit 2
fi
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
# shellcheck source=path.sh
. "$root/path.sh"
mkdir -p -- "$1"
out=$(CDPATH='' cd -- "$1" && pwd)
if [[ -e $out/voxforge-ru ]]; then
  echo "$0: $out/voxforge-ru already exists" >&2
  exit 2
fi
work=$(mktemp -d "$out/.voxforge.XXXXXX")
trap 'rm -rf "$work"' EXIT

bash "$root/utils/download_commit.sh" https://github.com/nsu-ai-team/voxforge_ru_sphinx_experiments \
  34a1326cfa47c8c2dcc1888c6724ad701dab8f85 voxforge_ru/etc/PROMPTS_all voxforge_ru/feat "$work/upstream"

mkdir "$work/data"
cd "$work/data"
"$MORPHGRID_PYTHON" "$root/local/voxforge_split.py" ../upstream/voxforge_ru .
for set in train dev test; do
  copy-feats --compress "ark:$set/plain.ark" "ark,scp:$set/feats.ark,$set/feats.scp"
  rm "$set/plain.ark"
done
mv "$work/data" "$out/voxforge-ru"
