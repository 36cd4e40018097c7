name: mlcourse
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget
  - ipykernel<7
  - ipywidgets<9
  - jupyterlab>=4.2,<5
  - matplotlib-base
  - nbgrader>=0.9.5,<0.10
  - numpy>=2
  - pandas
  - pillow
  - rich
  - scikit-learn
  - scipy
  - typer
  - pip
  - pip:
      - --editable .[teach]
