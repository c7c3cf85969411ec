"""Writing a network as an ONNX graph whose weight products run in int8.

ONNX Runtime's own dynamic quantisation scales a whole batch by its largest activation, so a text's result
would depend on its neighbours. Here each token has its own scale, which is also closer to fp32.
"""

import io
import shutil
import warnings
from pathlib import Path
from secrets import token_hex

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from kpa.errors import KpaError
from kpa.runtime.deberta import lean_attention
from kpa.runtime.engines import Network
from kpa.runtime.loading import quiet_transformers

# Seven bits: without VNNI, the processor adds two products in 16 bits, which eight-bit weights overflow.
WEIGHT_LEVELS = 63
ACTIVATION_LEVELS = 127
_ROWS = 10_000  # that are compared at a time, to spare memory
_CONSTANTS = {
    "int8.step": np.array(1 / ACTIVATION_LEVELS, np.float32),
    "int8.zero": np.array(ACTIVATION_LEVELS + 1, np.uint8),
    "int8.last_axis": np.array([-1], np.int64),
}


def export_int8(network: Network, file: Path) -> None:
    _halve_vocabulary(network.model)
    model = _trace(network)
    _quantise(model.graph)
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    helper.set_model_props(model, {"prompt": network.prompt, "max_length": str(network.max_length)})
    # ONNX Runtime maps such a file, so it never reads the embeddings of tokens that nobody uses.
    weights = file.with_name(f"{token_hex(8)}.weights")  # onnx refuses a name that the working folder has
    onnx.save(model, file, save_as_external_data=True, location=weights.name)
    shutil.copymode(file, weights)  # onnx makes it private


def _halve_vocabulary(model: torch.nn.Module) -> None:
    """It is most of a copy's size. A model that was published in half precision loses nothing by that."""
    for name, table in model.named_modules():
        if name.endswith("word_embeddings") and isinstance(table, torch.nn.Embedding):
            half = table.weight.detach().half()
            if all(map(torch.equal, half.split(_ROWS), table.weight.split(_ROWS))):
                table.weight.data = half
                table.register_forward_hook(lambda _table, _ids, rows: rows.float())


class _Traced(torch.nn.Module):
    def __init__(self, network: Network, names: list[str]) -> None:
        super().__init__()
        self.model, self.call, self.names = network.model, network.forward, names

    def forward(self, *tensors: torch.Tensor) -> torch.Tensor:
        return self.call(**dict(zip(self.names, tensors, strict=True)))


def _trace(network: Network) -> onnx.ModelProto:
    sample = network.tokenizer(["A text to trace the network with."] * 2, return_tensors="pt")
    names = [name for name in ("input_ids", "token_type_ids") if name in sample]
    with quiet_transformers():  # it warns of a network that has no other attention, such as DeBERTa
        for module in network.model.modules():
            if hasattr(module, "set_attn_implementation"):
                module.set_attn_implementation("eager")
    stream = io.BytesIO()
    try:
        with warnings.catch_warnings(action="ignore"), torch.no_grad(), lean_attention(network.model):
            torch.onnx.export(
                _Traced(network, names).cpu().eval(),
                tuple(sample[name] for name in names),
                stream,
                dynamo=False,  # the tracer is several times quicker, and a first run waits for it
                opset_version=20,
                input_names=names,
                dynamic_axes={name: {0: "batch", 1: "tokens"} for name in names},
            )
    except RuntimeError as error:
        raise KpaError("This model can't be converted to int8. Use the precision fp32.") from error
    return onnx.load_from_string(stream.getvalue())


def _quantise(graph: onnx.GraphProto) -> None:
    weights = {tensor.name: tensor for tensor in graph.initializer if len(tensor.dims) == 2}
    added = dict(_CONSTANTS)
    nodes: list[onnx.NodeProto] = []
    quantised: set[str] = set()
    for node in graph.node:
        if node.op_type != "MatMul" or node.input[1] not in weights:
            nodes.append(node)
            continue
        (tokens, weight), (result,) = node.input, node.output
        matrix = numpy_helper.to_array(weights[weight])
        added[f"{weight}.steps"] = steps = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / WEIGHT_LEVELS
        added[f"{weight}.int8"] = np.round(matrix / steps).astype(np.int8)
        if tokens not in quantised:
            quantised.add(tokens)
            nodes += _quantise_tokens(tokens)
        operands = [f"{tokens}.int8", f"{weight}.int8", "int8.step", f"{weight}.steps", "int8.zero"]
        nodes += [
            helper.make_node("MatMulIntegerToFloat", operands, [f"{result}.unit"], domain="com.microsoft"),
            helper.make_node("Mul", [f"{result}.unit", f"{tokens}.peak"], [result]),
        ]
    used = {name for node in nodes for name in node.input}
    kept = [tensor for tensor in graph.initializer if tensor.name in used]
    del graph.node[:], graph.initializer[:]
    graph.node.extend(nodes)
    graph.initializer.extend([*kept, *(numpy_helper.from_array(array, name) for name, array in added.items())])


def _quantise_tokens(tokens: str) -> list[onnx.NodeProto]:
    return [
        helper.make_node("Abs", [tokens], [f"{tokens}.size"]),
        helper.make_node("ReduceMax", [f"{tokens}.size", "int8.last_axis"], [f"{tokens}.peak"]),
        helper.make_node("Div", [tokens, f"{tokens}.peak"], [f"{tokens}.scaled"]),
        helper.make_node("QuantizeLinear", [f"{tokens}.scaled", "int8.step", "int8.zero"], [f"{tokens}.int8"]),
    ]
