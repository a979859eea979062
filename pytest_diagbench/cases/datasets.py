"""Finding the data that several cases build on."""

from pathlib import Path

from pytest_diagbench.cases.discovery import packaged

DATASETS = "datasets"
BASES = "bases"


def datasets_for(folder: Path, engine: str) -> dict[str, Path]:
    """Return the shipped datasets and those in each `datasets` above `folder`, by name. The nearest wins."""
    suffix = f".{engine}.sql"
    places = [packaged(DATASETS), *(parent / DATASETS for parent in reversed(folder.resolve().parents))]
    return {path.name.removesuffix(suffix): path for place in places for path in place.glob(f"[!.]*{suffix}")}


def dump_for(folder: Path, name: str) -> Path | None:
    """Return the dump `name` in the nearest `bases` above `folder` that has it."""
    return next(filter(Path.is_file, (parent / BASES / name for parent in folder.resolve().parents)), None)
