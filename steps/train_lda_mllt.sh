#!/usr/bin/env bash
# Trains triphones on spliced frames, projected by LDA and then rotated (MLLT) to suit diagonal covariances.

utils=$(dirname "$0")/../utils
# shellcheck source=utils/jobs.sh
. "$utils/jobs.sh"
# shellcheck source=utils/features.sh
. "$utils/features.sh"
# shellcheck source=utils/training.sh
. "$utils/training.sh"

usage="usage: steps/train_lda_mllt.sh [options] <features-dir> <lang-dir> <previous-model-dir> <out-dir>
  --senones N       the maximum number of tied states
  --gaussians N     the total number of Gaussians
  --iterations N    the number of training passes
  --context N       frames spliced on each side
  --dimension N     the feature dimension after LDA
  --seed N          perturbs the training, unless it is 0
  --nj N            the number of shards to process at once"
senones=1200 gaussians=10000 iterations=14 context=3 dimension=40 seed=0
# shellcheck source=utils/parse_options.sh
. "$utils/parse_options.sh"
lang=$2 previous=$3
begin "$4"
use_shards "$1"
printf -- '--%s-context=%s\n' left "$context" right "$context" >"$out/splice_opts"

# --rand-prune=4 keeps every fourth frame or so, which is plenty for a covariance matrix.
lda_statistics() {
  speech_posteriors "$previous/final.mdl" "$previous/ali.$n" >"$work/post.$n"
  splice-feats --config="$out/splice_opts" "ark:$shard/feats.ark" ark:- |
    acc-lda --rand-prune=4 "$previous/final.mdl" ark:- "ark,s,cs:$work/post.$n" "$work/lda.$n"
}

features() {
  rm -f "$work/feats.$n"
  model_features "$out" "$shard/feats.ark" >"$work/feats.$n"
}

mllt_statistics() {
  speech_posteriors "$work/model" "$work/ali.$n" >"$work/post.$n"
  gmm-acc-mllt --rand-prune=4 "$work/model" "ark:$work/feats.$n" "ark,s,cs:$work/post.$n" "$work/mllt.$n"
}

rotate() {
  per_shard "$work/mllt"
  est-mllt "$work/rotation" "${parts[@]}"
  gmm-transform-means "$work/rotation" "$work/model" "$work/model"
  compose-transforms "$work/rotation" "$out/final.mat" "$out/final.mat"
}

estimate_mllt() {
  for_shards mllt mllt_statistics
  logged rotate rotate
  for_shards features features
}

for_shards lda lda_statistics
per_shard "$work/lda"
logged lda est-lda --dim="$dimension" "$out/final.mat" "${parts[@]}"
for_shards features features
train_triphones estimate_mllt
finish_training
