"""For what one thread sends to a worker while another draws it."""

from typing import Any


class CopiedWhenPickled:
    def __getstate__(self) -> dict[str, Any]:
        """A copy, as a `cached_property` that is filled meanwhile would break the pickling."""
        return vars(self).copy()
