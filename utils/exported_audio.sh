# shellcheck shell=bash
# Converts recordings as a run does, to one channel at the model's sample rate. Sourced by an exported decode.sh.
#
# Kaldi's own resampler leaves images of the speech above half the old rate, where the model's upsampled training
# audio had no energy. So the export includes the experiment's resampler, as a matrix for each common rate.

# prepare_audio ID PLACE RATE MATRICES OUT.wav: convert the file or command PLACE of a wav.scp. On failure, print why.
prepare_audio() {
  local own=$5.own messages channels rate bytes
  if [[ ! $2 =~ \|$|:[0-9]+$ && ! -e $2 ]]; then
    if [[ $2 == /* ]]; then echo "$2 is missing."; else echo "$2 is missing from the current folder, $PWD."; fi
    return 1
  fi
  # Kaldi gives only a warning for a truncated file, and for a command that failed after it had begun to write.
  if ! messages=$(wav-copy --print-args=false "$2" "$own" 2>&1 </dev/null) ||
    [[ $messages =~ [Tt]runcated|nonzero\ return ]]; then
    echo "it is not a whole 16-bit WAV file. Kaldi says: $(grep -m 1 -E '^(WARNING|ERROR)' <<<"$messages")"
    return 1
  fi
  read -r channels < <(od -An -tu2 -j22 -N2 "$own")
  read -r rate < <(od -An -tu4 -j24 -N4 "$own")
  read -r bytes < <(od -An -tu4 -j40 -N4 "$own")
  local length=$((bytes / 2 / channels)) matrix=$4/$rate.mat
  if ((10 * length < rate)); then
    echo "it is shorter than 0.1 s."
    return 1
  elif (($(tail -c +45 "$own" | tr -d '\0' | wc -c) == 0)); then
    echo "it is silent." # Its features would spoil the mean of all the speaker's recordings.
    return 1
  elif ((rate != $3)) && [[ -f $matrix ]]; then
    mono_samples "$own" "$channels" | resample "$matrix" 2>"$5.log" |
      write_wav "$3" $(((2 * length * $3 + rate) / (2 * rate))) >"$5" && rm "$own" && return
    echo "it cannot be resampled. $(grep -m 1 -v '^LOG' "$5.log")"
    return 1
  elif ((rate != $3)); then
    echo "decode.sh: $1: $rate Hz is not a usual rate, so Kaldi resamples it, which may change its words." >&2
  fi
  if ((channels == 1)); then
    mv "$own" "$5"
  else
    mono_samples "$own" "$channels" | write_wav "$rate" "$length" >"$5" && rm "$own"
  fi
}

# mono_samples FILE.wav CHANNELS: print the mean of the useful channels, a sample to a line.
mono_samples() {
  if (($2 == 1)); then
    frames "$@"
  else
    frames "$@" | awk -v useful="$(frames "$@" | useful_channels)" '
      BEGIN { count = split(useful, channel) }
      { sum = 0; for (i = 1; i <= count; i++) sum += $(channel[i]); print sum / count }'
  fi
}

# frames FILE.wav CHANNELS: print the samples, with a column for each channel.
frames() {
  od -An -v -td2 -j44 -w$((2 * $2)) "$1"
}

# useful_channels: print the numbers of the channels within 40 dB of the loudest, which are those that a run mixes.
# If they would cancel each other, print only the loudest.
useful_channels() {
  awk '
    function covariance(i, j) { return product[i * count + j] / NR - sum[i] * sum[j] / NR / NR }
    { count = NF; for (i = 1; i <= NF; i++) { sum[i] += $i; for (j = 1; j <= i; j++) product[i * NF + j] += $i * $j } }
    END {
      for (i = loudest = 1; i <= count; i++) if ((power[i] = covariance(i, i)) > power[loudest]) loudest = i
      for (i = 1; i <= count; i++) {
        if (!(live[i] = power[i] >= 1e-4 * power[loudest])) continue
        list = list " " i
        apart += power[i]
        for (j = 1; j < i; j++) if (live[j]) shared += 2 * covariance(i, j)
      }
      print (2 * (apart + shared) < apart || list == "" ? loudest : list)
    }'
}

# resample MATRIX: resample standard input. The matrix maps three blocks of old samples to the middle one's new samples.
# The result starts with a block for the silence before the recording, which is dropped.
resample() {
  local columns
  read -r columns < <(od -An -td4 -j11 -N4 "$1")
  awk -v size=$((columns / 3)) '
    function put(sample) { printf "%s%s", sample, (++count % size ? " " : "\n") }
    BEGIN { print "samples ["; while (count < size) put(0) }
    { put($1) }
    END { for (end = count + size; count < end || count % size; ) put(0); print "]" }' |
    splice-feats --print-args=false --left-context=1 --right-context=1 ark:- ark:- |
    transform-feats --print-args=false "$1" ark:- ark,t:- |
    tail -n +3
}

# write_wav RATE LENGTH: round the first LENGTH numbers on standard input to the samples of a WAV file.
write_wav() {
  awk -v rate="$1" -v total="$2" '
    function short(n) { printf "%c%c", n % 256, int(n / 256) }
    function long(n) { short(n % 65536); short(int(n / 65536)) }
    BEGIN {
      printf "RIFF"; long(36 + 2 * total); printf "WAVEfmt "; long(16); short(1); short(1)
      long(rate); long(2 * rate); short(2); short(16); printf "data"; long(2 * total)
    }
    { for (i = 1; i <= NF && count++ < total; i++) {
        n = int($i + 32768.5)
        short(((n < 0 ? 0 : n > 65535 ? 65535 : n) + 32768) % 65536)
      } }'
}
