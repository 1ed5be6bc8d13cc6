# shellcheck shell=bash
# Sourced first by every step: strict mode, logged jobs, and jobs over the shards of a data directory.
#
# Steps join Kaldi programs with shell pipes and files only. A pipe inside a Kaldi specifier would put
# paths through a second shell, and Kaldi takes the failure of such a pipe for the end of its input.

set -euo pipefail
export LC_ALL=C
# shellcheck source=utils/arithmetic.sh
. "$(dirname -- "${BASH_SOURCE[0]}")/arithmetic.sh"
# Kaldi allocates many small objects; huge pages and a larger free list save it up to a fifth of its time.
export GLIBC_TUNABLES=${GLIBC_TUNABLES-glibc.malloc.hugetlb=1:glibc.malloc.top_pad=33554432:glibc.malloc.tcache_count=2000}
nj=1 round=0

# begin OUT-DIR: create it as $out, with a scratch folder $work that is deleted when the step ends.
begin() {
  out=$1
  work=$out/scratch
  mkdir -p "$out/log" "$work"
  trap 'rm -rf "$work"' EXIT
}

# logged NAME COMMAND...: run it with its messages in $out/log/NAME.log, and show their end if it fails.
logged() {
  local log=$out/log/$1.log status
  if is_done; then return; fi
  shift
  set +e # Testing the status with || would switch off -e inside the command.
  (
    set -e
    trap 'echo "exit statuses: ${PIPESTATUS[*]}" >&2' ERR
    set -E
    "$@"
  ) 2>"$log"
  status=$?
  set -e
  if ((status)); then
    tail -n 25 "$log" >&2
    exit "$status"
  fi
}

# use_shards DATA-DIR: set $shards to the folders DATA-DIR/split/1, 2, ..., or to DATA-DIR if it has none.
use_shards() {
  shards=()
  while [[ -d $1/split/$((${#shards[@]} + 1)) ]]; do
    shards+=("$1/split/$((${#shards[@]} + 1))")
  done
  ((${#shards[@]})) || shards=("$1")
}

# A run lends idle cores to its tasks by rewriting the number in the file $MORPHGRID_CORES.
update_cores() {
  if [[ -s ${MORPHGRID_CORES-} ]]; then read -r nj <"$MORPHGRID_CORES"; fi
}

# for_shards NAME FUNCTION ARGUMENT...: call it once per shard, $nj at a time, with $n and $shard set.
for_shards() {
  local name=$1 n shard
  if is_done; then return; fi
  shift
  for ((n = 1; n <= ${#shards[@]}; n++)); do
    update_cores
    while (($(jobs -pr | wc -l) >= nj)); do wait -n || true; done
    # shellcheck disable=SC2034
    shard=${shards[n - 1]}
    {
      logged "$name.$n" "$@"
      : >"$work/succeeded.$n"
    } &
  done
  wait
  # Only a job that finished has created its file, so rm fails if any job failed or was killed.
  per_shard "$work/succeeded"
  rm "${parts[@]}" 2>/dev/null
}

# run_shards NAME FUNCTION: like for_shards, for a costly first part of a step, which a cluster runs as separate
# jobs. Each job runs the step with $MORPHGRID_SHARD set, does that shard and exits here. A last job then runs
# the step again, skips this part and goes on with the files of all the shards.
run_shards() {
  if [[ ${MORPHGRID_SHARD-} ]]; then own_shard "$@"; fi
  if [[ ! -f $work/spread.1 ]]; then for_shards "$@"; fi
}

# hand_out NAME FUNCTION: like for_shards, for a costly part later in a step. With $MORPHGRID_ROUND set, the step
# exits here. A cluster then runs it again for each shard, and once more to continue: see engine/rounds.py.
# Whatever such a step does outside logged and for_shards is done again in each round.
hand_out() {
  round=$((round + 1))
  if [[ -z ${MORPHGRID_ROUND-} ]]; then
    for_shards "$@"
  elif ((round > MORPHGRID_ROUND)); then
    echo "${#shards[@]}" >"$work/jobs"
    trap - EXIT
    exit 0
  elif ((round == MORPHGRID_ROUND)) && [[ ${MORPHGRID_SHARD-} ]]; then
    own_shard "$@"
  fi
}

# Succeeds if an earlier round has already done the current part of the step.
is_done() { ((round < ${MORPHGRID_ROUND:-0})); }

# own_shard NAME FUNCTION: do this job's shard, and end the step with its scratch folder kept.
own_shard() {
  # shellcheck disable=SC2034
  local n=$MORPHGRID_SHARD shard=${shards[MORPHGRID_SHARD - 1]}
  logged "$1.$n" "$2"
  : >"$work/spread.$n"
  trap - EXIT
  exit 0
}

# per_shard PREFIX: set $parts to PREFIX.1, PREFIX.2, ..., the fixed order in which shards are summed.
per_shard() {
  local n
  parts=()
  for ((n = 1; n <= ${#shards[@]}; n++)); do parts+=("$1.$n"); done
}
