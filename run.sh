#!/usr/bin/env bash
# The whole experiment: from speech and text to a ranked table of language models.
set -euo pipefail

usage="usage: run.sh [options]
Options, with their defaults in parentheses:
  --recipe NAME|FILE     a recipe in recipes/, or your own (demo)
  --stage N              the first stage to run (0)
  --stop-stage N         the last stage to run (10)
  --nj N                 the number of parallel jobs (the cores available)
  --exp DIR              the experiment folder (exp/<recipe name>)
  --data DIR             where data sets are kept (downloads)
  --cmd CMD              local, slurm, or a launcher such as 'queue.pl --mem 4G' (local)
  --set key.path=value   change a setting of the recipe; may be repeated
  --dry-run              say which tasks would run, and why"

refuse() {
  printf 'run.sh: %s\n%s\n' "$1" "$usage" >&2
  exit 2
}

first=0 last=10 options=()
while (($#)); do
  if [[ $1 == --*=* ]]; then set -- "${1%%=*}" "${1#*=}" "${@:2}"; fi
  case $1 in
    -h | --help) echo "$usage" && exit 0 ;;
    --dry-run) options+=("$1") && shift && continue ;;
    --stage) first=${2-} ;;
    --stop-stage) last=${2-} ;;
    --recipe | --nj | --exp | --data | --cmd | --set) options+=("$1" "${2-}") ;;
    *) refuse "unknown option $1" ;;
  esac
  [[ ${2-} ]] || refuse "$1 needs a value"
  shift 2
done
[[ $first =~ ^([0-9]|10)$ && $last =~ ^([0-9]|10)$ ]] || refuse "stages run from 0 to 10"
((first <= last)) || refuse "--stage $first comes after --stop-stage $last"

root=$(dirname "$(readlink -f "$0")")
"$root/utils/setup.sh"
# shellcheck source=path.sh
. "$root/path.sh"

stages=()
stage() { if ((first <= $1 && $1 <= last)); then stages+=("$1"); fi; }

stage 0  # Fetch data                 local/*.sh                       -> sources/
stage 1  # Prepare speech and text                                     -> data/ text/
stage 2  # Pronunciations                                              -> lexicon/
stage 3  # Features                   steps/make_features.sh           -> features/
stage 4  # Acoustic models            steps/train_*.sh                 -> am/
stage 5  # Units                                                       -> units/
stage 6  # Language models                                             -> lm/
stage 7  # Decoding graphs            steps/make_graph.sh              -> graph/
stage 8  # Decode, once per unit      steps/{estimate_fmllr,decode}.sh -> decode/
stage 9  # Rescore, tuning on dev                                      -> rescore/
stage 10 # Score and report                                            -> results.tsv report.html

# One process runs all the chosen stages, so that cores which one stage leaves idle can start on the next.
# Tasks that are up to date are skipped.
exec "$MORPHGRID_PYTHON" -P -m morphgrid stages "${options[@]}" "${stages[@]}"
