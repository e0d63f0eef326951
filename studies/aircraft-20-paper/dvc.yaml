# The stages of a study; docs/pipeline.md explains them. DVC cannot include one pipeline in
# another, so each studies/<name>/dvc.yaml is a copy of this file: `make sync` renews them.
stages:
  plan:
    desc: Check the parameters, and fingerprint the code that each run depends on
    wdir: ${root}
    cmd: python -m aphash.pipeline plan "${study}"
    deps:
      - aphash
      - data
      - notebooks/data.ipynb
      - notebooks/train.ipynb
      - notebooks/train-best.ipynb
    params:
      - ${params_file}: [data, network, train, evaluation, methods, variants, runs]
    outs:
      - artifacts/${study}/plan

  draw:
    foreach: ${root_only}
    do:
      desc: Draw the demo's images
      cmd: python -m aphash.pipeline draw
      deps:
        - aphash/data/demo.py
        - data/demo.yaml
      outs:
        - datasets/demo

  prepare:
    desc: Decode and resize the images, once
    wdir: ${root}
    cmd: python -m aphash.pipeline prepare "${study}"
    deps:
      - artifacts/${study}/plan/data.json
      - datasets/${data.source}
    outs:
      - artifacts/${study}/dataset
      - artifacts/${study}/notebooks/data.ipynb

  train:
    foreach: ${runs}
    do:
      desc: Train one run, and encode its queries and its database
      wdir: ${root}
      cmd: python -m aphash.pipeline train "${study}" "${key}"
      deps:
        - artifacts/${study}/plan/runs/${key}.json
        - artifacts/${study}/dataset/manifest.json
      params:
        - ${params_file}: [network, train, evaluation, "methods.${item.method}", "runs.${key}"]
      outs:
        - artifacts/${study}/models/${key}.safetensors
        - artifacts/${study}/notebooks/train-${key}.ipynb
        - reports/${study}/codes/${key}.npz: {cache: false}
        - reports/${study}/runs/${key}.json: {cache: false}

  report:
    desc: Scores, tables and curves, from the codes alone
    wdir: ${root}
    cmd: python -m aphash.pipeline report "${study}"
    deps:
      - aphash/codes.py
      - aphash/hamming.py
      - aphash/metrics.py
      - aphash/report
      - notebooks/ablation.ipynb
      - notebooks/beyond.ipynb
      - notebooks/comparison.ipynb
      - reports/${study}/codes
      - reports/${study}/runs
    params:
      - ${params_file}: [evaluation, runs, report]
    outs:
      - reports/${study}/README.md: {cache: false}
      - reports/${study}/results.csv: {cache: false}
      - reports/${study}/tables: {cache: false}
      - reports/${study}/notebooks/ablation.ipynb: {cache: false}
      - reports/${study}/notebooks/beyond.ipynb: {cache: false}
      - reports/${study}/notebooks/comparison.ipynb: {cache: false}
    metrics:
      - reports/${study}/metrics.json: {cache: false}
    plots:
      - reports/${study}/figures/figure5.png: {cache: false}
      - reports/${study}/figures/figure6.png: {cache: false}
      - reports/${study}/curves.csv: {cache: false, x: recall, y: precision, template: scatter}

  examples:
    desc: Figure 4, kept out of git because it shows photographs
    wdir: ${root}
    cmd: python -m aphash.pipeline examples "${study}"
    deps:
      - aphash/report
      - artifacts/${study}/dataset/manifest.json
      - reports/${study}/codes
    params:
      - ${params_file}: [runs, report]
    outs:
      - artifacts/${study}/figure4.png

  zoom:
    foreach: ${with_boxes}
    do:
      desc: How well the zoom covers the official boxes
      wdir: ${root}
      cmd: python -m aphash.pipeline zoom "${study}"
      always_changed: true # its file of boxes is optional, so DVC cannot depend on it
      deps:
        - artifacts/${study}/dataset/manifest.json
        - reports/${study}/codes
      outs:
        - reports/${study}/zoom.csv: {cache: false}

  showcase:
    foreach: ${root_only}
    do:
      desc: The walk-through and figure 4 on the drawn images, which may be in git
      cmd: python -m aphash.pipeline showcase demo
      deps:
        - aphash/report
        - artifacts/demo/figure4.png
        - artifacts/demo/models
        - notebooks/walkthrough.ipynb
      outs:
        - reports/demo/figures/figure4.png: {cache: false}
        - reports/demo/notebooks/walkthrough.ipynb: {cache: false}

  other-reports:
    foreach: ${root_only}
    do:
      desc: The other studies' reports and the verdicts, with no images and no training
      cmd: python -m aphash.pipeline refresh
      deps:
        - aphash/metrics.py
        - aphash/report
        # A link to reports/. By their real path, DVC would trace the codes back and train them.
        - studies/.reports
        - studies
        - reports/demo # so that this stage comes last
      outs:
        - reports/README.md: {cache: false}
