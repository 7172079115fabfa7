"""Once installed, makes the pages' `engine` the very modules of `skewlens.engine`. Import it before the engine.

A second copy would have classes of its own, and would compile the kernels again under its own name.
"""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

HOME = Path(__file__).resolve().parents[2]


class _EngineAlias(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name.partition(".")[0] == "engine" else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        module = import_module(f"skewlens.{spec.name}")
        spec.loader_state = module.__spec__
        return module

    def exec_module(self, module: ModuleType) -> None:
        """Python has just given the module the alias's spec, so give back its own."""
        if module.__spec__ is not None and module.__spec__.loader is self:
            module.__spec__ = module.__spec__.loader_state


if (HOME / "__init__.py").exists():  # Only the wheel has it.
    sys.meta_path.insert(0, _EngineAlias())
