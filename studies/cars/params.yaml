# All of Stanford Cars, with the paper's settings. It needs a GPU, and has not been run in full:
# docs/pipeline.md estimates its cost. docs/settings.md lists every key.
study: cars
root: ../..
params_file: studies/cars/params.yaml
root_only: []
with_boxes: [cars]

data:
  source: cars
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

# The baselines' options are those of aircraft-20. Tune them with `score_on: validation`.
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
      quantisation: 0.02
  hashnet:
    options:
      largest_logit: 5.0
      bank: true
  csq:
    options:
      quantisation: 0.0001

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

runs:
  aphash-32-s0: {method: aphash, bits: 32}
  dch-32-s0: {method: dch, bits: 32}
  dsh-32-s0: {method: dsh, bits: 32}
  dpsh-32-s0: {method: dpsh, bits: 32}
  hashnet-32-s0: {method: hashnet, bits: 32}
  csq-32-s0: {method: csq, bits: 32}
  orthohash-32-s0: {method: orthohash, bits: 32}
  aphash-16-s0: {method: aphash, bits: 16}
  dch-16-s0: {method: dch, bits: 16}
  dsh-16-s0: {method: dsh, bits: 16}
  dpsh-16-s0: {method: dpsh, bits: 16}
  hashnet-16-s0: {method: hashnet, bits: 16}
  csq-16-s0: {method: csq, bits: 16}
  orthohash-16-s0: {method: orthohash, bits: 16}
  aphash-64-s0: {method: aphash, bits: 64}
  dch-64-s0: {method: dch, bits: 64}
  dsh-64-s0: {method: dsh, bits: 64}
  dpsh-64-s0: {method: dpsh, bits: 64}
  hashnet-64-s0: {method: hashnet, bits: 64}
  csq-64-s0: {method: csq, bits: 64}
  orthohash-64-s0: {method: orthohash, bits: 64}
  backbone-32-s0: {method: aphash, variant: backbone, bits: 32}
  feature-pyramid-32-s0: {method: aphash, variant: feature-pyramid, bits: 32}
  both-pyramids-32-s0: {method: aphash, variant: both-pyramids, bits: 32}
  dropblock-only-32-s0: {method: aphash, variant: dropblock-only, bits: 32}
  zoom-only-32-s0: {method: aphash, variant: zoom-only, bits: 32}
  classification-only-32-s0: {method: aphash, variant: classification-only, bits: 32}
  quantisation-only-32-s0: {method: aphash, variant: quantisation-only, bits: 32}
  sign-32-s0: {method: aphash, variant: sign, bits: 32}

report:
  title: Stanford Cars
  note: All of Stanford Cars (Krause et al., 2013), with the paper's settings.
