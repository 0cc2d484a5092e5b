"""The layers of the source. Patterns match the start of a path."""

import re

# The folders of runtime/. Each uses only itself and those before it.
RUNTIME_LAYERS = [
    "base",
    "profile",
    "threads",
    "device",
    "backends",
    "future",
    "queue",
    "allocation",
    "transfer",
    "coherence",
    "launch",
    "present",
    "external",
    "multi_device",
    "graph",
    "soa",
    "compat",
    "module",
    "debugger",
]

# A back end uses only these layers and its own folder.
BELOW_BACK_ENDS = ["base", "threads", "device"]

# All that the other layers may use of the back ends: a header, and the functions that it declares.
BACK_END_HEADER = "runtime/backends/backends.hpp"
BACK_END_FACTORIES = r"hc::detail::(make_(cpu|host|checked)_device|find_gpus)\("

# The public headers, from the highest layer down. The first match counts. The runtime may take types from any of
# them, and the test of symbols sees to it that it calls nothing of a higher layer through them.
HEADER_LAYERS = [
    r"include/compat/",
    r"kernels/hc/|include/hc/(detail/(\w+/)?)?"
    r"(association_check|soa|deep_copy|data_|shape|presen|multi_device|division|module)",
    r"include/hc/(detail/(\w+/)?)?"
    r"(allocator|array|buffer|column_set|copy|dlpack|graph|hc\.|mdspan|memory|pinned_|pointer_(?!exchange)|profile\."
    r"|view_(?!state)|element_spacing|private_copies|scatter_view|scratch)",
    r"include/hc/",
]


def runtime_layer(source: str) -> str:
    folder = source.split("/")[1]
    if folder not in RUNTIME_LAYERS:
        raise LookupError(f"{source} is in no layer: add its folder to test/layout/layers.py")
    return folder


def header_layer(source: str) -> int:
    return -next(position for position, pattern in enumerate(HEADER_LAYERS) if re.match(pattern, source))


def is_public_header(source: str) -> bool:
    return any(re.match(pattern, source) for pattern in HEADER_LAYERS)


def may_use(user: str, used: str) -> bool:
    """Whether one source may include the other, or call what it defines."""
    if is_public_header(user):
        return is_public_header(used) and header_layer(used) <= header_layer(user)
    if not used.startswith("runtime/"):
        return is_public_header(used) or not user.startswith("runtime/")
    if runtime_layer(used) == "backends" and used != BACK_END_HEADER:
        return user.split("/")[:3] == used.split("/")[:3]
    if not user.startswith("runtime/"):
        return True
    if runtime_layer(user) == "backends":
        return runtime_layer(used) in BELOW_BACK_ENDS or used == BACK_END_HEADER
    return RUNTIME_LAYERS.index(runtime_layer(used)) <= RUNTIME_LAYERS.index(runtime_layer(user))


# The files that may ask which GPU's compiler or runtime they are built with, and why.
VENDOR_TESTS: list[tuple[str, str]] = [
    (r"runtime/backends/hip/api\.hpp", "HIP, or CUDA under HIP's names."),
    (r"include/hc/detail/(platform|kernel/gpu_entry|kernel/module_prelude)\.hpp", "The marks and entries of kernels."),
    (r"include/hc/detail/\w+/(atomics|atomic_amd|bits|clocks|half_bits|math_native|wave)\.hpp", "Their instructions."),
    (r"include/hc/detail/soa/soa_columns\.hpp", "How a kernel traps."),
    (r"include/hc/detail/group/block_primitives\.hpp|kernels/hc/detail/gpu_library\.hpp", "rocPRIM or CUB."),
    (r"include/hc/math/precise_math\.hpp", "Clang's GPU headers declare some of its names for one side."),
    (r"include/compat/hc/detail/", "The old dialects' markers and intrinsics."),
]
