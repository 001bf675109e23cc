"""From what a user names to the file that is read."""

from pathlib import Path

from lrml_weka.data.catalogue import benchmarks, scenarios
from lrml_weka.errors import InputError


def is_file(source: str | Path) -> bool:
    """Return true for a file or a scenario's folder, and false for a name of the catalogue. Refuse all else."""
    path = Path(source)
    try:
        if scenarios.is_scenario(path) if path.is_dir() else path.exists():
            return True
    except OSError as error:
        raise InputError.at(path, None, f"cannot be read: {error.strerror}") from error
    if path.is_dir() and any(path.glob("**/*.parquet")) and str(source).lower() not in benchmarks.entries():
        way_out = "Join its parts into one file, as pandas.read_parquet(FOLDER).to_parquet(FILE) does"
        raise InputError.at(source, None, f"is a folder of Parquet files. {way_out}")
    if str(source).lower() not in benchmarks.entries():
        fault = (
            f"is a folder, but no ASlib scenario with {scenarios.FEATURES}"
            if path.is_dir()
            else "there is no such file"
        )
        raise InputError.at(source, None, f"{fault}; {benchmarks.contents()}")
    return False


def path_of(source: str | Path, data_dir: Path | None = None) -> Path:
    return Path(source) if is_file(source) else benchmarks.verified_path(str(source), data_dir)


def table_file(path: Path) -> Path:
    return path / scenarios.FEATURES if scenarios.is_scenario(path) else path
