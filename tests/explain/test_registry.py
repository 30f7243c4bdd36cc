"""What methods declare is true, and can be read without loading torch."""

import subprocess
import sys

LISTING = """
import sys
from seedlens.complexity.recognizers import RECOGNIZERS
from seedlens.explain.registry import builtin_methods

assert "search" in RECOGNIZERS and "lrp" in builtin_methods()
assert all(method.passes(10) >= 1 for method in builtin_methods().values())
print(*{"torch", "pandas"} & sys.modules.keys())
"""


def test_listing_methods_and_recognizers_loads_neither_torch_nor_pandas():
    loaded = subprocess.run([sys.executable, "-c", LISTING], stdout=subprocess.PIPE, text=True, check=True).stdout
    assert loaded.split() == []
