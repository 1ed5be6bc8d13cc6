#!/usr/bin/env bash
# Builds the decoding graph HCLG.fst from the HMMs, the phone contexts, the unit lexicon and an ARPA model.

utils=$(dirname "$0")/../utils
# shellcheck source=utils/jobs.sh
. "$utils/jobs.sh"
# shellcheck source=utils/grammar.sh
. "$utils/grammar.sh"

usage="usage: steps/make_graph.sh <lang-dir> <lm.arpa> <model-dir> <out-dir>"
# shellcheck source=utils/parse_options.sh
. "$utils/parse_options.sh"
lang=$1 arpa=$2 model=$3
begin "$4"

if [[ $(grep -v '^#' "$lang/phones.txt") != "$(grep -v '^#' "$model/phones.txt")" ]]; then
  refuse "$lang and $model have different phones"
fi

compose() {
  copy-tree --binary=false "$model/tree" "$work/tree"
  copy-transition-model --binary=false "$model/final.mdl" "$work/transitions"
  "${MORPHGRID_PYTHON:?source path.sh first}" -P -m morphgrid.graphs.hclg "$lang/L_disambig.fst" "$work/G.fst" \
    "$lang/phones/disambig.int" "$work"/{tree,transitions,HCLG.fst}
}

logged grammar grammar "$lang" "$arpa"
logged compose compose
cp "$lang"/{words.txt,phones.txt} "$out/"
cp "$lang/phones/silence.csl" "$out/"
if [[ -f $lang/relabel.fst ]]; then cp "$lang/relabel.fst" "$out/"; fi
mv "$work/HCLG.fst" "$out/"
