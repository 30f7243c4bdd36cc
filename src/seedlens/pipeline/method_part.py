"""What one method adds to a job that may explain by several."""

from dataclasses import dataclass
from pathlib import Path

from seedlens.explain.custom import register_file
from seedlens.explain.tokens import Way
from seedlens.pipeline.fingerprint import code_hash, confirm_hash


@dataclass(frozen=True)
class MethodPart:
    method: str
    own_method: tuple[Path, str] | None  # a user's file, with the hash that it had when the run was planned
    start_layer: int | None
    out: Path
    contrast: bool = False

    def load(self) -> Way:
        """Run the method's file, if it is a user's."""
        if self.own_method:
            source, planned_hash = self.own_method
            confirm_hash(code_hash(source), planned_hash, source)
            register_file(self.method, str(source))
        return Way(self.method, self.start_layer or 0, self.contrast)
