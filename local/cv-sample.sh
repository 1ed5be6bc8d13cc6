#!/usr/bin/env bash
# 100 clips each of Russian and Polish from Common Voice 6.1 (CC0, read by Mozilla's volunteers), for testing only.
# Writes out-dir/cv-sample/.
set -euo pipefail

if [[ $# -ne 1 ]]; then
  echo "Usage: $0 out-dir" >&2
  exit 2
fi
exec bash "$(dirname -- "$0")/../utils/download_commit.sh" \
  https://github.com/omnilingo/rsample-100-cv-corpus-6.1-2020-12-11 \
  6785f863fec9770151abfe50a5e3e3787fd20ba2 ru pl "$1/cv-sample"
