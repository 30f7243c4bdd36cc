# A laptop. With plain `snakemake`, add `--resources mem_mb=N` if memory is short: `seedlens run` measures it.
cores: all
rerun-incomplete: true
retries: 1
show-failed-logs: true
