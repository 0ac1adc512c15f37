"""PyTorch Geometric's layers, imported without its warning about TorchScript, which is not used."""

import warnings

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "`torch.jit.script` is")
    from torch_geometric.nn import DenseGCNConv, SAGEConv

__all__ = ["DenseGCNConv", "SAGEConv"]
