# Validation trials for cars-crops. Each method here is one trial.
study: cars-crops-tuning
root: ../..
params_file: studies/cars-crops-tuning/params.yaml
root_only: []
with_boxes: []

data:
  source: cars-crops
  side: 128

network:
  backbone: resnet18
  weights: tv_in1k

train:
  epochs: 4
  batch_size: 32
  schedule: triangle
  smallest_crop: 0.8
  frozen: layer1
  first_side: 96

evaluation:
  score_on: validation

methods:
  dch-1:
    loss: dch
    options: {gamma_per_bit: 0.5, quantisation: 0.01}
    train: {lr: 0.001, backbone_lr_factor: 0.3}
  hashnet-1:
    loss: hashnet
    options: {largest_logit: 5.0}
    train: {lr: 0.0012, backbone_lr_factor: 0.3}
  dch-2:
    loss: dch
    options: {gamma_per_bit: 0.5, quantisation: 0.01, bank: true}
    train: {lr: 0.001, backbone_lr_factor: 0.3}
  hashnet-2:
    loss: hashnet
    options: {largest_logit: 5.0, bank: true}
    train: {lr: 0.0012, backbone_lr_factor: 0.3}
  backbone-1:
    loss: aphash
    train: {lr: 0.0006, backbone_lr_factor: 0.4}
  backbone-2:
    loss: aphash
    train: {lr: 0.006, backbone_lr_factor: 0.04}
  backbone-3:
    loss: aphash
    options: {quantisation: false}
    train: {lr: 0.006, backbone_lr_factor: 0.04}
  backbone-4:
    loss: aphash
    network: {normalise_outputs: true}
    train: {lr: 0.006, backbone_lr_factor: 0.04}
  aphash-1:
    loss: aphash
    network:
      pyramid: true
      spatial_attention: true
      channel_attention: true
      dropblock: true
      zoom: true
      normalise_outputs: true
    train: {lr: 0.006, backbone_lr_factor: 0.04, gate_lr_factor: 0.0125}
  aphash-2:
    loss: aphash
    network:
      pyramid: true
      spatial_attention: true
      channel_attention: true
      dropblock: true
      zoom: true
      normalise_outputs: true
    train: {lr: 0.003, backbone_lr_factor: 0.15, gate_lr_factor: 0.025}
  aphash-3:
    loss: aphash
    network:
      pyramid: true
      spatial_attention: true
      channel_attention: true
      dropblock: true
      zoom: true
      normalise_outputs: true
    train: {lr: 0.001, backbone_lr_factor: 0.4, gate_lr_factor: 0.075}
  aphash-4:
    loss: aphash
    network:
      pyramid: true
      spatial_attention: true
      channel_attention: true
      dropblock: true
      zoom: true
    train: {lr: 0.0006, backbone_lr_factor: 0.4, gate_lr_factor: 0.125}
  aphash-long:
    loss: aphash
    network:
      pyramid: true
      spatial_attention: true
      channel_attention: true
      dropblock: true
      zoom: true
    train: {epochs: 32, lr: 0.0006, backbone_lr_factor: 0.4, gate_lr_factor: 0.125}
  backbone-long:
    loss: aphash
    train: {epochs: 32, lr: 0.0006, backbone_lr_factor: 0.4}
  dch-long:
    loss: dch
    options: {gamma_per_bit: 0.5, quantisation: 0.01, bank: true}
    train: {epochs: 32, lr: 0.001, backbone_lr_factor: 0.3}

variants: {}

runs:
  dch-1: {method: dch-1, bits: 32}
  hashnet-1: {method: hashnet-1, bits: 32}
  dch-2: {method: dch-2, bits: 32}
  hashnet-2: {method: hashnet-2, bits: 32}
  backbone-1: {method: backbone-1, bits: 32}
  backbone-2: {method: backbone-2, bits: 32}
  backbone-3: {method: backbone-3, bits: 32}
  backbone-4: {method: backbone-4, bits: 32}
  aphash-1: {method: aphash-1, bits: 32}
  aphash-2: {method: aphash-2, bits: 32}
  aphash-3: {method: aphash-3, bits: 32}
  aphash-4: {method: aphash-4, bits: 32}
  aphash-long: {method: aphash-long, bits: 32}
  backbone-long: {method: backbone-long, bits: 32}
  dch-long: {method: dch-long, bits: 32}

report:
  title: cars-crops, validation trials
  note: >-
    These trials check the settings of the aircraft on 196 classes. Every fifth training image is
    a query, and no test image is used. The first trials of DCH and HashNet pair a batch with itself,
    and the second with a bank. The backbone trials put the paper's loss on the plain backbone: with
    the rates of the aircraft (1); with ten times the rate for the new layers (2); and the same without
    the pair term (3) or with a BatchNorm before the tanh (4). The aphash trials use the whole network:
    with that BatchNorm at falling rates (1 to 3), and with the settings of the aircraft (4). The long
    trials have the settings of the aircraft for 32 epochs, where the others have 4.
