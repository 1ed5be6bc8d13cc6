#!/usr/bin/env bash
# RusLit (public domain): 5.97 million words of Russian classics. Writes out-dir/ruslit/.
set -euo pipefail

if [[ $# -ne 1 ]]; then
  echo "Usage: $0 out-dir" >&2
  exit 2
fi
exec bash "$(dirname -- "$0")/../utils/download_commit.sh" https://github.com/d0rj/RusLit \
  4509680428729da225a73a22008133660f92bb7e poems prose publicism "$1/ruslit"
