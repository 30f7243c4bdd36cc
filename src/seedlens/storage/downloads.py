"""Files that a study names by address. A file gets its final name only when it is whole and its checksum holds."""

import hashlib
from pathlib import Path
from typing import Any
from urllib.parse import urlparse

lazy import pooch

from seedlens.errors import InputError
from seedlens.storage.atomic import give_usual_mode


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def _verify(path: Path, checksum: str | None, source: str) -> None:
    if checksum is None:
        return
    kind, _, expected = checksum.partition(":")
    # Git hashes a header and then the content.
    start = hashlib.sha1(b"blob %d\0" % path.stat().st_size) if kind == "git" else hashlib.sha256()
    with path.open("rb") as file:
        found = hashlib.file_digest(file, lambda: start).hexdigest()
    if found != expected:
        raise InputError(
            f"{source} has the checksum {kind}:{found}, not {checksum}. It is not the file that the study expects: "
            "correct its address, or the checksum if you trust the file."
        )


class Downloads:
    """Failures wait in `missing`, so that a study can be planned and inspected with no network."""

    def __init__(self, folder: Path, fetch: bool) -> None:
        self.missing: list[str] = []
        self._folder = folder
        self._fetch = fetch

    def local(self, source: str, checksum: str | None) -> Path | None:
        """The file at a path or an address, or None if it has not been downloaded."""
        if not is_url(source):
            if Path(source).is_file():
                _verify(Path(source), checksum, source)
            return Path(source)
        path = self._path(source, checksum)
        try:
            if not path.exists():
                self._download(source, checksum, path)
        except InputError as error:
            self.missing.append(str(error))
            return None
        return path

    def forget(self, source: str, checksum: str | None) -> None:
        """Drop a download that turned out to be unusable, such as an error page."""
        self._path(source, checksum).unlink(missing_ok=True)

    def _path(self, url: str, checksum: str | None) -> Path:
        key = hashlib.sha256(f"{url} {checksum}".encode()).hexdigest()[:12]
        return self._folder / f"{key}-{Path(urlparse(url).path).name[-100:]}"

    def _download(self, url: str, checksum: str | None, path: Path) -> None:
        if not self._fetch:
            raise InputError(f"{url} has not been downloaded yet.")

        def checked(url: str, partial: str, _: Any) -> None:
            pooch.HTTPDownloader(headers={"User-Agent": "seedlens"})(url, partial, None)
            _verify(Path(partial), checksum, url)

        pooch.get_logger().setLevel("WARNING")
        try:
            pooch.retrieve(url, None, path.name, path.parent, downloader=checked)
            give_usual_mode(path)
        except OSError as error:
            raise InputError(
                f"Cannot download {url} ({type(error).__name__}: {str(error)[:120]}). Check the address and your "
                "connection, or fetch the file yourself and give its path."
            ) from None
