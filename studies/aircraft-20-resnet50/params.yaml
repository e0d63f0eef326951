# The paper's network at its own size, with the rates of the trial aphash-3 of
# aircraft-20-resnet50-tuning. Its 14 epochs are cut to 8, to fit two hours on two cores.
# docs/settings.md lists every key.
study: aircraft-20-resnet50
root: ../..
params_file: studies/aircraft-20-resnet50/params.yaml
root_only: []
with_boxes: []

data:
  source: aircraft-20
  classes: aircraft-20.txt
  side: 448

network:
  backbone: resnet50
  weights: tv_in1k

train:
  epochs: 8
  batch_size: 16
  lr: 0.0006
  backbone_lr_factor: 0.25
  gate_lr_factor: 0.125
  schedule: triangle
  smallest_crop: 0.8
  frozen: layer1
  first_side: 96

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

variants: {}

runs:
  aphash-32-s0: {method: aphash, bits: 32}

report:
  title: aircraft-20, ResNet-50 at 448 pixels
  note: >-
    20 of the 100 variants of FGVC-Aircraft (Maji et al., 2013), from recompressed copies of its
    images. This is an easier task than the full set, so this score cannot be compared with
    published ones.
