# 20 variants of FGVC-Aircraft, at a size that two CPU cores can train. docs/settings.md lists
# every key. The settings were chosen on validation images, in the study aircraft-20-tuning.
study: aircraft-20
root: ../..
params_file: studies/aircraft-20/params.yaml
root_only: []
with_boxes: [aircraft-20]

data:
  source: aircraft-20
  classes: aircraft-20.txt
  side: 224

network:
  backbone: resnet18
  weights: tv_in1k

train:
  epochs: 12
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
  frozen-itq:
    preset: fast
    coding:
      head: itq
  frozen-orthohash:
    preset: fast
    coding:
      head: orthohash
  frozen-aphash:
    preset: fast
    coding:
      head: aphash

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
  class-token:
    coding:
      attended: false
      all_layers: false
      parts: false
      visual_bits: false
      ranked_queries: false
  attended:
    coding:
      all_layers: false
      parts: false
      visual_bits: false
      ranked_queries: false
  four-layers:
    coding:
      parts: false
      visual_bits: false
      ranked_queries: false
  class-bits:
    coding:
      visual_bits: false
  one-look:
    coding:
      both_looks: false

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
  refine-image-32-s0: {method: aphash, variant: refine-image, bits: 32}
  aphash-32-s1: {method: aphash, bits: 32, seed: 1}
  dch-32-s1: {method: dch, bits: 32, seed: 1}
  orthohash-32-s1: {method: orthohash, bits: 32, seed: 1}
  backbone-32-s1: {method: aphash, variant: backbone, bits: 32, seed: 1}
  feature-pyramid-32-s1: {method: aphash, variant: feature-pyramid, bits: 32, seed: 1}
  both-pyramids-32-s1: {method: aphash, variant: both-pyramids, bits: 32, seed: 1}
  dropblock-only-32-s1: {method: aphash, variant: dropblock-only, bits: 32, seed: 1}
  zoom-only-32-s1: {method: aphash, variant: zoom-only, bits: 32, seed: 1}
  classification-only-32-s1: {method: aphash, variant: classification-only, bits: 32, seed: 1}
  quantisation-only-32-s1: {method: aphash, variant: quantisation-only, bits: 32, seed: 1}
  sign-32-s1: {method: aphash, variant: sign, bits: 32, seed: 1}
  aphash-32-s2: {method: aphash, bits: 32, seed: 2}
  dch-32-s2: {method: dch, bits: 32, seed: 2}
  orthohash-32-s2: {method: orthohash, bits: 32, seed: 2}
  backbone-32-s2: {method: aphash, variant: backbone, bits: 32, seed: 2}
  feature-pyramid-32-s2: {method: aphash, variant: feature-pyramid, bits: 32, seed: 2}
  both-pyramids-32-s2: {method: aphash, variant: both-pyramids, bits: 32, seed: 2}
  dropblock-only-32-s2: {method: aphash, variant: dropblock-only, bits: 32, seed: 2}
  zoom-only-32-s2: {method: aphash, variant: zoom-only, bits: 32, seed: 2}
  classification-only-32-s2: {method: aphash, variant: classification-only, bits: 32, seed: 2}
  quantisation-only-32-s2: {method: aphash, variant: quantisation-only, bits: 32, seed: 2}
  sign-32-s2: {method: aphash, variant: sign, bits: 32, seed: 2}
  aphash-64-held-out: {method: aphash, bits: 64, evaluation: {protocol: held-out-database}}
  aphash-64-unseen: {method: aphash, bits: 64, evaluation: {protocol: unseen-classes}}
  best-fast-16-s0: {method: best-fast, bits: 16}
  best-fast-32-s0: {method: best-fast, bits: 32}
  best-fast-64-s0: {method: best-fast, bits: 64}
  best-accurate-16-s0: {method: best-accurate, bits: 16}
  best-accurate-32-s0: {method: best-accurate, bits: 32}
  best-accurate-64-s0: {method: best-accurate, bits: 64}
  class-token-32-s0: {method: best-fast, variant: class-token, bits: 32}
  attended-32-s0: {method: best-fast, variant: attended, bits: 32}
  four-layers-32-s0: {method: best-fast, variant: four-layers, bits: 32}
  class-bits-32-s0: {method: best-fast, variant: class-bits, bits: 32}
  one-look-32-s0: {method: best-accurate, variant: one-look, bits: 32}
  frozen-orthohash-32-s0: {method: frozen-orthohash, bits: 32}
  frozen-aphash-32-s0: {method: frozen-aphash, bits: 32}
  frozen-itq-64-s0: {method: frozen-itq, bits: 64}
  best-fast-64-held-out: {method: best-fast, bits: 64, evaluation: {protocol: held-out-database}}
  best-fast-64-unseen: {method: best-fast, bits: 64, evaluation: {protocol: unseen-classes}}
  frozen-itq-64-held-out: {method: frozen-itq, bits: 64, evaluation: {protocol: held-out-database}}
  frozen-itq-64-unseen: {method: frozen-itq, bits: 64, evaluation: {protocol: unseen-classes}}

report:
  title: aircraft-20
  note: >-
    20 of the 100 variants of FGVC-Aircraft (Maji et al., 2013), from recompressed copies of its
    images. This is an easier task than the full set, so these scores cannot be compared with
    published ones.
