#!/bin/bash
# Tries experiments/slurm.sh on a real one-node Slurm, and compares its merged rows with a local run's.
#
#   cargo build --release && sudo tests/slurm.sh [FOLDER_OF_BINARIES]
#
# It needs root, and Debian's slurmctld, slurmd, slurm-client and munge. The daemons listen on
# loopback only, keep their state in a temporary folder, and are stopped at the end.
set -euo pipefail

project=$(cd "$(dirname "$0")/.." && pwd)
binaries=$(cd "${1:-$project/target/release}" && pwd)
host=$(hostname -s)

fail() {
    echo "error: $1" >&2
    exit 1
}

# wait_for SECONDS COMMAND...
wait_for() {
    local deadline=$((SECONDS + $1))
    until "${@:2}"; do
        ((SECONDS < deadline)) || fail "timed out waiting for: ${*:2}"
        sleep 0.5
    done
}

[[ $EUID -eq 0 ]] || fail "slurmd needs root"
# The daemons bind to whatever the host's name resolves to.
for name in "$host" "$(hostname)"; do
    [[ $(getent ahosts "$name" | cut -d' ' -f1 | sort -u) == 127.0.0.1 ]] ||
        fail "$name must resolve to 127.0.0.1 and nothing else"
done
controller_port=16817 node_port=16818
[[ -z $(ss -Hltn "sport = :$controller_port or sport = :$node_port") ]] ||
    fail "port $controller_port or $node_port is in use"

state=$(mktemp -d)
daemons=()
finish() {
    local status=$?
    ((status == 0)) || tail -n 20 "$state"/*.log "$state"/*/logs/* >&2 || true
    for daemon in "${daemons[@]}"; do
        kill "$daemon" && wait "$daemon" || true
    done
    rm -rf "$state"
}
trap finish EXIT
chmod 755 "$state"
cd "$state"
mkdir controller node

export SLURM_CONF=$state/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=match3
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$controller_port
SlurmdPort=$node_port
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthInfo=socket=$state/munge.socket
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SlurmdParameters=config_overrides
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
MpiDefault=none
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
NodeName=$host NodeAddr=127.0.0.1 CPUs=6
PartitionName=all Nodes=ALL Default=YES State=UP
CONF

# start DAEMON [ARGUMENT...]. The last to start is the first to stop.
start() {
    "$@" >"$1.log" 2>&1 &
    daemons=($! "${daemons[@]}")
}
is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }
has_no_jobs() { [[ -z $(squeue --noheader) ]]; }

mungekey --create --keyfile="$state/munge.key"
start munged --foreground --key-file="$state/munge.key" --socket="$state/munge.socket" \
    --pid-file="$state/munge.pid" --seed-file="$state/munge.seed"
wait_for 30 test -S munge.socket
start slurmctld -D
start slurmd -D
wait_for 60 is_idle
listening=$(ss -Hltn "sport = :$controller_port or sport = :$node_port" | awk '{print $4}' | sort)
[[ $listening == "127.0.0.1:$controller_port"$'\n'"127.0.0.1:$node_port" ]] ||
    fail "the daemons are not on loopback alone: $listening"

run=("$binaries/match3-stable-boards" --quick --trials 20 --seed 7)
out='100% "on" $lurm'
"${run[@]}" --out local >/dev/null

# A shard that cannot run must cancel the merge, and a second submission must finish the job.
mkdir -p "$out/shards/stable-boards/2"
echo "not rows" >"$out/shards/stable-boards/2/stable-boards.csv"
"$project/experiments/slurm.sh" 4 "$out" --cpus-per-task=3 -- "${run[@]}"
wait_for 180 has_no_jobs
[[ -z $(find "$out" -name '*-merge.log') ]] || fail "the merge ran although a shard failed"
rm "$out/shards/stable-boards/2/stable-boards.csv"
"$project/experiments/slurm.sh" 4 "$out" --cpus-per-task=3 -- "${run[@]}"
wait_for 180 has_no_jobs

for file in stable-boards{.csv,-summary.csv,.svg}; do
    cmp "local/$file" "$out/$file"
done
[[ $(grep -c '"threads": 3,' "$out/stable-boards-manifest.json") -eq 4 ]] ||
    fail "the four shards did not each use their three allocated cores"
echo "ok: $(($(wc -l <local/stable-boards.csv) - 1)) rows from Slurm equal the local run's"
