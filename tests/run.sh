#!/usr/bin/env bash
# Sets up and runs the tests. --full adds the slow ones; paths are relative to the checkout.
# Usage: tests/run.sh [--full] [pytest arguments]
set -euo pipefail

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd -P)
marks='not full' arguments=()
for argument in "$@"; do
  if [[ $argument == --full ]]; then marks=''; else arguments+=("$argument"); fi
done

"$root/utils/setup.sh" --test
# shellcheck source=path.sh
. "$root/path.sh"
cd "$root"
exec "$MORPHGRID_PYTHON" -m pytest -m "$marks" ${arguments[@]+"${arguments[@]}"}
