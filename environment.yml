# The whole environment, at the tested versions. In a checkout: conda env create --file environment.yml
name: flaneur
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pytorch-cpu=2.13.0
  - torchvision=0.28.0
  - pip:
      - --constraint constraints.txt
      - --editable .
