#!/usr/bin/env bash
# Trains monophones from a flat start. Only their alignments are needed, so they are trained on a sample of the
# data, and then align all of it.

utils=$(dirname "$0")/../utils
# shellcheck source=utils/jobs.sh
. "$utils/jobs.sh"
# shellcheck source=utils/features.sh
. "$utils/features.sh"
# shellcheck source=utils/training.sh
. "$utils/training.sh"

usage="usage: steps/train_mono.sh [options] <features-dir> <lang-dir> <out-dir>
  --gaussians N     the total number of Gaussians
  --iterations N    the number of training passes
  --minutes N       the minutes of speech to train on
  --seed N          perturbs the training, unless it is 0
  --nj N            the number of shards to process at once"
gaussians=1000 iterations=14 minutes=15 seed=0
# shellcheck source=utils/parse_options.sh
. "$utils/parse_options.sh"
data=$1 lang=$2
begin "$3"
use_shards "$data"

stride=$(awk -v frames=$((minutes * 6000)) '{ sum += $2 } END { print int(sum / frames) + 1 }' "$data/utt2num_frames")

take_sample() {
  number_words
  sample_lines "$stride" "$n" "$work/text.$n" >"$work/sample.$n"
  mv "$work/sample.$n" "$work/text.$n"
  model_features "$out" "$shard/feats.ark" >"$work/all.$n"
  subset-feats --include="$work/text.$n" "ark:$work/all.$n" "ark:$work/feats.$n"
}

flat_model() {
  local dimension
  dimension=$(feat-to-dim "ark:$work/feats.1" -)
  gmm-init-mono --shared-phones="$lang/phones/sets.int" --train-feats="ark:$work/feats.1" \
    "$lang/topo" "$dimension" "$work/model" "$out/tree"
}

align_evenly() {
  compile_graphs
  align-equal-compiled "ark:$work/graphs.$n" "ark,s,cs:$work/feats.$n" "ark:$work/ali.$n"
}

align_all() {
  mv "$work/all.$n" "$work/feats.$n"
  number_words
  compile_graphs
  align
}

for_shards sample take_sample
logged init flat_model
for_shards align align_evenly
due=0
for ((i = 1; i <= iterations; i++)); do
  # Alignments change much at first and little later, so the second half realigns on every other iteration.
  if ((i <= iterations / 2 || i % 2 == 0)); then
    pass_before "$i"
    for_shards align align
  fi
done
pass_before "$i"
hand_out align align_all
finish_training
