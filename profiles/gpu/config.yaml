# One machine with one or more GPUs. Each job waits for a GPU of its own among those that CUDA_VISIBLE_DEVICES shows.
# To let several share a large one, set `jobs_per_gpu` in the study file.
cores: all
config:
  - device=cuda
rerun-incomplete: true
retries: 1
keep-going: true
show-failed-logs: true
