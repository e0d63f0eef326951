# Validation trials for aircraft-20-resnet50. Each method here is one trial.
study: aircraft-20-resnet50-tuning
root: ../..
params_file: studies/aircraft-20-resnet50-tuning/params.yaml
root_only: []
with_boxes: []

data:
  source: aircraft-20
  classes: aircraft-20.txt
  side: 448

network:
  backbone: resnet50
  weights: tv_in1k
  pyramid: true
  spatial_attention: true
  channel_attention: true
  dropblock: true
  zoom: true

train:
  epochs: 14
  batch_size: 16
  lr: 0.0004
  backbone_lr_factor: 0.3
  gate_lr_factor: 0.125
  schedule: triangle
  smallest_crop: 0.8
  frozen: layer1
  first_side: 192

evaluation:
  score_on: validation

methods:
  aphash-1:
    loss: aphash
  aphash-2:
    loss: aphash
    train: {epochs: 40}
  aphash-3:
    loss: aphash
    train: {epochs: 40, lr: 0.0002, backbone_lr_factor: 0.25}

variants: {}

runs:
  aphash-1: {method: aphash-1, bits: 32}
  aphash-2: {method: aphash-2, bits: 32}
  aphash-3: {method: aphash-3, bits: 32}

report:
  title: aircraft-20, ResNet-50 at 448 pixels, validation trials
  note: >-
    Every fifth training image is a query, and no test image is used. The trials are a schedule that
    two CPU cores can run (1), a longer one (2), and that one at lower rates (3).
