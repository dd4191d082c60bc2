#!/bin/sh
# One task of the array of coarsen collect --slurm. A task that Slurm requeues resumes from its journal.
coarsen=$1 folder=$2 count=$3
shift 3
exec "$coarsen" collect --array-task --shard "$SLURM_ARRAY_TASK_ID/$count" -o "$folder/$SLURM_ARRAY_TASK_ID.journal" "$@"
