"""Safe pickling of an object that another thread is using."""

from typing import Any


class CopiedWhenPickled:
    def __getstate__(self) -> dict[str, Any]:
        """Copy the attributes, as another thread may add a `cached_property` during pickling."""
        return vars(self).copy()
