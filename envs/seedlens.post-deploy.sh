#!/usr/bin/env bash
# The taggers are installed by address, which skips conda's solver: it would want a spaCy of its own, and has none.
set -euo pipefail
for tagger in en_core_web_sm fr_core_news_md; do
  address=$(conda search --override-channels --channel conda-forge --info "spacy-model-$tagger=3.8" |
    awk '$1 == "url" { found = $3 } END { print found }')
  conda install --yes --quiet --prefix "$CONDA_PREFIX" "$address"
done
