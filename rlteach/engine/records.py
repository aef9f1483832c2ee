"""Copies of plain objects as records, which compiled code can use as `self`.

A record holds an object's numbers. For each table it holds an address and a shape, so the size of
a world is no part of the type. For each other object it holds the address of that one's record.
"""

import functools
from collections.abc import Mapping, Sequence
from types import FunctionType
from typing import Any

import numpy as np

from rlteach.arrays import Array
from rlteach.engine.layouts import Layout, Scalar, Table, Unsupported


def address_field(name: str) -> str:
    return f"{name}__at"


def shape_fields(name: str, table: Table) -> list[str]:
    return [f"{name}__{axis}" for axis in range(table.ndim - bool(table.width))]


@functools.cache
def _data(layout: Layout) -> list[tuple[str, Any]]:
    return [(name, x) for name, x in layout.members if type(x) in (Scalar, Table, Layout)]


@functools.cache
def record_dtype(layout: Layout) -> np.dtype[Any]:
    """Every field takes one 64-bit word. The first is unused, as a record may not be empty."""
    fields = {"__unused": "uint64"}
    for name, member in _data(layout):
        if isinstance(member, Scalar):
            fields[name] = member.dtype
        else:
            axes = shape_fields(name, member) if isinstance(member, Table) else []
            fields |= {address_field(name): "uint64"} | dict.fromkeys(axes, "int64")
    places = {"offsets": [8 * k for k in range(len(fields))], "itemsize": 8 * len(fields)}
    return np.dtype({"names": list(fields), "formats": list(fields.values()), **places})  # type: ignore[call-overload]


class Records:
    """Some runs' records, for an object and all that it holds.

    Each run starts as a copy of the object given, unless a single run is to work `in_place`.
    `copies` maps the id of an object that differs between runs to that object in each run, and
    those work in their own tables.
    """

    def __init__(
        self,
        root: Any,
        layout: Layout,
        runs: int,
        copies: Mapping[int, Sequence[Any]] = {},
        in_place: bool = False,
    ) -> None:
        self.runs, self._copies, self._in_place = runs, copies, in_place
        self._records: dict[int, tuple[Array, Sequence[Any], Layout]] = {}
        self._stacks: dict[int, Array] = {}
        self.root = self._pack(None, layout, root)

    def column(self, thing: Any, name: str) -> Array:
        """An attribute of an object, with a row for each run."""
        records, things, _ = self._records[id(thing)]
        if not isinstance(value := getattr(thing, name), np.ndarray):
            return records[name]
        arrays = [getattr(one, name) for one in things]
        if id(arrays[0]) in self._stacks:
            return self._stacks[id(arrays[0])]
        return np.broadcast_to(np.array(arrays), (self.runs, *value.shape))

    def write_back(self) -> None:
        """Give the objects of a single run the numbers that their records now have."""
        for records, (thing,), layout in self._records.values():
            for name, member in _data(layout):
                if isinstance(member, Scalar):
                    vars(thing)[name] = records[name].item()

    def _pack(self, things: Sequence[Any] | None, layout: Layout, described: Any) -> Array:
        if id(described) not in self._records:
            things = self._copies.get(id(described), things)
            if things is None:
                records, things = self._repeat(described, layout), [described]
            else:
                records = self._gather(things, layout, described)
            self._records[id(described)] = records, things, layout
        return self._records[id(described)][0]

    def _repeat(self, thing: Any, layout: Layout) -> Array:
        """Each record is the one before, with its addresses moved on."""
        first, steps = [0], [0]
        for name, member in _data(layout):
            value, step, shape = getattr(thing, name), 0, ()
            if type(member) is Table:
                shape = value.shape[: member.ndim - bool(member.width)]
                if value.flags.writeable and not self._in_place:
                    value, step = self._stack(value), value.nbytes
                value = value.ctypes.data
            elif type(member) is Layout:
                inner = self._pack(None, member, value)
                value, step = inner.ctypes.data, inner.itemsize
            first += value, *shape
            steps += step, *[0] * len(shape)
        words = np.array([tuple(first)], record_dtype(layout)).view(np.int64)
        return (words + np.arange(self.runs)[:, None] * steps).view(record_dtype(layout))[:, 0]

    def _stack(self, array: Array) -> Array:
        if id(array) not in self._stacks:
            self._stacks[id(array)] = np.zeros((self.runs, *array.shape), array.dtype)
            if array.any():
                self._stacks[id(array)][:] = array
        return self._stacks[id(array)]

    def _gather(self, things: Sequence[Any], layout: Layout, described: Any) -> Array:
        records = np.zeros(self.runs, record_dtype(layout))
        for name, member in _data(layout):
            values: list[Any] = [getattr(thing, name, None) for thing in things]
            if len({_outline(value) for value in [getattr(described, name), *values]}) > 1:
                raise Unsupported(f"self.{name} is of another kind or shape in some runs")
            if type(member) is Table:
                records[address_field(name)] = [array.ctypes.data for array in values]
                for axis, length in zip(shape_fields(name, member), values[0].shape, strict=False):
                    records[axis] = length
            elif type(member) is Layout:
                inner = self._pack(values, member, getattr(described, name))
                records[address_field(name)] = inner.ctypes.data + inner.itemsize * np.arange(
                    self.runs
                )
            else:
                records[name] = np.array(values, member.dtype)
        for name, _ in set(layout.members) - set(_data(layout)):
            if any(
                not _same(getattr(x, "__dict__", {}).get(name), vars(described).get(name))
                for x in things
            ):
                raise Unsupported(f"self.{name} is not the same in every run")
        return records


def _outline(value: Any) -> Any:
    return (value.dtype, value.shape, value.strides) if type(value) is np.ndarray else type(value)


def _same(one: Any, other: Any) -> bool:
    """Constants and functions are compiled in. A function that `start` makes is new each time."""
    if isinstance(one, FunctionType) and isinstance(other, FunctionType) and not one.__closure__:
        return (one.__code__, one.__defaults__) == (other.__code__, other.__defaults__)
    return one is other or one == other
