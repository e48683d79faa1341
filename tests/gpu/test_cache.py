"""The cache, by itself."""

import gc
import weakref

import numpy as np
import pytest

from renderer.render.cache import cached


class Thing:
    pass


def counting(**options):
    runs = []

    @cached(**options)
    def make(owner, *values):
        runs.append(values)
        if "fail" in values:
            raise ValueError
        return Thing()

    return make, runs


def test_values_go_by_their_contents_and_objects_by_their_identity():
    (make, runs), owner, thing = counting(kept=1), Thing(), Thing()
    array = np.zeros(3)
    first = make(owner, [array], {"a": 1}, thing)
    assert make(owner, (np.zeros(3),), {"a": 1}, thing) is first
    array[0] = 1
    assert make(owner, [array], {"a": 1}, thing) is not first
    make(owner, [array], {"a": 1}, Thing())
    make(Thing(), [array], {"a": 1}, thing)
    assert len(runs) == 4


def test_the_result_that_was_used_longest_ago_goes_first():
    (make, runs), owner = counting(kept=2), Thing()
    for value in "abacab":
        make(owner, value)
    assert runs == [("a",), ("b",), ("c",), ("b",)]


def test_a_pass_that_fails_has_spoilt_the_last_result():
    (make, _), owner = counting(kept=1), Thing()
    first = make(owner, "a")
    with pytest.raises(ValueError):
        make(owner, "fail")
    assert make(owner, "a") is not first


def test_it_keeps_neither_an_owner_nor_a_value_alive():
    make, owner, value = cached(lambda owner, value: Thing()), Thing(), Thing()
    result, given = weakref.ref(make(owner, value)), weakref.ref(value)
    del value
    gc.collect()
    assert given() is None and result() is not None
    del owner
    gc.collect()
    assert result() is None
