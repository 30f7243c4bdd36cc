"""Lengths of time as people read them."""


def duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.{int(seconds < 20)}f} s"
    return f"{seconds / 60:.1f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"
