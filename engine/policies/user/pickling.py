"""Packs a function or a class for another process, with all that it uses."""

import inspect
import io
import sys

import cloudpickle

from .policy_host.seeding import KINDS, SHARED


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Generators go by name, so that each run can seed them: see policy_host/seeding.py."""

    def persistent_id(self, value: object) -> str | tuple[type, int] | None:
        if type(value) not in KINDS:
            return None
        shared = (name for name, generator in SHARED.items() if generator is value)
        return next(shared, (type(value), id(value)))


def pickled(policy: object, defined: object) -> bytes:
    """The module of `defined` goes along as it is now, rather than as its file has it."""
    module, file = inspect.getmodule(defined), io.BytesIO()
    is_importable = module and module.__name__ != "__main__" and module.__name__ in sys.modules
    if is_importable:
        cloudpickle.register_pickle_by_value(module)
    try:
        _Pickler(file).dump(policy)
    finally:
        if is_importable:
            cloudpickle.unregister_pickle_by_value(module)
    return file.getvalue()
