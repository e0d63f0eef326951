# The generated demo set. Variants differ in these parts alone; pose, livery and clutter are random.
seed: 0
side: 256
train_per_class: 40
test_per_class: 20
variants:
  twin: {engines: wing, tail: low, winglets: false, upper_deck: false}
  twin-winglets: {engines: wing, tail: low, winglets: true, upper_deck: false}
  twin-t-tail: {engines: wing, tail: high, winglets: false, upper_deck: false}
  quad: {engines: four, tail: low, winglets: false, upper_deck: false}
  quad-upper-deck: {engines: four, tail: low, winglets: true, upper_deck: true}
  rear: {engines: rear, tail: high, winglets: false, upper_deck: false}
  rear-winglets: {engines: rear, tail: high, winglets: true, upper_deck: false}
  rear-upper-deck: {engines: rear, tail: low, winglets: false, upper_deck: true}
