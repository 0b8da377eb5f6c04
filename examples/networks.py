"""Two networks from Hugging Face, for ONNX Runtime. Their makers publish only weights, so this writes the graphs.

A network of your own needs none of it: export that to ONNX, and open the file with `onnxruntime.InferenceSession`."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import load_file

Array = NDArray[Any]


def labels_of(model: str) -> dict[int, str]:
    names = json.loads(Path(hf_hub_download(model, "config.json")).read_text())["id2label"]
    return {int(index): name.split(",")[0] for index, name in names.items()}


class Graph:
    """Operators take the names of results and of weights, or arrays."""

    def __init__(self, model: str) -> None:
        self.weights = load_file(hf_hub_download(model, "model.safetensors"))
        self.nodes: list[onnx.NodeProto] = []

    def op(self, kind: str, *inputs: str | Array, **attributes: Any) -> str:
        result = f"{kind}{len(self.nodes)}"
        names = [given if isinstance(given, str) else f"{result}.{i}" for i, given in enumerate(inputs)]
        self.weights |= {name: given for name, given in zip(names, inputs, strict=True) if not isinstance(given, str)}
        self.nodes.append(onnx.helper.make_node(kind, names, [result], **attributes))
        return result

    def linear(self, x: str, layer: str) -> str:
        return self.op("Add", self.op("MatMul", x, self.weights[f"{layer}.weight"].T), f"{layer}.bias")

    def normalised(self, x: str, layer: str) -> str:
        return self.op("LayerNormalization", x, f"{layer}.weight", f"{layer}.bias")

    def convolved(self, x: str, layer: str, batch_norm: str, stride: int) -> str:
        padding = self.weights[f"{layer}.weight"].shape[-1] // 2
        x = self.op("Conv", x, f"{layer}.weight", strides=[stride] * 2, pads=[padding] * 4)
        parts = ("weight", "bias", "running_mean", "running_var")
        return self.op("BatchNormalization", x, *(f"{batch_norm}.{part}" for part in parts))

    def residual_block(self, x: str, block: str, stride: int) -> str:
        shortcut = x
        if f"{block}.downsample.0.weight" in self.weights:
            shortcut = self.convolved(x, f"{block}.downsample.0", f"{block}.downsample.1", stride)
        strides = (1, stride, 1) if f"{block}.conv3.weight" in self.weights else (stride, 1)
        for i, step in enumerate(strides, 1):
            x = self.convolved(self.op("Relu", x) if i > 1 else x, f"{block}.conv{i}", f"{block}.bn{i}", step)
        return self.op("Relu", self.op("Add", x, shortcut))

    def resnet(self, prefix: str, depths: tuple[int, ...]) -> str:
        x = self.op("Relu", self.convolved("input", f"{prefix}conv1", f"{prefix}bn1", 2))
        x = self.op("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
        for stage, depth in enumerate(depths, 1):
            for block in range(depth):
                x = self.residual_block(x, f"{prefix}layer{stage}.{block}", 2 if stage > 1 and block == 0 else 1)
        return x

    def attention(self, layer: str, x: str, places: str | Array, source: str, source_places: str | Array) -> str:
        inputs = {"q": self.op("Add", x, places), "k": self.op("Add", source, source_places), "v": source}
        projected = [self.linear(given, f"{layer}.{part}_proj") for part, given in inputs.items()]
        attended = self.op("MultiHeadAttention", *projected, num_heads=8, domain="com.microsoft")
        return self.normalised(self.op("Add", x, self.linear(attended, f"{layer}.out_proj")), f"{layer}_layer_norm")

    def feed_forward(self, layer: str, x: str) -> str:
        change = self.linear(self.op("Relu", self.linear(x, f"{layer}.fc1")), f"{layer}.fc2")
        return self.normalised(self.op("Add", x, change), f"{layer}.final_layer_norm")

    def session(self, *outputs: str) -> Any:
        helper, used = onnx.helper, {name for node in self.nodes for name in node.input}
        weights = [onnx.numpy_helper.from_array(array, name) for name, array in self.weights.items() if name in used]
        ends = [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in ("input", *outputs)]
        graph = helper.make_graph(self.nodes, "network", ends[:1], ends[1:], weights)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return onnxruntime.InferenceSession(
            helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString()
        )


class Classifier:
    """ResNet-18, trained on ImageNet."""

    def __init__(self) -> None:
        graph = Graph("timm/resnet18.a1_in1k")
        features = graph.op("Flatten", graph.op("GlobalAveragePool", graph.resnet("", (2, 2, 2, 2))))
        self.session = graph.session(graph.linear(features, "fc"))
        self.labels = labels_of("microsoft/resnet-50")  # timm's files do not name the classes

    def __call__(self, batch: Array) -> list[str]:
        return [self.labels[index] for index in self.session.run(None, {"input": batch})[0].argmax(1)]


def sine_places(rows: int, columns: int) -> Array:
    """How DETR tells its transformer where each feature lies."""
    channel = np.arange(128)
    shares = (np.indices((rows, columns)) + 1).reshape(2, -1).T / (rows, columns)
    angles = 2 * np.pi * shares[..., None] / 10000 ** (channel // 2 / 64)
    return np.where(channel % 2, np.cos(angles), np.sin(angles)).reshape(-1, 256).astype(np.float32)


class Detector:
    """DETR, trained on COCO. The input's sides are multiples of 32."""

    MODEL = "facebook/detr-resnet-50"
    LEAST_SCORE = 0.9

    def __init__(self, width: int, height: int) -> None:
        graph, places = Graph(self.MODEL), sine_places(height // 32, width // 32)
        x = graph.resnet("model.backbone.conv_encoder.model.", (3, 4, 6, 3))
        x = graph.op("Conv", x, "model.input_projection.weight", "model.input_projection.bias")
        scene = graph.op("Transpose", graph.op("Reshape", x, np.array([1, 256, -1])), perm=[0, 2, 1])
        for layer in (f"model.encoder.layers.{i}" for i in range(6)):
            scene = graph.feed_forward(layer, graph.attention(f"{layer}.self_attn", scene, places, scene, places))
        x, queries = graph.op("Identity", np.zeros((1, 100, 256), np.float32)), "model.query_position_embeddings.weight"
        for layer in (f"model.decoder.layers.{i}" for i in range(6)):
            x = graph.attention(f"{layer}.self_attn", x, queries, x, queries)
            x = graph.feed_forward(layer, graph.attention(f"{layer}.encoder_attn", x, queries, scene, places))
        x = boxes = graph.normalised(x, "model.decoder.layernorm")
        for i, activation in enumerate(("Relu", "Relu", "Sigmoid")):
            boxes = graph.op(activation, graph.linear(boxes, f"bbox_predictor.layers.{i}"))
        self.session = graph.session(graph.op("Softmax", graph.linear(x, "class_labels_classifier")), boxes)
        self.labels, self.size = labels_of(self.MODEL), np.array([width, height])

    def __call__(self, tensor: Array) -> list[tuple[str, Array]]:
        """Each object's name, and its box's two corners in the tensor's pixels."""
        (scores,), (boxes,) = self.session.run(None, {"input": tensor})
        return [
            (self.labels[score.argmax()], np.array([centre - size / 2, centre + size / 2]) * self.size)
            for score, (centre, size) in zip(scores, boxes.reshape(-1, 2, 2), strict=True)
            if score[:-1].max() > self.LEAST_SCORE  # the last class is "nothing"
        ]
