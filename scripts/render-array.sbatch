#!/usr/bin/env bash
# One task of a Slurm job array: its shard of `tessera render ARGUMENTS...`. docs/batches.md has more.
#
#   sbatch --array=0-15 render-array.sbatch models -o 'thumbs/{path}.png'
#
# TESSERA         the program, if it is not on the PATH
# TESSERA_SHARDS  the number of shards, for an array that holds only some of them, such as --array=3,7
#
#SBATCH --job-name=tessera
#SBATCH --output=tessera-%A-%a.log
#SBATCH --requeue
set -euo pipefail

: "${SLURM_ARRAY_TASK_ID:?submit this script with sbatch --array=0-N}"
if [[ -z ${TESSERA_SHARDS:-} ]] && ((SLURM_ARRAY_TASK_MAX + 1 != SLURM_ARRAY_TASK_COUNT)); then
  echo "the array must count from 0 with no gaps, unless TESSERA_SHARDS is set" >&2
  exit 2
fi

# With --skip-existing, a task that is preempted and requeued goes on where it stopped.
exec "${TESSERA:-tessera}" render --shard "$SLURM_ARRAY_TASK_ID/${TESSERA_SHARDS:-$SLURM_ARRAY_TASK_COUNT}" \
  --threads "${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}" --skip-existing "$@"
