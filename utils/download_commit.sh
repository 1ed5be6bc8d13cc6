#!/usr/bin/env bash
# Downloads paths of a Git repository as they are at one commit, whose hash verifies their content.
set -euo pipefail

if [[ $# -lt 4 ]]; then
  echo "Usage: $0 url commit path... new-dir" >&2
  exit 2
fi
url=$1 commit=$2 paths=("${@:3:$#-3}") out=${*: -1}
if [[ -e $out ]]; then
  echo "$0: $out already exists" >&2
  exit 2
fi
parent=$(dirname -- "$out")
mkdir -p -- "$parent"
work=$(mktemp -d "$parent/.git.XXXXXX")
trap 'rm -rf "$work"' EXIT

# shellcheck disable=SC2046  # A list of variable names, such as the GIT_DIR of a calling hook.
unset $(git rev-parse --local-env-vars | grep -v '^GIT_CONFIG')
export GIT_TERMINAL_PROMPT=0
git init --quiet --template= "$work/tree"
git=(git -C "$work/tree" -c core.autocrlf=false -c core.symlinks=false -c core.hooksPath=/dev/null)
"${git[@]}" fetch --quiet --depth 1 -- "$url" "$commit"
"${git[@]}" checkout --quiet "$commit" -- "${paths[@]}"
rm -rf "$work/tree/.git"
mv -- "$work/tree" "$out"
