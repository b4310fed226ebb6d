# `python run.py` creates .venv from this file, then adds the rest with pip at the versions in constraints.txt.
name: flaneur
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pytorch-cpu=2.13.0
  - torchvision=0.28.0
