#!/usr/bin/env bash
# Computes MFCCs and subtracts each speaker's mean. If the data directory has feats.scp and no wav.scp, those
# features are used instead of MFCCs.

utils=$(dirname "$0")/../utils
# shellcheck source=utils/jobs.sh
. "$utils/jobs.sh"

usage="usage: steps/make_features.sh [options] <data-dir> <out-dir>
  --config FILE    options of compute-mfcc-feats
  --nj N           the number of shards to process at once"
config=$utils/../conf/mfcc.conf
# shellcheck source=utils/parse_options.sh
. "$utils/parse_options.sh"
data=$1
begin "$2"
use_shards "$data"

compute() {
  if [[ -f $shard/wav.scp ]]; then
    # Dither draws from one random stream per process, which would tie features to their shard.
    compute-mfcc-feats --config="$config" --dither=0 "scp:$shard/wav.scp" "ark,scp:$work/raw.$n,$work/scp.$n"
  else
    cp "$shard/feats.scp" "$work/scp.$n"
  fi
}

speaker_means() {
  per_shard "$work/scp"
  sort "${parts[@]}" >"$work/scp"
  compute-cmvn-stats --spk2utt="ark:$data/spk2utt" "scp:$work/scp" "ark:$out/cmvn.ark"
}

normalize() {
  local to=$out/split/$n
  mkdir -p "$to"
  cp "$shard"/{text,utt2spk,spk2utt} "$to/"
  apply-cmvn --utt2spk="ark:$shard/utt2spk" "ark:$out/cmvn.ark" "scp:$work/scp.$n" \
    "ark,scp:$to/feats.ark,$to/feats.scp"
}

run_shards compute compute
logged cmvn speaker_means
for_shards normalize normalize
cp "$data"/{text,utt2spk,spk2utt} "$out/"
sort "$out"/split/*/feats.scp >"$out/feats.scp"
logged frames feat-to-len "scp:$out/feats.scp" "ark,t:$out/utt2num_frames"
