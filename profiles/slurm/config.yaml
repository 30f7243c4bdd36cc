# A Slurm cluster whose nodes share this folder. It needs snakemake-executor-plugin-slurm.
# Copy this profile and name your account and partition under default-resources.
executor: slurm
jobs: 50
local-cores: 2
rerun-incomplete: true
retries: 2 # memory and time grow with each attempt
# sacct reports "CANCELLED by 1000", which the plugin takes for a running job, and so waits for ever.
slurm-status-command: squeue
keep-going: true
latency-wait: 60
show-failed-logs: true
default-resources:
  # slurm_account: my-account
  # slurm_partition: my-partition
  mem_mb: 4000 * attempt
  runtime: 60 * attempt
