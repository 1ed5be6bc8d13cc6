#!/usr/bin/env bash
# The decoding graph HCLG.fst: HMM states, phone context, the unit lexicon and an ARPA model.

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

lexicon_and_context() {
  local width centre
  width=$(tree-info "$model/tree" | awk '$1 == "context-width" { print $2 }')
  centre=$(tree-info "$model/tree" | awk '$1 == "central-position" { print $2 }')
  fsttablecompose "$lang/L_disambig.fst" "$work/G.fst" |
    fstdeterminizestar --use-log=true |
    fstminimizeencoded |
    fstpushspecial |
    fstcomposecontext --context-size="$width" --central-position="$centre" \
      --read-disambig-syms="$lang/phones/disambig.int" "$work/contexts" |
    fstarcsort --sort_type=ilabel >"$work/CLG.fst"
}

hmm_states() {
  make-h-transducer --disambig-syms-out="$work/disambig" "$work/contexts" "$model/tree" "$model/final.mdl" "$work/H.fst"
  fsttablecompose "$work/H.fst" "$work/CLG.fst" |
    fstdeterminizestar --use-log=true |
    fstrmsymbols "$work/disambig" |
    fstrmepslocal |
    fstminimizeencoded |
    add-self-loops --self-loop-scale=0.1 "$model/final.mdl" |
    fstconvert --fst_type=const >"$work/HCLG.fst"
}

logged grammar grammar "$lang" "$arpa"
logged context lexicon_and_context
logged states hmm_states
cp "$lang"/{words.txt,phones.txt} "$out/"
cp "$lang/phones/silence.csl" "$out/"
if [[ -f $lang/relabel.fst ]]; then cp "$lang/relabel.fst" "$out/"; fi
mv "$work/HCLG.fst" "$out/"
