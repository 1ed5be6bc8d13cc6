#!/usr/bin/env bash
# The Russian Drama Corpus (CC0; some plays CC BY-SA): 2.1 million words of plays in TEI.
# Writes out-dir/rusdracor/.
set -euo pipefail

if [[ $# -ne 1 ]]; then
  echo "Usage: $0 out-dir" >&2
  exit 2
fi
exec bash "$(dirname -- "$0")/../utils/download_commit.sh" https://github.com/dracor-org/rusdracor \
  b178c0401ffcf58b209104e90e38ff718f188fd8 tei "$1/rusdracor"
