#!/bin/bash
# Runs an experiment as a Slurm job array, and merges its shards in a job that waits for them all.
#
#   experiments/slurm.sh SHARDS DIR [SBATCH_OPTION...] -- EXPERIMENT [FLAG...]
#   experiments/slurm.sh 20 results --cpus-per-task=8 --time=2:00:00 -- match3-spawners --seed 7
#
# Every node must see DIR and the binaries, with match3 beside the experiment or on the PATH.
# Shard I works in DIR/shards/NAME/I and logs to DIR/logs. If a shard or the merge fails or runs out of
# time, give the same command again, and each goes on from where it stopped.
# --array=1-SHARDS%4, or --array=%4, runs four shards at a time.
set -euo pipefail

fail() {
    echo "error: $1" >&2
    exit 2
}

usage="usage: $0 SHARDS DIR [SBATCH_OPTION...] -- EXPERIMENT [FLAG...]"
[[ $# -ge 4 && $1 =~ ^[1-9][0-9]*$ ]] || fail "$usage"
shards=$1 out=$2
shift 2
# An array that the user asks for must not reach the merge, which would then run once for each task.
options=() tasks=${SBATCH_ARRAY_INX-}
unset SBATCH_ARRAY_INX
while [[ $# -gt 0 && $1 != -- ]]; do
    case $1 in
    -a | --ar | --arr | --arra | --array)
        [[ $# -ge 2 && $2 != -- ]] || fail "$1 needs a value"
        tasks=$2
        shift
        ;;
    --ar=* | --arr=* | --arra=* | --array=*) tasks=${1#*=} ;;
    -a*) tasks=${1#-a} ;;
    *) options+=("$1") ;;
    esac
    shift
done
every_shard="^(1-$shards|0-$((shards - 1)))?(%[0-9]+)?\$"
[[ $tasks =~ $every_shard ]] ||
    fail "--array=$tasks is not the $shards shards: to run 4 at a time, use --array=1-$shards%4"
throttle=${BASH_REMATCH[2]-}
[[ $# -ge 2 ]] || fail "$usage"
experiment=$(type -P -- "$2") || fail "$2: no such program"
shift 2
match3=$(type -P -- "$(dirname -- "$experiment")/match3" || type -P match3) ||
    fail "match3 is neither beside $experiment nor on the PATH"

name=$(basename -- "$experiment")
name=${name#match3-}
# A merge writes the plot last. Rows that have shards and no plot are those of a merge that was stopped.
if [[ -s $out/$name.csv && (-s $out/$name.svg || ! -d $out/shards/$name) ]]; then
    fail "$out/$name.csv already exists: choose another folder"
fi
mkdir -p -- "$out/logs"
# Slurm reads % in the name of a log as a placeholder.
logs=${out//%/%%}/logs/$name

# The jobs get their words as arguments, so no shell reads them a second time.
array_job='#!/bin/bash
exec "${@:3}" --resume --shard "$SLURM_ARRAY_TASK_ID/$1" --out="$2/$SLURM_ARRAY_TASK_ID"'
merge_job='#!/bin/bash
exec "$1" merge --resume --out="$2" -- "$3"/*/'

submit() {
    local job
    # By default, a job that is requeued empties its log.
    job=$(sbatch --parsable --open-mode=append "$@") || exit
    echo "${job%%;*}"
}

array=$(submit --job-name="$name" --output="$logs-%A-%a.log" ${options[@]+"${options[@]}"} \
    --array="1-$shards$throttle" \
    /dev/stdin "$shards" "$out/shards/$name" "$experiment" "$@" <<<"$array_job")
echo "shards: job $array"
merge=$(submit --job-name="$name-merge" --output="$logs-%j-merge.log" ${options[@]+"${options[@]}"} \
    --cpus-per-task=1 --dependency="afterok:$array" --kill-on-invalid-dep=yes \
    /dev/stdin "$match3" "$out" "$out/shards/$name" <<<"$merge_job")
echo "merge: job $merge"
