# Validation trials for aircraft-20. Each method here is one trial.
study: aircraft-20-tuning
root: ../..
params_file: studies/aircraft-20-tuning/params.yaml
root_only: []
with_boxes: []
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
  schedule: triangle
  smallest_crop: 0.8
  frozen: layer1
  first_side: 128
evaluation:
  score_on: validation
methods:
  aphash-1:
    loss: aphash
    network:
      pyramid: true
      spatial_attention: true
      channel_attention: true
      dropblock: true
      zoom: true
    train:
      lr: 0.002
      backbone_lr_factor: 0.2
  aphash-2:
    loss: aphash
    network:
      pyramid: true
      spatial_attention: true
      channel_attention: true
      dropblock: true
      zoom: true
    train:
      batch_size: 16
      lr: 0.0015
      backbone_lr_factor: 0.2
  aphash-3:
    loss: aphash
    network:
      pyramid: true
      spatial_attention: true
      channel_attention: true
      dropblock: true
      zoom: true
    train:
      lr: 0.005
      backbone_lr_factor: 0.16
      smallest_crop: 0.9
  aphash-4:
    loss: aphash
    network:
      pyramid: true
      spatial_attention: true
      channel_attention: true
      dropblock: true
      zoom: true
  aphash-5:
    loss: aphash
    network:
      pyramid: true
      spatial_attention: true
      channel_attention: true
      dropblock: true
      zoom: true
    train:
      epochs: 24
  aphash-6:
    loss: aphash
    network:
      pyramid: true
      spatial_attention: true
      channel_attention: true
      dropblock: true
      zoom: true
    train:
      frozen: layer2
  aphash-7:
    loss: aphash
    network:
      pyramid: true
      spatial_attention: true
      channel_attention: true
      dropblock: true
      zoom: true
    train:
      smallest_crop: 0.9
      first_side: 96
  dch-1:
    loss: dch
    train:
      lr: 0.002
      backbone_lr_factor: 0.2
  dch-2:
    loss: dch
    options:
      gamma_per_bit: 0.1
    train:
      lr: 0.005
      backbone_lr_factor: 0.16
      smallest_crop: 0.9
  dch-3:
    loss: dch
    options:
      gamma_per_bit: 0.1
  dch-4:
    loss: dch
    options:
      gamma_per_bit: 0.625
  dch-5:
    loss: dch
    options:
      gamma_per_bit: 0.5
      quantisation: 0.01
    train:
      lr: 0.001
      backbone_lr_factor: 0.3
  aphash-8:
    loss: aphash
    network:
      pyramid: true
      spatial_attention: true
      channel_attention: true
      dropblock: true
      zoom: true
    train:
      gate_lr_factor: 0.125
  orthohash-1:
    loss: orthohash
    network:
      normalise_outputs: true
  csq-1:
    loss: csq
  hashnet-1:
    loss: hashnet
  dsh-1:
    loss: dsh
    options:
      balanced: true
  dpsh-1:
    loss: dpsh
    options:
      balanced: true
  aphash-9:
    loss: aphash
    network:
      pyramid: true
      spatial_attention: true
      channel_attention: true
      dropblock: true
      zoom: true
    train:
      gate_lr_factor: 0.125
      frozen: layer2
      first_side: 96
  hashnet-2:
    loss: hashnet
    options:
      largest_logit: 5.0
    train:
      lr: 0.0012
      backbone_lr_factor: 0.3
  dsh-2:
    loss: dsh
    train:
      lr: 0.001
      backbone_lr_factor: 0.3
  dpsh-2:
    loss: dpsh
    options:
      balanced: true
      quantisation: 0.02
    train:
      lr: 0.001
      backbone_lr_factor: 0.3
  orthohash-2:
    loss: orthohash
    network:
      normalise_outputs: true
    train:
      lr: 0.0015
      backbone_lr_factor: 0.25
  csq-2:
    loss: csq
    train:
      lr: 0.0015
      backbone_lr_factor: 0.25
  hashnet-3:
    loss: hashnet
    options:
      largest_logit: 16.0
    train:
      lr: 0.0012
      backbone_lr_factor: 0.3
  dsh-3:
    loss: dsh
    options:
      balanced: true
    train:
      lr: 0.0015
      backbone_lr_factor: 0.15
  dpsh-3:
    loss: dpsh
    options:
      balanced: true
      quantisation: 0.02
    train:
      lr: 0.002
      backbone_lr_factor: 0.15
  orthohash-3:
    loss: orthohash
    network:
      normalise_outputs: true
    train:
      lr: 0.003
      backbone_lr_factor: 0.15
  csq-3:
    loss: csq
    train:
      lr: 0.003
      backbone_lr_factor: 0.08
  dch-6:
    loss: dch
    options:
      gamma_per_bit: 0.5
      quantisation: 0.01
      bank: true
    train:
      lr: 0.001
      backbone_lr_factor: 0.3
  hashnet-4:
    loss: hashnet
    options:
      largest_logit: 5.0
      bank: true
    train:
      lr: 0.0012
      backbone_lr_factor: 0.3
variants: {}
runs:
  aphash-1:
    method: aphash-1
    bits: 32
  aphash-2:
    method: aphash-2
    bits: 32
  aphash-3:
    method: aphash-3
    bits: 32
  aphash-4:
    method: aphash-4
    bits: 32
  aphash-5:
    method: aphash-5
    bits: 32
  aphash-6:
    method: aphash-6
    bits: 32
  aphash-7:
    method: aphash-7
    bits: 32
  dch-1:
    method: dch-1
    bits: 32
  dch-2:
    method: dch-2
    bits: 32
  dch-3:
    method: dch-3
    bits: 32
  dch-4:
    method: dch-4
    bits: 32
  dch-5:
    method: dch-5
    bits: 32
  aphash-8:
    method: aphash-8
    bits: 32
  orthohash-1:
    method: orthohash-1
    bits: 32
  csq-1:
    method: csq-1
    bits: 32
  hashnet-1:
    method: hashnet-1
    bits: 32
  dsh-1:
    method: dsh-1
    bits: 32
  dpsh-1:
    method: dpsh-1
    bits: 32
  aphash-9:
    method: aphash-9
    bits: 32
  hashnet-2:
    method: hashnet-2
    bits: 32
  dsh-2:
    method: dsh-2
    bits: 32
  dpsh-2:
    method: dpsh-2
    bits: 32
  orthohash-2:
    method: orthohash-2
    bits: 32
  csq-2:
    method: csq-2
    bits: 32
  hashnet-3:
    method: hashnet-3
    bits: 32
  dsh-3:
    method: dsh-3
    bits: 32
  dpsh-3:
    method: dpsh-3
    bits: 32
  orthohash-3:
    method: orthohash-3
    bits: 32
  csq-3:
    method: csq-3
    bits: 32
  dch-6:
    method: dch-6
    bits: 32
  hashnet-4:
    method: hashnet-4
    bits: 32
report:
  title: aircraft-20, validation trials
  note: >-
    The trials behind the settings of aircraft-20. Every fifth training image is a query, and no test
    image is used. This study's params.yaml has each trial's settings. The paper's method had nine
    trials, which also chose the schedule that all methods share; DCH had six, HashNet four, and
    the other baselines three. In aphash-1 to aphash-7 the spatial gates had PyTorch's default
    initialisation and saturated, so only the commits in their records reproduce them.
