#!/usr/bin/env bash
# A throw-away Slurm with one node on loopback, for tests. It needs root, and Debian's slurm-wlm and munge.
# Like most real nodes, it has two threads a core and hands out whole cores.
# Usage: test_slurm.sh start|stop DIR     After `start`, export SLURM_CONF=DIR/slurm.conf.
set -euo pipefail

if [[ $# -ne 2 || ! $1 =~ ^(start|stop)$ ]]; then
  echo "Usage: $0 start|stop DIR" >&2
  exit 2
fi
dir=$(realpath -m -- "$2")
export SLURM_CONF=$dir/slurm.conf PATH=$PATH:/usr/sbin

if [[ $1 == stop ]]; then
  if [[ -f $dir/slurmctld.pid ]]; then
    timeout 10 scancel --me || true
    for _ in {1..50}; do [[ $(timeout 5 squeue --noheader) ]] || break; sleep 0.2; done
  fi
  for file in "$dir"/{slurmd,slurmctld,munge/munged}.pid; do
    if [[ -f $file ]] && pid=$(<"$file") && kill "$pid"; then
      timeout 20 tail --pid="$pid" --sleep-interval=0.1 -f /dev/null
    fi
  done
  exit 0
fi

mkdir -p "$dir"/{state,spool,munge}
read -r controller node < <(python3 -c '
import socket
sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]
print(*(s.getsockname()[1] for s in sockets))')
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$controller
SlurmdPort=$node
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$dir/munge/socket
StateSaveLocation=$dir/state
SlurmdSpoolDir=$dir/spool
SlurmctldPidFile=$dir/slurmctld.pid
SlurmdPidFile=$dir/slurmd.pid
SlurmctldLogFile=$dir/slurmctld.log
SlurmdLogFile=$dir/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/linux
JobAcctGatherFrequency=1
JobAcctGatherParams=OverMemoryKill
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1,bf_interval=1
ReturnToService=2
KillWait=2
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 Sockets=1 CoresPerSocket=4 ThreadsPerCore=2 RealMemory=32000 Gres=gpu:1
PartitionName=main Nodes=localhost Default=YES State=UP
CONF
echo "Name=gpu File=/dev/null" >"$dir/gres.conf" # Slurm hands out any device file as a GPU.

mungekey --create --keyfile="$dir/munge/key"
munged --force --key-file="$dir/munge/key" --socket="$dir/munge/socket" --pid-file="$dir/munge/munged.pid" \
  --log-file="$dir/munge/log" --seed-file="$dir/munge/seed"
slurmctld
slurmd -N localhost
for _ in {1..100}; do
  if [[ $(sinfo --noheader --format=%t) == idle ]]; then exit 0; fi
  sleep 0.2
done
tail "$dir"/slurm*.log >&2
exit 1
