#!/bin/sh
# The job that follows the array of coarsen collect --slurm. The dataset keeps all that it has by then.
coarsen=$1 dataset=$2
shift 2
if [ -e "$dataset" ]; then
	set -- "$dataset" "$@"
fi
exec "$coarsen" dataset merge -o "$dataset" "$@"
