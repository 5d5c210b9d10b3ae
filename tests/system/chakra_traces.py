"""Writes Chakra traces, straight from the wire format of Protocol Buffers."""

import json

METADATA, LOAD, STORE, COMPUTE, SEND, RECEIVE, COLLECTIVE = range(1, 8)
COMM_TYPES = ["allreduce", "reduce", "allgather", "gather", "scatter", "bcast", "alltoall",
              "reduce_scatter", "reduce_scatter_block", "barrier"]


def varint(number):
    number %= 1 << 64
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number >> 7)


def field(number, value):
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    content = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(content)) + content


def attribute(name, value):
    return field(10, field(1, name) + field({bool: 27, int: 9, str: 29}[type(value)], value))


def node(id, kind, after=(), *, micros=0, name="", controls=(), inputs=None, **attributes):
    """Data dependencies are packed and control dependencies are not: a reader must take both."""
    return b"".join([field(1, id), field(2, name), field(3, kind), field(7, micros),
                     field(5, b"".join(map(varint, after))),
                     *(field(4, other) for other in controls),
                     field(8, field(1, inputs)) if inputs else b"",
                     *(attribute(*each) for each in attributes.items())])


def work(id, micros, after=(), **rest):
    return node(id, COMPUTE, after, micros=micros, **rest)


def collective(id, operation, size, after=(), **rest):
    return node(id, COLLECTIVE, after, comm_type=COMM_TYPES.index(operation), comm_size=size,
                **rest)


def send(id, to, size, after=(), **rest):
    return node(id, SEND, after, comm_dst=to, comm_size=size, **rest)


def receive(id, source, size, after=(), **rest):
    return node(id, RECEIVE, after, comm_src=source, comm_size=size, **rest)


def process_groups(id, world_size, groups):
    """As PyTorch declares them, with the world first."""
    listed = [{"pg_name": name, "ranks": ranks, "group_size": len(ranks) or world_size}
              for name, ranks in {"0": [], **groups}.items()]
    return node(id, METADATA, name="## process_group:init ##", inputs=str([json.dumps(listed)]))


def file_of(nodes):
    return b"".join(varint(len(each)) + each for each in [field(1, "1.0.0"), *nodes])


def write_trace(stem, nodes_of_ranks):
    for rank, nodes in enumerate(nodes_of_ranks):
        stem.with_name(f"{stem.name}.{rank}.et").write_bytes(file_of(nodes))
    return stem.with_name(f"{stem.name}.0.et")
