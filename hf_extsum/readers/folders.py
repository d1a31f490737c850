"""The files in a folder."""

import os
from pathlib import Path

_HIDDEN = (".", "__MACOSX", "~$", "Thumbs.db", "desktop.ini")


def visible_files(path: Path) -> list[Path]:
    """A file itself, or the files below a folder, without those that the system or an editor keeps for itself."""
    if not path.exists():
        raise FileNotFoundError(f"No such file or folder: {path}")
    found, seen = [] if path.is_dir() else [path], set()
    for folder, folders, names in os.walk(path, followlinks=True):
        if (real := Path(folder).resolve()) in seen:  # a link back up
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith(_HIDDEN))
        found += [Path(folder, name) for name in names if not name.startswith(_HIDDEN)]
    return sorted(found)
