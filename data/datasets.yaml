# How to get each data set into datasets/<name>. A study shows `remedy` when its set is missing.
aircraft:
  credit: FGVC-Aircraft (Maji et al., 2013), for non-commercial research only
  url: https://www.robots.ox.ac.uk/~vgg/data/fgvc-aircraft/archives/fgvc-aircraft-2013b.tar.gz
  bytes: 2753340328
  sha256: e4e323d410e29f0370c81eabdcbb0e2b813acea1de22891b70b58ff41bfc9834
  remedy: Download it (2.8 GB) with `python -m aphash.pipeline fetch aircraft`.
aircraft-20:
  credit: 20 variants of FGVC-Aircraft (Maji et al., 2013), for non-commercial research only
  remedy: >-
    Run `python -m aphash.pipeline fetch aircraft` (2.8 GB) and set `data.source: aircraft` in the
    study's params.yaml. Its `data.classes` then picks the 20 variants.
cars:
  credit: Stanford Cars (Krause et al., 2013), for non-commercial research only
  remedy: >-
    The official address is dead, so put or link a copy of Stanford Cars there: the original layout
    with cars_test_annos_withlabels.mat, the same images with CSV lists, or class folders.
cars-crops:
  credit: box crops of Stanford Cars (Krause et al., 2013), for non-commercial research only
  remedy: >-
    Put a copy of Stanford Cars, with its lists, at datasets/cars, and set `data.source: cars` and
    `data.crop_to_box: true` in the study's params.yaml.
cub:
  credit: CUB-200-2011 (Wah et al., 2011), for non-commercial research only
  remedy: Put or link the folder CUB_200_2011 there.
