# Validation trials for aircraft-20-resnet50. Each method here is one trial.
study: aircraft-20-resnet50-tuning
root: ../..
params_file: studies/aircraft-20-resnet50-tuning/params.yaml
root_only: []
with_boxes: []

data:
  source: aircraft-20
  classes: aircraft-20.txt
  side: 224

network:
  backbone: resnet50
  weights: tv_in1k
  pyramid: true
  spatial_attention: true
  channel_attention: true
  dropblock: true
  zoom: true

train:
  epochs: 6
  batch_size: 16
  lr: 0.0006
  backbone_lr_factor: 0.25
  gate_lr_factor: 0.125
  schedule: triangle
  smallest_crop: 0.8
  frozen: layer1
  first_side: 96

evaluation:
  score_on: validation

methods:
  aphash-1:
    loss: aphash
  aphash-2:
    loss: aphash
    train: {lr: 0.0003}
  aphash-3:
    loss: aphash
    train: {epochs: 14}

variants: {}

runs:
  aphash-1: {method: aphash-1, bits: 32}
  aphash-2: {method: aphash-2, bits: 32}
  aphash-3: {method: aphash-3, bits: 32}

report:
  title: aircraft-20, ResNet-50, validation trials
  note: >-
    The trials behind aircraft-20-resnet50, at half its side and a quarter of its cost. Every fifth
    training image is a query, and no test image is used. The trials are 6 epochs (1), the same at
    half the rate (2), and the first for 14 epochs (3).
