#!/usr/bin/env bash
# Builds the decoding graph of a CTC model from its topology T.fst, a lexicon of spellings, and an ARPA model.
# morphgrid.ctc writes the lang and model folders. The graph is named HCLG.fst, as steps/decode.sh expects.

utils=$(dirname "$0")/../utils
# shellcheck source=utils/jobs.sh
. "$utils/jobs.sh"
# shellcheck source=utils/grammar.sh
. "$utils/grammar.sh"

usage="usage: steps/make_ctc_graph.sh <lang-dir> <lm.arpa> <model-dir> <out-dir>"
# shellcheck source=utils/parse_options.sh
. "$utils/parse_options.sh"
lang=$1 arpa=$2 model=$3
begin "$4"

spellings() {
  fsttablecompose "$lang/L_disambig.fst" "$work/G.fst" |
    fstdeterminizestar --use-log=true |
    fstminimizeencoded |
    fstrmsymbols "$lang/disambig.int" |
    fstrmepslocal |
    fstarcsort --sort_type=ilabel >"$work/LG.fst"
}

labels() {
  fstcompose "$model/T.fst" "$work/LG.fst" | fstconvert --fst_type=const >"$work/HCLG.fst"
}

logged grammar grammar "$lang" "$arpa"
logged spellings spellings
logged labels labels
cp "$lang/words.txt" "$out/"
if [[ -f $lang/relabel.fst ]]; then cp "$lang/relabel.fst" "$out/"; fi
mv "$work/HCLG.fst" "$out/"
