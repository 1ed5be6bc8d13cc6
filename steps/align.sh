#!/usr/bin/env bash
# Aligns the transcripts to the speech. Writes phones.N, with each utterance's phone ids and their lengths in frames.
# A shard holds either features for a GMM, in feats.ark, or a network's frame scores, in scores.ark.

utils=$(dirname "$0")/../utils
# shellcheck source=utils/jobs.sh
. "$utils/jobs.sh"
# shellcheck source=utils/features.sh
. "$utils/features.sh"
# shellcheck source=utils/training.sh
. "$utils/training.sh"

usage="usage: steps/align.sh [options] <features-dir> <lang-dir> <model-dir> <out-dir>
  --beam X            the alignment beam; an utterance that fails is retried with four times this
  --transforms DIR    from steps/estimate_fmllr.sh, for a speaker-adapted model; by default they are
                      estimated from the transcripts
  --nj N              the number of shards to process at once"
beam=30 transforms=
# shellcheck source=utils/parse_options.sh
. "$utils/parse_options.sh"
lang=$2 model=$3
begin "$4"
use_shards "$1"
cp "$model/tree" "$out/"
cp "$model/final.mdl" "$work/model"

# align_with MODEL: align the shard. Kaldi fails if it aligns no utterance, but then this job succeeds with no output.
align_with() {
  "$aligner" --acoustic-scale=0.1 --self-loop-scale=0.1 --beam="$beam" --retry-beam=$((4 * beam)) \
    "$1" "ark:$work/graphs.$n" "ark,s,cs:$input" "ark:$work/ali.$n" && return
  grep -q '^LOG.* Done 0, errors on' "$out/log/align.$n.log"
  exit 0
}

# Estimate each speaker's fMLLR transform from the alignments of the unadapted model.
estimate_transforms() {
  speech_posteriors "$model/final.alimdl" "$work/ali.$n" |
    gmm-post-to-gpost "$model/final.alimdl" "ark:$work/feats.$n" ark,s,cs:- ark:- |
    gmm-est-fmllr-gpost --spk2utt="ark:$shard/spk2utt" "$work/model" "ark,s,cs:$work/feats.$n" \
      ark,s,cs:- "ark:$work/trans.$n"
}

align_shard() {
  local aligner=align-compiled-mapped input=$shard/scores.ark
  if [[ ! -f $input ]]; then
    aligner=gmm-align-compiled input=$work/feats.$n
    model_features "$model" "$shard/feats.ark" >"$input"
  fi
  number_words
  compile_graphs
  : >"$out/phones.$n"
  if [[ -f $model/final.alimdl && $aligner == gmm* ]]; then
    if [[ -z $transforms ]]; then
      align_with "$model/final.alimdl"
      estimate_transforms
    fi
    adapt "$shard" "${transforms:-$work}/trans.$n" <"$work/feats.$n" >"$work/adapted.$n"
    mv "$work/adapted.$n" "$work/feats.$n"
  fi
  align_with "$work/model"
  ali-to-phones --write-lengths "$work/model" "ark:$work/ali.$n" "ark,t:$out/phones.$n"
}

for_shards align align_shard
