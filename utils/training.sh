# shellcheck shell=bash disable=SC2154
# Viterbi training of a GMM-HMM, shared by the steps/train_*.sh scripts, which set $lang, $gaussians, $seed and
# $iterations. The model is $work/model; shard $n has $work/{feats,text,graphs,ali}.$n. Features are
# computed once and kept, since every pass reads them. On a cluster, features and graphs may be links to an
# earlier job's files, so delete one before you write it anew.

beam=10

# Write the shard's transcripts as word ids. A word that the lexicon lacks becomes <unk>, or fails if there is none.
number_words() {
  awk 'NR == FNR { id[$1] = $2; next }
       { for (i = 2; i <= NF; i++) {
           if (!($i in id) && !("<unk>" in id)) { print "ERROR: no pronunciation for " $i > "/dev/stderr"; exit 1 }
           $i = ($i in id) ? id[$i] : id["<unk>"]
         }
         print }' "$lang/words.txt" "$shard/text" >"$work/text.$n"
}

# sample_lines STRIDE SHARD FILE: print one line in every STRIDE, at a place that varies with the block and the shard.
# Where all speakers read the same prompts, a fixed place would give the same few sentences again and again.
sample_lines() {
  awk -v stride="$1" -v shard="$2" -v total="$(wc -l <"$3")" '
    (NR - 1) % stride == 0 {
      size = total - NR + 1 < stride ? total - NR + 1 : stride
      chosen = NR + int((blocks++ * 0.6180339887 + shard * 0.4142135624) % 1 * size)
    }
    NR == chosen' "$3"
}

compile_graphs() {
  rm -f "$work/graphs.$n"
  compile-train-graphs --batch-size=50 "$out/tree" "$work/model" "$lang/L.fst" \
    "ark:$work/text.$n" "ark:$work/graphs.$n"
}

align() {
  gmm-align-compiled --acoustic-scale=0.1 --self-loop-scale=0.1 --beam="$beam" --retry-beam=$((4 * beam)) \
    "$work/model" "ark:$work/graphs.$n" "ark,s,cs:$work/feats.$n" "ark:$work/ali.$n"
}

# speech_posteriors MODEL ALIGNMENTS: print posteriors without silence, which says nothing of phones or speakers.
speech_posteriors() {
  ali-to-post "ark:$2" ark:- | weight-silence-post 0 "$(<"$lang/phones/silence.csl")" "$1" ark:- ark:-
}

# estimate FIRST LAST: run these training passes. Mixtures grow evenly over the first three quarters of the iterations.
estimate() {
  local growing=$(((3 * iterations + 3) / 4)) states sizes=() i
  states=$(gmm-info "$work/model" | awk '/number of pdfs/ { print $NF }')
  for ((i = $1; i <= $2; i++)); do
    sizes+=($((states + (gaussians - states) * (i < growing ? i : growing) / growing)))
  done
  update_cores
  "${MORPHGRID_PYTHON:?source path.sh first}" -P -m morphgrid.acoustics.estimation \
    "$work" "${#shards[@]}" "$nj" "$seed" "${sizes[@]}"
}

# pass_before ITERATION: run the passes before this iteration that have not run yet. Passes are put off until the
# alignments or the features are about to change, because running several at once is faster.
due=1
pass_before() {
  if ((due < $1)); then logged "update.$due" estimate "$due" $(($1 - 1)); fi
  due=$1
}

tree_statistics() {
  acc-tree-stats --ci-phones="$(<"$lang/phones/silence.csl")" \
    "$previous/final.mdl" "ark:$work/feats.$n" "ark,s,cs:$previous/ali.$n" "$work/tree_acc.$n"
}

cluster_states() {
  per_shard "$work/tree_acc"
  sum-tree-stats "$work/tree_acc" "${parts[@]}"
  cluster-phones "$work/tree_acc" "$lang/phones/sets.int" - |
    cat - "$lang/phones/extra_questions.int" >"$work/questions"
  compile-questions "$lang/topo" "$work/questions" "$work/questions.qst"
  build-tree --max-leaves="$senones" "$work/tree_acc" "$lang/phones/roots.int" "$work/questions.qst" \
    "$lang/topo" "$out/tree"
  gmm-init-model "$out/tree" "$work/tree_acc" "$lang/topo" "$work/model"
  rm "$work"/tree_acc*
}

carry_alignments() {
  convert-ali "$previous/final.mdl" "$work/model" "$out/tree" "ark:$previous/ali.$n" "ark:$work/ali.$n"
  number_words
  compile_graphs
}

# train_triphones HOOK: tie states by the alignments in $previous, then train. Any HOOK is called on a few
# early iterations, to re-estimate a transform of the features.
train_triphones() {
  local i
  for_shards tree_statistics tree_statistics
  logged tree cluster_states
  for_shards graphs carry_alignments
  for ((i = 1; i <= iterations; i++)); do
    if ((i == iterations / 3 || i == 2 * iterations / 3 || i == iterations)); then
      pass_before "$i"
      hand_out align align
    fi
    if [[ $1 && $i =~ ^(2|4|6|10)$ ]]; then
      pass_before "$i"
      "$1"
    fi
  done
  pass_before "$i"
}

list_unaligned() {
  copy-int-vector "ark:$work/ali.$n" ark,t:- |
    awk 'NR == FNR { aligned[$1]; next } !($1 in aligned) { print $1 }' - "$shard/text" >"$work/unaligned.$n"
}

# Keep the model and its alignments, and list the utterances that could not be aligned to their text.
finish_training() {
  for_shards unaligned list_unaligned
  per_shard "$work/unaligned"
  cat "${parts[@]}" >"$out/unaligned"
  per_shard "$work/ali"
  mv "${parts[@]}" "$out/"
  cp "$lang/phones.txt" "$out/"
  mv "$work/model" "$out/final.mdl"
}
