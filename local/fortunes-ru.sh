#!/usr/bin/env bash
# fortunes-ru: 0.23 million words of Russian sayings. Writes out-dir/fortunes-ru_<version>_all.deb.
set -euo pipefail

if [[ $# -ne 1 ]]; then
  echo "Usage: $0 out-dir" >&2
  exit 2
fi
exec bash "$(dirname -- "$0")/../utils/download_deb.sh" fortunes-ru "$1"
