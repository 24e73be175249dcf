"""Looks up all the chunks of a batch of texts at once. A chunk is a run of bytes that are not white space.

Looking them up one by one in a dictionary mostly waits for memory, and takes three times as long.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from clustering.engine.arrays import Integers

_CELL_BITS = 18
_KEY_BYTES = 16
_MASKS = (np.tri(_KEY_BYTES + 1, _KEY_BYTES, -1, dtype=np.uint8) * 255).view("<u8")
_MIXERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)


class ChunkTable:
    """A cache of the short chunks that give exactly one item. Each hashes to one cell, and replaces what was there."""

    def __init__(self, item_bytes: int) -> None:
        self._item = np.dtype(f"V{item_bytes}")
        self._cells = np.zeros(1 << _CELL_BITS, [("key", "<u8", 2), ("tag", "<u4"), ("item", self._item)])

    def translate(self, texts: Sequence[bytes], items_of: Callable[[bytes], bytes], kind: int) -> list[bytes]:
        """For each text, `b"".join(map(items_of, text.split()))`.

        `kind` is a small number that identifies `items_of`, so that several functions can share the cache.
        """
        joined = b" ".join([b"", *texts, b" " * _KEY_BYTES])
        starts, lengths = _find_chunks(joined)
        windows = np.ndarray(len(joined) - _KEY_BYTES + 1, f"V{_KEY_BYTES}", joined, strides=(1,))
        keys = windows[starts].view("<u8").reshape(-1, 2) & _MASKS.take(lengths, axis=0, mode="clip")
        tags = (np.minimum(lengths, 255) | kind << 8).astype(np.uint32)
        places = ((keys[:, 0] + keys[:, 1] * _MIXERS[0] + tags) * _MIXERS[1] >> 64 - _CELL_BITS).view(np.int64)
        cells = self._cells.take(places)
        is_missed = (cells["tag"] != tags) | (cells["key"][:, 0] != keys[:, 0]) | (cells["key"][:, 1] != keys[:, 1])

        missed = np.flatnonzero(is_missed)
        spans = map(slice, starts[missed].tolist(), (starts[missed] + lengths[missed]).tolist(), strict=True)
        answers = list(map(items_of, map(joined.__getitem__, spans)))
        counts = np.ones(len(starts), dtype=np.int64)
        counts[missed] = np.fromiter(map(len, answers), np.int64, len(answers)) // self._item.itemsize
        items = cells["item"].repeat(counts)
        items[is_missed.repeat(counts)] = np.frombuffer(b"".join(answers), self._item)
        firsts = np.append(0, np.cumsum(counts))

        kept = missed[(counts[missed] == 1) & (lengths[missed] <= _KEY_BYTES)]
        cells = cells[kept]
        cells["key"], cells["tag"], cells["item"] = keys[kept], tags[kept], items[firsts[kept]]
        self._cells[places[kept]] = cells

        bounds = firsts[np.searchsorted(starts, np.cumsum([1, *(len(text) + 1 for text in texts)]))].tolist()
        return [items[start:end].tobytes() for start, end in pairwise(bounds)]


def _find_chunks(text: bytes) -> tuple[Integers, Integers]:
    """The starts and lengths of the chunks, in a text that begins and ends with a space."""
    codes = np.frombuffer(text, np.uint8)
    is_space = (codes == ord(" ")) | (codes - ord("\t") <= ord("\r") - ord("\t"))
    edges = np.flatnonzero(is_space[1:] != is_space[:-1])
    return edges[::2] + 1, edges[1::2] - edges[::2]
