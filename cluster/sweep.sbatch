#!/bin/sh
# One shard of a sweep, as a task of a Slurm job array. Everything after the folder goes to `ludus sweep`:
#
#   sbatch --array=1-20 cluster/sweep.sbatch shards variants/tab.lud --samples 5000 --games 1000
#   ludus merge shards/*.jsonl
#
# The report comes from `ludus merge`, so give --format to that.
# A task that is stopped goes on where it was when the array is submitted again. To submit only some
# tasks again, say how many there were: SHARDS=20 sbatch --array=3,7 ...
# Set LUDUS to the program's path if it is not on the PATH of the nodes.
#
#SBATCH --job-name=ludus-sweep
#SBATCH --cpus-per-task=1
#SBATCH --time=04:00:00
#SBATCH --requeue
set -eu

folder=${1:?name a folder for the shards, then the arguments of ludus sweep}
shift
shard=${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=1-N}
shards=${SHARDS:-$SLURM_ARRAY_TASK_MAX}

threads=--threads=${SLURM_CPUS_PER_TASK:-1}
for argument; do
    case $argument in
        --format | --format=*) echo "A shard writes no report: give --format to ludus merge." >&2 ;;
        --threads | --threads=*) threads= ;;
    esac
done

mkdir -p "$folder"
exec "${LUDUS:-ludus}" sweep "$@" ${threads:+"$threads"} \
    --shard "$shard/$shards" --results "$folder/$shard.jsonl"
