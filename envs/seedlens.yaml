# The libraries that the jobs import. The ranges are those of pyproject.toml.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python >=3.11
  - filelock >=3.16
  - huggingface_hub >=1.0
  - jinja2 >=3.1
  - matplotlib-base >=3.10
  - numpy >=2.0
  - pandas >=3.0
  - pyarrow >=18
  - pydantic >=2.10
  - pytorch >=2.9
  - pyyaml >=6
  - regex >=2024.11
  - safetensors >=0.5
  - scikit-learn >=1.6
  - scipy >=1.15
  - spacy >=3.8,<4
  - tokenizers >=0.22
  - transformers >=5,<6
  - typer >=0.16
