#!/usr/bin/env bash
# ELTeC-pol (public domain, CC BY 4.0): 100 Polish novels in TEI. Writes out-dir/eltec-pol/.
set -euo pipefail

if [[ $# -ne 1 ]]; then
  echo "Usage: $0 out-dir" >&2
  exit 2
fi
exec bash "$(dirname -- "$0")/../utils/download_commit.sh" https://github.com/COST-ELTeC/ELTeC-pol \
  95fe196e35720b3de9644ef3ef1d1bb242bae99a level1 "$1/eltec-pol"
