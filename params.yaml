# The demo study. docs/settings.md lists every key.
study: demo
root: .
params_file: params.yaml
root_only:
- demo
with_boxes: []

data:
  source: demo
  side: 96

network:
  backbone: resnet18
  weights: tv_in1k

train:
  epochs: 4
  batch_size: 32
  lr: 0.002
  backbone_lr_factor: 0.4
  gate_lr_factor: 0.04
  schedule: triangle
  frozen: layer2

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
      gamma_per_bit: 0.3125
  orthohash:
    network:
      normalise_outputs: true
    options:
      margin: 0.2
  dsh:
    options:
      balanced: true
  dpsh:
    options:
      balanced: true
  hashnet:
    options:
      largest_logit: 10.0
  csq:
    options:
      quantisation: 0.0001
  best-fast:
    preset: fast
    features:
      side: 112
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
  aphash-16-s0:
    method: aphash
    bits: 16
  aphash-32-s0:
    method: aphash
    bits: 32
  aphash-64-s0:
    method: aphash
    bits: 64
  dch-16-s0:
    method: dch
    bits: 16
  dch-32-s0:
    method: dch
    bits: 32
  dch-64-s0:
    method: dch
    bits: 64
  orthohash-16-s0:
    method: orthohash
    bits: 16
  orthohash-32-s0:
    method: orthohash
    bits: 32
  orthohash-64-s0:
    method: orthohash
    bits: 64
  backbone-32-s0:
    method: aphash
    variant: backbone
    bits: 32
  feature-pyramid-32-s0:
    method: aphash
    variant: feature-pyramid
    bits: 32
  both-pyramids-32-s0:
    method: aphash
    variant: both-pyramids
    bits: 32
  dropblock-only-32-s0:
    method: aphash
    variant: dropblock-only
    bits: 32
  zoom-only-32-s0:
    method: aphash
    variant: zoom-only
    bits: 32
  classification-only-32-s0:
    method: aphash
    variant: classification-only
    bits: 32
  quantisation-only-32-s0:
    method: aphash
    variant: quantisation-only
    bits: 32
  sign-32-s0:
    method: aphash
    variant: sign
    bits: 32
  best-fast-32-s0:
    method: best-fast
    bits: 32

report:
  title: Demo (drawn aircraft)
  note: >-
    This is a demo on generated images, with a few seconds of training per run. It shows that the
    pipeline works, and says nothing about which method is better.
