# shellcheck shell=bash
# The features that a model sees, and its scores for them. Sourced by steps that train or decode.

# model_features MODEL-DIR FEATS.ark: spliced and projected if the model has a matrix, else with deltas.
model_features() {
  if [[ -f $1/final.mat ]]; then
    splice-feats --config="$1/splice_opts" "ark:$2" ark:- | transform-feats "$1/final.mat" ark:- ark:-
  else
    add-deltas "ark:$2" ark:-
  fi
}

# adapt SHARD-DIR TRANSFORMS: apply each speaker's fMLLR transform to the features on standard input.
adapt() {
  transform-feats --utt2spk="ark:$1/utt2spk" "ark:$2" ark:- ark:-
}

# likelihoods MODEL: score the features on standard input, for Kaldi's *-mapped decoders.
likelihoods() {
  "${MORPHGRID_PYTHON:?source path.sh first}" -P -m morphgrid.acoustics.likelihoods "$1"
}
