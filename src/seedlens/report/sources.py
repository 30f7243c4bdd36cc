"""The files that the page is made from without importing them, which planning must know to see that it is outdated."""

from pathlib import Path

TEMPLATES = Path(__file__).with_name("templates")
ANALYSES = Path(__file__).parents[1] / "analyses"


def page_sources() -> list[Path]:
    """The page's own templates, and each analysis's templates, findings and captions."""
    of_analyses = [*ANALYSES.glob(pattern) for pattern in ("**/*.html", "*/section.py", "*/*.rst")]
    return [TEMPLATES, *sorted(of_analyses)]
