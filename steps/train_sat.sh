#!/usr/bin/env bash
# Speaker-adapted training: triphones on the previous model's features under an fMLLR transform per speaker.
# final.alimdl is the same model for unadapted features, with which decoding finds a new speaker's transform.

utils=$(dirname "$0")/../utils
# shellcheck source=utils/jobs.sh
. "$utils/jobs.sh"
# shellcheck source=utils/features.sh
. "$utils/features.sh"
# shellcheck source=utils/training.sh
. "$utils/training.sh"

usage="usage: steps/train_sat.sh [options] <features-dir> <lang-dir> <previous-model-dir> <out-dir>
  --senones N       the maximum number of tied states
  --gaussians N     the total number of Gaussians
  --iterations N    the number of training passes
  --seed N          perturbs the training, unless it is 0
  --nj N            the number of shards to process at once"
senones=1200 gaussians=10000 iterations=14 seed=0
# shellcheck source=utils/parse_options.sh
. "$utils/parse_options.sh"
lang=$2 previous=$3
begin "$4"
use_shards "$1"
if [[ -f $previous/final.mat ]]; then cp "$previous"/{final.mat,splice_opts} "$out/"; fi

# fit_speakers MODEL ALIGNMENTS: estimate the transforms that best fit the unadapted features to the model.
# The Gaussian posteriors come from the features as they are currently adapted.
fit_speakers() {
  speech_posteriors "$1" "$2" |
    gmm-post-to-gpost "$1" "ark:$work/feats.$n" ark,s,cs:- ark:- |
    gmm-est-fmllr-gpost --spk2utt="ark:$shard/spk2utt" "$1" "ark,s,cs:$work/plain.$n" ark,s,cs:- "ark:$out/trans.$n"
  rm "$work/feats.$n"
  adapt "$shard" "$out/trans.$n" <"$work/plain.$n" >"$work/feats.$n"
}

first_transforms() {
  model_features "$out" "$shard/feats.ark" >"$work/plain.$n"
  if [[ -f $previous/trans.$n ]]; then
    adapt "$shard" "$previous/trans.$n" <"$work/plain.$n" >"$work/feats.$n"
  else
    cp "$work/plain.$n" "$work/feats.$n"
  fi
  fit_speakers "$previous/final.mdl" "$previous/ali.$n"
}

refit() { fit_speakers "$work/model" "$work/ali.$n"; }
estimate_fmllr() { for_shards fmllr refit; }

unadapted_statistics() {
  ali-to-post "ark:$work/ali.$n" ark:- |
    gmm-acc-stats-twofeats "$work/model" "ark:$work/feats.$n" "ark,s,cs:$work/plain.$n" ark,s,cs:- "$work/acc.$n"
}

unadapted_model() {
  per_shard "$work/acc"
  gmm-sum-accs - "${parts[@]}" |
    gmm-est --remove-low-count-gaussians=false "$work/model" - "$out/final.alimdl"
}

for_shards fmllr first_transforms
train_triphones estimate_fmllr
for_shards unadapted unadapted_statistics
logged unadapted unadapted_model
finish_training
