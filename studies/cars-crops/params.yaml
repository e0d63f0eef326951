# Box crops of Stanford Cars, with the settings of aircraft-20 but fewer epochs, as each has six
# times the steps. docs/settings.md lists every key.
study: cars-crops
root: ../..
params_file: studies/cars-crops/params.yaml
root_only: []
with_boxes: []

data:
  source: cars-crops
  side: 192

network:
  backbone: resnet18
  weights: tv_in1k

train:
  epochs: 8
  batch_size: 32
  lr: 0.0006
  backbone_lr_factor: 0.4
  gate_lr_factor: 0.125
  schedule: triangle
  smallest_crop: 0.8
  frozen: layer1
  first_side: 128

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
    train:
      lr: 0.001
      backbone_lr_factor: 0.3
  orthohash:
    network:
      normalise_outputs: true
    options:
      margin: 0.2
    train:
      lr: 0.003
      backbone_lr_factor: 0.15
  dsh:
    options:
      balanced: true
  dpsh:
    options:
      balanced: true
      quantisation: 0.02
    train:
      lr: 0.002
      backbone_lr_factor: 0.15
  hashnet:
    options:
      largest_logit: 5.0
      bank: true
    train:
      lr: 0.0012
      backbone_lr_factor: 0.3
  csq:
    options:
      quantisation: 0.0001
  best-fast:
    preset: fast
  best-accurate:
    preset: accurate

variants:
  backbone:
    network:
      pyramid: false
      spatial_attention: false
      channel_attention: false
      dropblock: false
      zoom: false
  feature-pyramid:
    network:
      spatial_attention: false
      channel_attention: false
      dropblock: false
      zoom: false
  both-pyramids:
    network:
      dropblock: false
      zoom: false
  dropblock-only:
    network:
      zoom: false
  zoom-only:
    network:
      dropblock: false
  classification-only:
    options:
      quantisation: false
  quantisation-only:
    options:
      classification: false
  sign:
    options:
      activation: sign
  refine-image:
    network:
      refine: image

runs:
  aphash-32-s0: {method: aphash, bits: 32}
  dch-32-s0: {method: dch, bits: 32}
  dsh-32-s0: {method: dsh, bits: 32}
  dpsh-32-s0: {method: dpsh, bits: 32}
  hashnet-32-s0: {method: hashnet, bits: 32}
  csq-32-s0: {method: csq, bits: 32}
  orthohash-32-s0: {method: orthohash, bits: 32}
  backbone-32-s0: {method: aphash, variant: backbone, bits: 32}
  aphash-16-s0: {method: aphash, bits: 16}
  dch-16-s0: {method: dch, bits: 16}
  orthohash-16-s0: {method: orthohash, bits: 16}
  aphash-64-s0: {method: aphash, bits: 64}
  dch-64-s0: {method: dch, bits: 64}
  orthohash-64-s0: {method: orthohash, bits: 64}
  best-fast-16-s0: {method: best-fast, bits: 16}
  best-fast-32-s0: {method: best-fast, bits: 32}
  best-fast-64-s0: {method: best-fast, bits: 64}
  best-accurate-16-s0: {method: best-accurate, bits: 16}
  best-accurate-32-s0: {method: best-accurate, bits: 32}
  best-accurate-64-s0: {method: best-accurate, bits: 64}

report:
  title: cars-crops
  note: >-
    All 196 classes of Stanford Cars (Krause et al., 2013), from recompressed copies of its images,
    cropped to the official boxes. This is an easier task than the uncropped set, so these scores
    cannot be compared with published ones.
