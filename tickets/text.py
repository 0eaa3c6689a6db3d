from functools import lru_cache
from unicodedata import normalize


def fold_text(text: str) -> str:
    """The form in which texts are compared: letter case, surrounding spaces and Unicode form removed."""
    # Case folding can undo normalisation, hence the second pass.
    return normalize("NFKC", normalize("NFKC", text).casefold()).strip()


# For attribute values and names, which are short and repeat endlessly.
fold = lru_cache(maxsize=65_536)(fold_text)
