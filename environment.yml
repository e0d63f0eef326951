# The conda alternative to `make setup`. conda-forge has no pytorch for this Python, so pip
# installs the libraries.
name: aphash
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.15
  - pip
  - pip:
      - --editable .[pipeline,serve,dev]
