"""Reading a table of points from a file, as people really save them.

`sheet` turns bytes into rows of text, `structure` finds the header and guesses the columns,
`cells` reads single values, and `selection` takes the points and accounts for every other row.
"""

from softmax_lab.tables.selection import Reading, Selection, read
from softmax_lab.tables.sheet import Choices

__all__ = ["Choices", "Reading", "Selection", "read"]
