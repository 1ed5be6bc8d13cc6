# shellcheck shell=bash
# The language model as an FST. Sourced by the steps that build graphs.

# grammar LANG-DIR LM.arpa: write $work/G.fst for building the graph, and $out/G.fst to keep with it.
grammar() {
  arpa2fst --disambig-symbol='#0' --read-symbol-table="$1/words.txt" "$2" "${work:?}/G.fst"
  # The copy that is kept has epsilons for back-off, so that it composes with lattices.
  fstproject --project_type=output "$work/G.fst" | fstarcsort --sort_type=ilabel >"${out:?}/G.fst"
}
