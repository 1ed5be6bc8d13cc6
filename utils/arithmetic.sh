# shellcheck shell=bash
# Sourced by every step and task, so that sums round alike on any machine.
#
# Training can turn a difference in the last bit into points of WER. By default, OpenBLAS splits a sum among the
# cores, and chooses its routines by the processor's model. So we fix one thread and Haswell's routines, which run
# on any processor with AVX2.

export OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1
if [[ -z ${OPENBLAS_CORETYPE:-} ]] && grep -qsw avx2 /proc/cpuinfo; then
  export OPENBLAS_CORETYPE=Haswell
fi
