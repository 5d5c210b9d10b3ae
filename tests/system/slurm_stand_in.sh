#!/bin/sh
# Plays sbatch, squeue, scontrol or scancel, by its name. A queue is a file in the
# working folder, with a task on each line. squeue runs the first, with no variables. It also ends
# one of the lines of "other-jobs". SITE_LIMIT bounds both together, and SITE_CLUSTER is sbatch's
# default cluster.
command=${0##*/} cluster=local name=
[ "$command" = sbatch ] && cluster=${SBATCH_CLUSTERS:-${SITE_CLUSTER:-local}}
while :; do
  case $1 in
    --clusters=*) cluster=${1#*=} ;;
    -M*) cluster=${1#-M} ;;
    --array=*) last=${1#*=0-} ;;
    --job-name=* | --name=*) name=${1#*=} ;;
    -*) ;;
    *) break ;;
  esac
  shift
done
touch "queue-$cluster" other-jobs

case $command in
  scontrol) echo "MaxArraySize = 1001" ;;
  sbatch)
    if [ $(($(cat "queue-$cluster" other-jobs | wc -l) + last)) -ge "${SITE_LIMIT:-1000}" ]; then
      echo "sbatch: error: QOSMaxSubmitJobPerUserLimit" >&2
      exit 1
    fi
    seq 0 "$last" | sed "s|.*|$name & $*|" >>"queue-$cluster"
    echo "Submitted batch job 7$([ "$cluster" = local ] || echo " on cluster $cluster")"
    ;;
  squeue)
    [ "$cluster" = local ] || echo "CLUSTER: $cluster"
    [ -n "$name" ] || cat other-jobs
    cut -d' ' -f1 "queue-$cluster"
    if read -r name task script tutti folder <"queue-$cluster"; then
      env -i SLURM_ARRAY_TASK_ID="$task" /bin/sh "$script" "$tutti" "$folder"
    fi
    sed -i 1d "queue-$cluster" other-jobs
    ;;
esac
