"""Diagrams of the network, after the paper's figures 1 to 3."""

from matplotlib.patches import BoxStyle, FancyBboxPatch

from aphash.report.style import Picture, canvas

FILLS = {"data": "#eeeeee", "backbone": "#cfe2f3", "pyramid": "#d9ead3", "gate": "#fce5cd"}
Node = tuple[float, float, str, str]  # x, y, text, fill
BOX = (0.74, 0.6)  # on a unit grid


def _draw(title: str, nodes: dict[str, Node], arrows: list[str]) -> Picture:
    """An arrow is written "from to", or "from to label"."""
    xs, ys, *_ = zip(*nodes.values(), strict=True)
    width, height = max(xs) + 1, max(ys) + 1
    figure, axes = canvas(1.75 * width, 1.1 * height + 0.4)
    axes.set(xlim=(-0.5, width - 0.5), ylim=(-0.5, height - 0.5), title=title)
    axes.axis("off")
    boxes = {}
    for name, (x, y, text, fill) in nodes.items():
        corner, rounded = (x - BOX[0] / 2, y - BOX[1] / 2), BoxStyle("round", pad=0.01)
        boxes[name] = axes.add_patch(
            FancyBboxPatch(corner, *BOX, rounded, fc=FILLS[fill], ec="0.4")
        )
        axes.text(x, y, text, ha="center", va="center", fontsize=9)
    for arrow in arrows:
        start, end, *label = arrow.split()
        (x0, y0, *_), (x1, y1, *_) = nodes[start], nodes[end]
        line = {"arrowstyle": "-|>", "color": "0.25", "patchA": boxes[start], "patchB": boxes[end]}
        axes.annotate("", (x1, y1), (x0, y0), arrowprops=line)
        axes.text((x0 + x1) / 2 + 0.05, (y0 + y1) / 2, " ".join(label), fontsize=8, va="center")
    return figure


def network() -> Picture:
    nodes: dict[str, Node] = {
        "image": (0, 2, "Image", "data"),
        "b3": (1, 2, "ResNet to layer 2\nB3", "backbone"),
        "rois": (4, 1, "ROI pyramid\nadaptive NMS", "gate"),
        "refine": (1, 1, "Dropblock\nand zoom", "gate"),
        "z": (1, 0, "Refined B3\nZ", "data"),
        "join": (5, 1, "Pool and join\nF_output", "data"),
        "hash": (6, 1, "Hash layer\nh = tanh(u)", "gate"),
        "loss": (6, 2, "Training:\nL_c + ε L_d", "data"),
        "code": (6, 0, "Retrieval:\nsign(u)", "data"),
    }
    arrows = ["image b3", "b3 refine", "attention2 rois", "rois refine", "refine z"]
    arrows += ["b3 upper2", "z upper0", "join hash", "hash loss", "hash code"]
    for y, shared in ((2, ""), (0, "\n(same weights)")):
        nodes[f"upper{y}"] = (2, y, f"Layers 3 and 4{shared}", "backbone")
        nodes[f"pyramid{y}"] = (3, y, f"Feature pyramid{shared}", "pyramid")
        nodes[f"attention{y}"] = (4, y, f"Attention pyramid{shared}", "pyramid")
        arrows += [f"upper{y} pyramid{y}", f"pyramid{y} attention{y}", f"attention{y} join"]
    return _draw("Figure 1. The network: the first stage above, the second below", nodes, arrows)


def feature_pyramid() -> Picture:
    nodes: dict[str, Node] = {}
    arrows = ["b3 b4 layer 3", "b4 b5 layer 4", "p5 p4 doubled", "p4 p3 doubled"]
    for y, n in enumerate((3, 4, 5)):
        lateral = "1×1 conv, plus a\nglobal branch" if n == 5 else "1×1 conv"
        nodes[f"b{n}"] = (0, y, f"B{n}\nstride {2**n}", "backbone")
        nodes[f"l{n}"] = (1, y, lateral, "data")
        nodes[f"p{n}"] = (2, y, f"P{n}\n{'256 channels' if n == 5 else 'the sum'}", "pyramid")
        nodes[f"g{n}"] = (3, y, "3×3 conv", "data")
        nodes[f"f{n}"] = (4, y, f"F{n}", "pyramid")
        arrows += [f"b{n} l{n}", f"l{n} p{n}", f"p{n} g{n}", f"g{n} f{n}"]
    return _draw("Figure 2. The feature pyramid", nodes, arrows)


def attention_pyramid() -> Picture:
    nodes: dict[str, Node] = {}
    arrows = ["m3 m4 bottom-up", "m4 m5 bottom-up"]
    for place, n in enumerate((3, 4, 5)):
        y = 1.1 * place
        mixed = "C3 = c3" if n == 3 else f"C{n} = α c{n} +\n(1 − α) C{n - 1}"
        nodes[f"c{n}"] = (0, y, f"Channel gate\nc{n} of F{n}", "gate")
        nodes[f"m{n}"] = (1, y, mixed, "gate")
        nodes[f"a{n}"] = (2, y, f"A{n} =\nF{n} (S{n} + C{n})", "pyramid")
        nodes[f"s{n}"] = (3, y, f"Spatial gate\nS{n} of F{n}", "gate")
        nodes[f"r{n}"] = (4, y, f"ROIs of\nlevel {n}", "data")
        arrows += [f"c{n} m{n}", f"m{n} a{n}", f"s{n} a{n}", f"s{n} r{n}"]
    return _draw("Figure 3. The attention pyramid", nodes, arrows)
