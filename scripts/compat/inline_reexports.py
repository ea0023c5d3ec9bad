"""Rewrites each crate's rustdoc JSON as if it also defined what it takes from the workspace's other crates.

cargo-semver-checks reads one crate at a time, so an item that has moved to another crate, and is re-exported
under its old path, looks removed, and its fields and methods go unchecked. With the definition copied in, the
tool compares it like any other. What is not re-exported has no path from the crate's root, and is ignored.

    inline_reexports.py OUT_FOLDER CRATE.json...
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

Json = Any

# Wherever one of these keys holds a number or a list of numbers, they are item ids.
ID_KEYS = {"id", "root", "parent", "items", "impls", "implementations", "fields", "variants", "tuple"}
# Each crate numbers its items from 0, and gets a range of this size.
IDS_PER_CRATE = 10_000_000
LOCAL = 0


def renumbered(value: Json, new_id: Callable[[int], int], key: str = "") -> Json:
    if isinstance(value, dict):
        return {
            name: renumbered(part, new_id, "id" if key == "links" else name) for name, part in value.items()
        }
    if isinstance(value, list):
        return [renumbered(part, new_id, key) for part in value]
    return new_id(value) if key in ID_KEYS and type(value) is int else value


def definition(summary: Json) -> tuple[str, ...]:
    """Where an item is defined, which reads the same in every crate that mentions it."""
    return (summary["kind"], *summary["path"])


def main(out: Path, files: list[Path]) -> None:
    crates = [json.loads(file.read_text(encoding="utf-8")) for file in files]
    defined = {
        definition(summary): number * IDS_PER_CRATE + int(id)
        for number, crate in enumerate(crates)
        for id, summary in crate["paths"].items()
        if summary["crate_id"] == LOCAL
    }
    index: dict[int, Json] = {}
    paths: dict[int, Json] = {}
    roots = []
    externals: dict[str, tuple[int, Json]] = {}
    for number, crate in enumerate(crates):

        def new_id(id: int, crate: Json = crate, first: int = number * IDS_PER_CRATE) -> int:
            summary = crate["paths"].get(str(id))
            is_foreign = summary and summary["crate_id"] != LOCAL
            return defined.get(definition(summary), first + id) if is_foreign else first + id

        # Crates, too, are numbered afresh in each file.
        crate_ids = {LOCAL: LOCAL}
        for id, external in crate["external_crates"].items():
            crate_ids[int(id)] = externals.setdefault(external["name"], (len(externals) + 1, external))[0]
        for table, merged in (crate["index"], index), (crate["paths"], paths):
            for id, entry in table.items():
                if new_id(int(id)) // IDS_PER_CRATE == number:
                    merged[new_id(int(id))] = renumbered(entry, new_id) | {
                        "crate_id": crate_ids[entry["crate_id"]]
                    }
        roots.append(new_id(crate["root"]))

    out.mkdir(parents=True)
    for file, crate, root in zip(files, crates, roots, strict=True):
        whole = {"root": root, "index": index, "paths": paths, "external_crates": dict(externals.values())}
        (out / file.name).write_text(json.dumps(crate | whole), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])
