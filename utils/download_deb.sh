#!/usr/bin/env bash
# Downloads one Debian or Ubuntu package without root. apt checks it against the signed index.
set -euo pipefail

if [[ $# -ne 2 ]]; then
  echo "Usage: $0 package out-dir" >&2
  exit 2
fi
package=$1
mkdir -p -- "$2"
out=$(CDPATH='' cd -- "$2" && pwd)
work=$(mktemp -d "$out/.apt.XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p lists/partial cache/archives/partial

apt=(apt-get -q -o Acquire::Retries=3 -o "APT::Sandbox::User=$(id -un)" -o "Dir::Cache=$work/cache")

# The system's index saves a download, but may be missing or out of date.
if ! "${apt[@]}" download -- "$package" 2>/dev/null; then
  rm -f ./*.deb
  # The system's hooks would try to change the system's files.
  printf '#clear APT::Update::%s;\n' Pre-Invoke Post-Invoke Post-Invoke-Success >apt.conf
  apt+=(-c "$work/apt.conf" -o "Dir::State::Lists=$work/lists" -o Acquire::Languages=none)
  "${apt[@]}" update || echo "Some apt sources failed; trying the others." >&2
  "${apt[@]}" download -- "$package"
fi
mv -- "$package"_*.deb "$out/"
