"""Importing this checks that PyTorch has the names outside its public interface that we use."""

import importlib
from functools import reduce

import torch

PRIVATE = {
    "torch._C": """_ExcludeDispatchKeyGuard _any_requires_grad _are_functorch_transforms_active
        _current_autograd_node _current_graph_task_id _dispatch_get_all_op_names
        _dispatch_has_kernel_for_dispatch_key _dispatch_key_parse _dispatch_keys
        _dispatch_tls_is_dispatch_key_included _dispatch_tls_set_dispatch_key_included
        _get_obj_in_tls _has_storage _is_key_in_tls _len_torch_dispatch_stack
        _pop_torch_dispatch_stack _push_on_torch_dispatch_stack _stash_obj_in_tls
        DispatchKey.AutogradFunctionality DispatchKeySet.raw_repr""",
    "torch._prims_common": "suggest_memory_format",
    "torch._library.autograd": "Info make_autograd_impl",
    "torch": "_assert_async _check ops.aten.add.Tensor._op_dk",
    "torch.autograd.forward_ad": "_current_level",
    "torch.library": "Library._destroy",
    "torch.optim.adam": "_single_tensor_adam _multi_tensor_adam _fused_adam",
    "torch.optim.optimizer": "_foreach_supported_types",
    "torch.utils._python_dispatch": """TorchDispatchMode._should_skip_dynamo
        _disable_current_modes _pop_mode _push_mode""",
    "torch.utils._pytree": "tree_leaves tree_map tree_map_only",
}
if torch.version.cuda:
    PRIVATE["torch._C"] += " _cuda_getDevice _cuda_getCurrentRawStream"
if hasattr(torch.autograd.graph, "node_creation_hook"):
    PRIVATE["torch._C"] += " _autograd._push_node_creation_hook _autograd._pop_node_creation_hook"


def _exists(module: str, name: str) -> bool:
    try:
        reduce(getattr, name.split("."), importlib.import_module(module))
    except (ImportError, AttributeError):
        return False
    return True


def check() -> None:
    if not hasattr(torch.Tensor, "__dlpack_c_exchange_api__"):
        raise ImportError(
            f"lastbit.torch needs PyTorch 2.11 or later, and this is {torch.__version__}"
        )
    names = [(module, name) for module, some in PRIVATE.items() for name in some.split()]
    missing = [f"{module}.{name}" for module, name in names if not _exists(module, name)]
    if not missing and torch._C._dispatch_key_parse("DeferredInit") is None:  # type: ignore[comparison-overlap, unused-ignore]
        missing = ["the dispatch key DeferredInit"]
    if missing:
        raise ImportError(
            f"lastbit.torch needs {', '.join(missing)}, which PyTorch {torch.__version__} lacks. "
            "Install a later lastbit, or a PyTorch from 2.11 to 2.16"
        )


check()
