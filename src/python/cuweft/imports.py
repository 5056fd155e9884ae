"""Runs our code around the import of a client's module, so that nothing installed has to change."""

from __future__ import annotations

import sys

TYPE_CHECKING = False  # Importing `typing` would slow every start.
if TYPE_CHECKING:
    from collections.abc import Callable, Container, Sequence
    from contextlib import AbstractContextManager
    from importlib.machinery import ModuleSpec
    from types import ModuleType

    Action = Callable[[], None]
    Context = Callable[[], AbstractContextManager[None]]
    Change = Callable[[ModuleType], None]
    Replacement = Callable[[ModuleSpec], ModuleSpec]

_before: dict[str, list[Action]] = {}
_after: dict[str, list[Change]] = {}
_around: dict[str, Context] = {}
_instead: dict[str, Replacement] = {}


def before(*names: str) -> Callable[[Action], Action]:
    """Calls the function before one of the modules is loaded."""

    def register(action: Action) -> Action:
        for name in names:
            _before.setdefault(name, []).append(action)
        return action

    return register


def after(*names: str) -> Callable[[Change], Change]:
    """Calls the function with each of the modules, before its importer gets it."""

    def register(change: Change) -> Change:
        for name in names:
            _after.setdefault(name, []).append(change)
        return change

    return register


def around(name: str) -> Callable[[Context], Context]:
    """Runs the module's code inside the context that the function makes."""
    return lambda context: _around.setdefault(name, context)


def instead(*names: str) -> Callable[[Replacement], Replacement]:
    """Loads each of the modules from the spec that the function makes of the installed one."""

    def register(replacement: Replacement) -> Replacement:
        _instead.update(dict.fromkeys(names, replacement))
        return replacement

    return register


def _surround_loading(spec: ModuleSpec) -> None:
    from contextlib import nullcontext

    loader = spec.loader
    assert loader
    create, execute = loader.create_module, loader.exec_module

    # An extension's library is opened as its module is created.
    def create_module(spec: ModuleSpec) -> ModuleType | None:
        for action in _before.get(spec.name, ()):
            action()
        return create(spec)

    def exec_module(module: ModuleType) -> None:
        with _around.get(spec.name, nullcontext)():
            execute(module)
        for change in _after.get(spec.name, ()):
            change(module)

    vars(loader).update(create_module=create_module, exec_module=exec_module)


class Finder:
    def __init__(self, clients: Container[str], adapt: Callable[[str], None]) -> None:
        self.clients, self.adapt = clients, adapt

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if not any(name in table for table in (self.clients, _before, _after, _around, _instead)):
            return None
        others = (finder.find_spec(name, path, target) for finder in sys.meta_path if finder is not self)
        spec = next(filter(None, others), None)
        if spec and name in self.clients:
            self.adapt(name)
        if spec and name in _instead:
            spec = _instead[name](spec)
        if spec and (name in _before or name in _after or name in _around):
            _surround_loading(spec)
        return spec


def watch(clients: Container[str], adapt: Callable[[str], None]) -> None:
    """Calls `adapt` whenever one of the clients is found."""
    if not any(isinstance(finder, Finder) for finder in sys.meta_path):
        sys.meta_path.insert(0, Finder(clients, adapt))
