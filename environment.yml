# The conda alternative to `make setup`. A test holds this list equal to pyproject.toml's.
name: aphash
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - dvc>=3.60
  - ipykernel>=6.29
  - jupyterlab>=4
  - matplotlib-base>=3.9
  - mypy>=1.15
  - numba>=0.61
  - numpy>=2
  - pandas>=2.2
  - papermill>=2.6
  - pillow-heif>=1
  - pillow>=11.3
  - psutil>=6
  - pydantic>=2.9
  - pytest>=8
  - requests>=2.32
  - ruamel.yaml>=0.18
  - ruff>=0.11
  - safetensors>=0.5
  - scikit-learn>=1.5
  - scipy>=1.13
  - seaborn>=0.13
  - timm>=1.0.15
  - pytorch>=2.6
  - torchvision>=0.21
  - tqdm>=4.66
