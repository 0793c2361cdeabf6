"""Ships and characters from pasted stat blocks: wiki markup, PDF text, run-on text and Foundry exports.

Text is cleaned into `lines`, cut at its `labels` into `fields`, grouped into `blocks`, and read by `ships` or
`characters`. `foundry` turns JSON actors into the same fields and skills, so each value has one reader.
"""

from d6bridge.formats.statblocks.reader import MAX_TEXT, read_stat_blocks
from d6bridge.formats.statblocks.reading import Reading, summary

__all__ = ["MAX_TEXT", "Reading", "read_stat_blocks", "summary"]
