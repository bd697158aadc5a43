"""A scenario is pickled for a worker while the window reads it."""

import io
import pickle
from functools import cached_property

import pytest

from banditorium.engine import library


@pytest.mark.parametrize("name", library.built_in("scenarios", "models"))
def test_a_cache_that_fills_in_mid_pickle_does_no_harm(name):
    scenario = library.load(name)
    caches = [
        (part, key)
        for part in (scenario, scenario.bandit, scenario.bandit.problem)
        for key in dir(type(part))
        if isinstance(getattr(type(part), key), cached_property)
    ]
    assert caches
    for part, key in caches:
        vars(part).pop(key, None)

    class Interrupted(pickle.Pickler):
        def persistent_id(self, value):
            for part, key in caches:
                if isinstance(value, str) and value == list(vars(part))[1]:
                    getattr(part, key)

    Interrupted(data := io.BytesIO()).dump(scenario)
    assert pickle.loads(data.getvalue()).names == scenario.names
