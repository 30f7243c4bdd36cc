#!/usr/bin/env bash
# Without --no-deps, conda would look for a spaCy of its own, which pip has already installed.
set -euo pipefail
conda install --yes --quiet --prefix "$CONDA_PREFIX" --override-channels --channel conda-forge --no-deps \
  'spacy-model-en_core_web_sm=3.8' 'spacy-model-fr_core_news_md=3.8'
