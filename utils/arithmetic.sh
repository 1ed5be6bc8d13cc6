# shellcheck shell=bash
# Sourced by every step and task, so that sums round alike on any machine.
#
# Training magnifies the last bit into points of WER. Left alone, OpenBLAS would split a sum among the cores,
# and choose its routines by the processor's model. Those named for Haswell need only AVX2.

export OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1
if [[ -z ${OPENBLAS_CORETYPE:-} ]] && grep -qsw avx2 /proc/cpuinfo; then
  export OPENBLAS_CORETYPE=Haswell
fi
