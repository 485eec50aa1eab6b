#!/bin/sh
# A sweep in shards under GNU parallel. Everything after the folder goes to `ludus sweep`:
#
#   cluster/parallel.sh 8 shards variants/tab.lud --samples 5000 --games 1000
#
# The report is written in the --format given. --threads is for each shard, and is 1 unless given.
# Run it again to go on after an interruption. Options for parallel itself go in PARALLEL.
# Set LUDUS to the program's path if it is not on the PATH.
set -eu

usage="give the number of shards, a folder for them, then the arguments of ludus sweep"
shards=${1:?$usage}
folder=${2:?$usage}
shift 2
ludus=${LUDUS:-ludus}

format=text
threads=--threads=1
previous=
for argument; do
    if [ "$previous" = --format ]; then
        format=$argument
    fi
    case $argument in
        --format=*) format=${argument#*=} ;;
        --threads | --threads=*) threads= ;;
    esac
    previous=$argument
done

mkdir -p "$folder"
seq "$shards" |
    parallel --quote "$ludus" sweep "$@" ${threads:+"$threads"} --shard "{}/$shards" --results "$folder/{}.jsonl" >&2
exec "$ludus" merge --format "$format" "$folder"/*.jsonl
