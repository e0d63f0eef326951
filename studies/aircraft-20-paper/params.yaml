# The settings of the study aircraft, which are the paper's, on 20 variants. It needs a GPU.
study: aircraft-20-paper
root: ../..
params_file: studies/aircraft-20-paper/params.yaml
root_only: []
with_boxes: [aircraft-20-paper]

data:
  source: aircraft-20
  classes: aircraft-20.txt
  side: 448

network:
  backbone: resnet50
  weights: tv_in1k
  alpha: 0.5
  t1: 0.05
  t2: 0.9

train:
  lr: 0.00001
  schedule: constant
  # The paper gives neither of these; they are AP-CNN's.
  epochs: 100
  batch_size: 16

evaluation:
  score_on: test

methods:
  aphash:
    network:
      pyramid: true
      spatial_attention: true
      channel_attention: true
      dropblock: true
      zoom: true
    options:
      epsilon: 0.1
      margin_per_bit: 2.0
  dch:
    options:
      gamma_per_bit: 0.5
      quantisation: 0.01
      bank: true

variants:
  backbone:
    network:
      pyramid: false
      spatial_attention: false
      channel_attention: false
      dropblock: false
      zoom: false

runs:
  aphash-32-s0: {method: aphash, bits: 32}
  dch-32-s0: {method: dch, bits: 32}
  backbone-32-s0: {method: aphash, variant: backbone, bits: 32}

report:
  title: aircraft-20, with the paper's settings
  note: >-
    20 of the 100 variants of FGVC-Aircraft (Maji et al., 2013), from recompressed copies of its
    images. This is an easier task than the full set, so these scores cannot be compared with
    published ones. Every run has the paper's constant rate, and none was tuned.
