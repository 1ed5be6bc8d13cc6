#!/usr/bin/env bash
# The Polish Drama Corpus (CC0): plays in TEI. Writes out-dir/poldracor/.
set -euo pipefail

if [[ $# -ne 1 ]]; then
  echo "Usage: $0 out-dir" >&2
  exit 2
fi
exec bash "$(dirname -- "$0")/../utils/download_commit.sh" https://github.com/dracor-org/poldracor \
  1097fbc9526d0ead78996c6ee4cc893cf6cbc8c6 tei "$1/poldracor"
