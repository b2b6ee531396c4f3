"""Word, PDF and text files as Markdown, and the passages of them that bear on a question.

A merged cell is repeated in every row and column that it covers. Struck-out text becomes `~~$21~~` and a
raised digit `$24^1`, so that neither passes for the figure. Bold and italics are dropped. A PDF's running
headers and footers are kept once, and the addresses behind its links are not read.
"""

from reflection.documents.passages import excerpts
from reflection.documents.read import EXTENSIONS, read_document, read_path

__all__ = ["EXTENSIONS", "excerpts", "read_document", "read_path"]
