#!/usr/bin/env bash
# The dev and test files of four Universal Dependencies treebanks, labelled by their authors: Polish LFG (GPL-3)
# and PDB (CC BY-NC-SA 4.0), Russian Taiga and GSD (CC BY-SA 4.0). Writes out-dir/ud/.
set -euo pipefail

if [[ $# -ne 1 ]]; then
  echo "Usage: $0 out-dir" >&2
  exit 2
fi
work=$1/.ud
trap 'rm -rf "$work"' EXIT
mkdir -p -- "$work/ud"
while read -r treebank prefix commit; do
  bash "$(dirname -- "$0")/../utils/download_commit.sh" "https://github.com/UniversalDependencies/UD_$treebank" \
    "$commit" LICENSE.txt "$prefix"-ud-{dev,test}.conllu "$work/$prefix" </dev/null
  mv -- "$work/$prefix"/*.conllu "$work/ud/"
  mv -- "$work/$prefix/LICENSE.txt" "$work/ud/LICENSE-$prefix.txt"
done <<'TREEBANKS'
Polish-LFG pl_lfg 7e859fe7edce4ac30afe8ca757bfa6c9c4c36c62
Polish-PDB pl_pdb 27235e131faed50feb291faed1ff2fa5389a06be
Russian-Taiga ru_taiga 3c64a056edcd5c6e2c29b3724d973729c354e016
Russian-GSD ru_gsd 5400f2fd7264b7699727bb61b09f53841899df26
TREEBANKS
mv -T -- "$work/ud" "$1/ud"
