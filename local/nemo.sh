#!/usr/bin/env bash
# nEMO (CC BY-NC-SA 4.0): 3 hours of acted Polish, 9 speakers and 90 sentences. Writes out-dir/nemo/.
set -euo pipefail

if [[ $# -ne 1 ]]; then
  echo "Usage: $0 out-dir" >&2
  exit 2
fi
exec bash "$(dirname -- "$0")/../utils/download_commit.sh" https://github.com/amu-cai/nEMO \
  66de9999a8f2f605eb5f64841790aa5cb0877782 . "$1/nemo"
