#!/usr/bin/env bash
# Recognises recordings with the model in this folder, by the steps that the experiment ran.
# It needs Kaldi's programs on PATH. Only a neural model needs morphgrid too, to compute its frame scores.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C
unset MORPHGRID_SHARD MORPHGRID_ROUND MORPHGRID_CORES

if [[ $# -lt 1 || $# -gt 2 || $1 == --* ]]; then
  cat >&2 <<EOF
Usage: $0 wav.scp [utt2spk]
Prints each recording's id and words. A recording is one utterance, as 16-bit WAV at any sample rate.
The speakers are those of utt2spk, or of the utt2spk beside wav.scp. Without either, there is one speaker.
EOF
  exit 2
fi
for program in wav-copy fstcompile; do
  if ! command -v "$program" >/dev/null; then
    echo "decode.sh: $program is not on PATH. Add the programs of Kaldi and OpenFst, as a path.sh does." >&2
    exit 2
  fi
done
here=$(dirname -- "$(readlink -f -- "$0")") work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
python=${MORPHGRID_PYTHON:-python3}
if [[ -f $here/scorer ]] && ! "$python" -P -c 'import morphgrid, transformers' 2>/dev/null; then
  echo "decode.sh: this network needs a Python with morphgrid[neural]. Name one in MORPHGRID_PYTHON." >&2
  exit 2
fi
# shellcheck source=utils/arithmetic.sh
. "$here/utils/arithmetic.sh"
# shellcheck source=utils/exported_audio.sh
. "$here/utils/audio.sh"
model=$here/model graph=$here/graph data=$work/data
read -r scale penalty <"$here/weights"
mkdir "$data"

speakers=${2:-/dev/null}
if [[ $# -eq 1 && ${1##*/} == wav.scp ]]; then
  if [[ -f ${1%wav.scp}segments ]]; then
    echo "$0: ${1%wav.scp}segments is not read. Cut the recordings with extract-segments, and list the parts." >&2
    exit 2
  fi
  if [[ -f ${1%wav.scp}utt2spk ]]; then speakers=${1%wav.scp}utt2spk; fi
fi

# Each line of $work/list has a key that sorts by speaker, as the steps need, the id, and its place in wav.scp.
speakers=$speakers awk '
  function refuse(why) { print "decode.sh: " why > "/dev/stderr"; refused = 1; exit 2 }
  function clean() { sub(/^\357\273\277/, ""); sub(/[ \t\r]+$/, "") }
  BEGIN {
    file = ENVIRON["speakers"]
    while ((got = getline < file) > 0) { clean(); speaker[$1] = $2 }
    if (got < 0) refuse(file " cannot be read.")
  }
  { clean() }
  NF {
    if (seen[$1]++) refuse($1 " is listed twice.")
    if (NF == 1) refuse($1 " names no recording. A line of wav.scp has an id, then a file or a command.")
    if (file != "/dev/null" && speaker[$1] == "") refuse(file " gives no speaker for " $1 ".")
    if (!(speaker[$1] in number)) number[speaker[$1]] = ++people
    printf "%07d-%07d %s\n", number[speaker[$1]], ++count, $0
  }
  END { if (!refused && !count) refuse("no recording is listed.") }' <"$1" >"$work/list"

rate=$(sed -n 's/^--sample-frequency=//p' "$here/mfcc.conf")
while read -r key id place; do
  if fault=$(prepare_audio "$id" "$place" "$rate" "$here/resample" "$work/$key.wav"); then
    echo "$key $work/$key.wav"
  else
    echo "decode.sh: $id: $fault" >&2
  fi
done <"$work/list" | sort >"$data/wav.scp"

recognise() {
  local options adaptation=()
  awk '{ print $1 }' "$data/wav.scp" >"$data/text"
  awk -F - '{ print $0, $1 }' "$data/text" >"$data/utt2spk"
  awk '$2 "" != last { printf "%s%s", (NR > 1 ? "\n" : ""), $2; last = $2 "" } { printf " %s", $1 } END { print "" }' \
    "$data/utt2spk" >"$data/spk2utt"
  if [[ -f $here/scorer ]]; then
    "$python" -P -m "$(<"$here/scorer")" "$here" "$data" "$work/features" 2>"$work/log" || { cat "$work/log" >&2 && false; }
  else
    bash "$here/steps/make_features.sh" --config "$here/mfcc.conf" "$data" "$work/features"
  fi
  if [[ -f $model/final.alimdl && ! -f $here/scorer ]]; then
    bash "$here/steps/estimate_fmllr.sh" "$here/probe" "$model" "$work/features" "$work/fmllr"
    adaptation=(--transforms "$work/fmllr")
  fi
  mapfile -t options < <(grep -v allow-partial "$here/decode.conf" | tr '=' '\n')
  bash "$here/steps/decode.sh" "${options[@]}" "${adaptation[@]}" "$graph" "$model" "$work/features" "$work/decode"

  # The word penalty is charged on the tokens whose spelling, in tokens.tsv, holds a word boundary.
  awk -F '\t' -v cost="$penalty" '$2 != "" { print 0, 0, NR - 1, NR - 1, ($2 ~ / / ? cost : 0) } END { print 0 }' \
    "$here/lang/tokens.tsv" | fstcompile >"$work/penalty.fst"
  rescore 2>"$work/log" || { cat "$work/log" >&2 && false; }
}

rescore() {
  gzip -dc "$work/decode/lat.1.gz" |
    lattice-lmrescore --lm-scale=-1 ark:- "$graph/G.fst" ark:- |
    lattice-lmrescore-const-arpa ark:- "$here/lang/G.carpa" ark:- |
    lattice-prune --acoustic-scale="$(sed -n 's/^--acoustic-scale=//p' "$here/decode.conf")" \
      --beam="$(sed -n 's/^--lattice-beam=//p' "$here/decode.conf")" ark:- ark:- |
    if [[ -f $graph/relabel.fst ]]; then lattice-compose ark:- "$graph/relabel.fst" ark:-; else cat; fi |
    lattice-compose ark:- "$work/penalty.fst" ark:- |
    lattice-best-path --acoustic-scale="$scale" ark:- ark,t:-
}

if [[ -s $data/wav.scp ]]; then recognise; fi >"$work/best"

# Kaldi skips what it cannot decode, so the result is checked against the list.
awk 'FILENAME == ARGV[1] { split($0, field, "\t"); spelling[FNR - 1] = field[2]; next }
     FILENAME == ARGV[2] { words[$1] = ""; for (i = 2; i <= NF; i++) words[$1] = words[$1] spelling[$i]; next }
     $1 in words { $0 = $2 " " words[$1]; $1 = $1; print; next }
     { lost = lost " " $2 }
     END { if (lost != "") { print "decode.sh: these recordings were not recognised:" lost > "/dev/stderr"; exit 1 } }' \
  "$here/lang/tokens.tsv" "$work/best" "$work/list"
