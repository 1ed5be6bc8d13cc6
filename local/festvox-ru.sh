#!/usr/bin/env bash
# festvox-ru, by Nickolay Shmyrev (BSD-like licence): 620 Russian sentences read by one man, 1.66 hours,
# with a stress dictionary. Writes out-dir/festvox-ru_<version>_all.deb (179 MB).
set -euo pipefail

if [[ $# -ne 1 ]]; then
  echo "Usage: $0 out-dir" >&2
  exit 2
fi
exec bash "$(dirname -- "$0")/../utils/download_deb.sh" festvox-ru "$1"
