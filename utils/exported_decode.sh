#!/usr/bin/env bash
# Recognises recordings with the model in this folder. It needs Kaldi's programs on PATH, and nothing of morphgrid.
# Usage: decode.sh wav.scp   The recordings are short, of one speaker, and at the sample rate in mfcc.conf.
set -euo pipefail
export LC_ALL=C

if [[ $# -ne 1 ]]; then
  echo "Usage: $0 wav.scp" >&2
  exit 2
fi
here=$(dirname "$0") work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
model=$here/model graph=$here/graph
read -r scale penalty <"$here/weights"

compute-mfcc-feats --config="$here/mfcc.conf" --dither=0 "scp:$1" "ark:$work/mfcc"
compute-cmvn-stats "ark:$work/mfcc" "$work/cmvn"
apply-cmvn "$work/cmvn" "ark:$work/mfcc" ark:- |
  if [[ -f $model/final.mat ]]; then
    splice-feats --config="$model/splice_opts" ark:- ark:- | transform-feats "$model/final.mat" ark:- ark:-
  else
    add-deltas ark:- ark:-
  fi >"$work/feats"

first_pass() {
  gmm-latgen-faster --config="$here/decode.conf" "$1" "$graph/HCLG.fst" "ark:$work/feats" ark:-
}

if [[ -f $model/final.alimdl ]]; then
  awk '{ all = all " " $1 } END { print "speaker" all }' "$1" >"$work/spk2utt"
  first_pass "$model/final.alimdl" |
    lattice-to-post --acoustic-scale="$scale" ark:- ark:- |
    weight-silence-post 0 "$(<"$graph/silence.csl")" "$model/final.mdl" ark:- ark:- |
    gmm-post-to-gpost "$model/final.alimdl" "ark:$work/feats" ark:- ark:- |
    gmm-est-fmllr-gpost --spk2utt="ark:$work/spk2utt" "$model/final.mdl" "ark:$work/feats" ark:- "ark,scp:$work/t.ark,$work/t.scp"
  transform-feats "$(cut -d ' ' -f 2- "$work/t.scp")" "ark:$work/feats" "ark:$work/adapted"
  mv "$work/adapted" "$work/feats"
fi

# The word penalty is charged on the tokens whose spelling, in tokens.tsv, holds a word boundary.
awk -F '\t' -v cost="$penalty" '$2 != "" { print 0, 0, NR - 1, NR - 1, ($2 ~ / / ? cost : 0) } END { print 0 }' \
  "$here/lang/tokens.tsv" | fstcompile >"$work/penalty.fst"

first_pass "$model/final.mdl" |
  lattice-lmrescore --lm-scale=-1 ark:- "$graph/G.fst" ark:- |
  lattice-lmrescore-const-arpa ark:- "$here/lang/G.carpa" ark:- |
  if [[ -f $graph/relabel.fst ]]; then lattice-compose ark:- "$graph/relabel.fst" ark:-; else cat; fi |
  lattice-compose ark:- "$work/penalty.fst" ark:- |
  lattice-best-path --acoustic-scale="$scale" ark:- ark,t:- |
  awk 'NR == FNR { split($0, field, "\t"); spelling[NR - 1] = field[2]; next }
       { text = $1 " "; for (i = 2; i <= NF; i++) text = text spelling[$i]; $0 = text; $1 = $1; print }' \
    "$here/lang/tokens.tsv" -
