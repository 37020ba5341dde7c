from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Literal, TypedDict, final, type_check_only

from typing_extensions import Self, TypeAlias, Unpack

from ._records import Diff, Kernel, Missing
from .view import Signature

__all__ = [
    "Symbol",
    "__version__",
    "demangle",
    "demangle_many",
    "diff",
    "kernels",
    "label",
    "label_many",
    "mangle",
    "undefined",
]
__version__: str

_Path: TypeAlias = str | PathLike[str]

@type_check_only
class _Limits(TypedDict, total=False):
    max_input: int | None
    max_output: int | None
    max_depth: int | None
    max_steps: int | None

@type_check_only
class _Reading(_Limits, total=False):
    style: Literal["llvm", "gnu"] | None
    gpu: Literal["annotate", "strip", "raw"] | None
    compiler: str | None
    short: int | None
    params: bool | None
    types: bool | None
    verbose: bool | None
    strip_underscore: bool | None
    access_specifier: bool | None
    calling_convention: bool | None
    return_type: bool | None
    member_type: bool | None
    variable_type: bool | None

@type_check_only
class _Writing(_Limits, total=False):
    target: str | None
    compiler: str | None
    language: Literal["c++", "cuda", "hip", "opencl", "c"] | None
    rdc: bool | None
    tu_id: str | None
    cuid: str | None
    compile_command: str | None
    source: _Path | None
    block: int | None
    parameter: int | None
    renames: Mapping[str, str] | None

@type_check_only
class _Scanning(TypedDict, total=False):
    max_decompressed: int | None
    max_nesting: int | None
    max_expansion: int | None

def demangle(symbol: str | bytes, *, strict: bool = True, **options: Unpack[_Reading]) -> str: ...
def demangle_many(
    symbols: Iterable[str | bytes], *, strict: bool = False, **options: Unpack[_Reading]
) -> list[str]: ...
def label(name: str, width: int = 80, **options: Unpack[_Reading]) -> str: ...
def label_many(names: Iterable[str], width: int = 80, **options: Unpack[_Reading]) -> list[str]: ...
def diff(left: str | bytes, right: str | bytes, **options: Unpack[_Reading]) -> Diff: ...
def mangle(text: str, *, role: str | None = None, **options: Unpack[_Writing]) -> str: ...
def kernels(
    *files: _Path,
    name: str | None = None,
    arch: str | None = None,
    strict: bool = True,
    **limits: Unpack[_Scanning],
) -> list[Kernel]: ...
def undefined(
    *files: _Path,
    symbols: Iterable[str] | None = None,
    log: str | None = None,
    library_path: Iterable[_Path] | None = None,
    strict: bool = True,
    **limits: Unpack[_Scanning],
) -> list[Missing]: ...

@final
class Symbol:
    def __new__(cls, symbol: str | bytes, **options: Unpack[_Reading]) -> Self: ...
    @property
    def input(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def abi(self) -> str: ...
    @property
    def role(self) -> str: ...
    @property
    def entity(self) -> str | None: ...
    @property
    def tu_id(self) -> str | None: ...
    @property
    def scope(self) -> str | None: ...
    @property
    def name(self) -> str | None: ...
    @property
    def template_args(self) -> list[str] | None: ...
    @property
    def params(self) -> list[str] | None: ...
    @property
    def return_type(self) -> str | None: ...
    @property
    def suffixes(self) -> list[str]: ...
    @property
    def alternatives(self) -> dict[str, str]: ...
    @property
    def signature(self) -> Signature: ...
    def sibling(self, role: str, **options: Unpack[_Writing]) -> str: ...
    def family(self, **options: Unpack[_Writing]) -> dict[str, str]: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
