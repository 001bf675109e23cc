"""What `lrml transform` and `lrml datasets generate` do. Each returns the files written, and the number of rows."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lrml_weka.data.catalogue.benchmarks import BUNDLED
from lrml_weka.data.catalogue.sources import path_of
from lrml_weka.data.dataset import Dataset, row_count, written_out
from lrml_weka.data.limits import check_table_size
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.reading.datasets import read_predictions, read_table
from lrml_weka.data.schema import Text
from lrml_weka.data.tables.advice import flag_value
from lrml_weka.data.tables.table import shown
from lrml_weka.data.writing import write_dataset
from lrml_weka.errors import InputError, warn
from lrml_weka.orders import decoders
from lrml_weka.orders.relations import has_cycle
from lrml_weka.orders.tables import DECODERS
from lrml_weka.printable import printable

_CSV_FORMATS = ("csv", "order-csv")


def transform(
    source: str,
    options: ReadOptions,
    data_dir: Path | None,
    decoder: str | None,
    threshold: float | None,
    to: str,
    out: Path,
) -> tuple[list[Path], int]:
    # Rankings are a truth, in which a cycle is a mistake, unless a decoder is named to deal with it.
    found = read_predictions(path_of(source, data_dir), options, cyclic_rankings=bool(decoder))
    relations = decoders.decode(found.predicted, decoder or "pairwise", threshold)
    said = decoders.stated(relations, DECODERS[decoder or "pairwise"].states_ties)
    data = found.data.with_preferences(replace(said, ties=said.ties | (found.data.preferences.ties & ~said.known)))
    if to in _CSV_FORMATS:
        # Beside the IDs, they are written as they are and stay apart from the features.
        kept = {name: getattr(data, f"{flag}s").astype(str).astype(object) for flag, name in _row_columns(data).items()}
        data = replace(data, ids={**kept, **(data.ids or {})} or None)
    elif data.counts is not None:
        # A file that could not be read back is not worth the memory that writing it takes.
        pairs = len(data.labels) * (len(data.labels) - 1)
        check_table_size(row_count(data), len(data.features) + (1 if to == "xarff" else pairs))
        data = replace(written_out(replace(data, ids=None)), ids=None)
        warn(f"{to} cannot hold counts, so each row is written as often as it counts")
    written = write_dataset(data, out, to, found.data.files)
    _say_what_it_lacks(found.data, to, out)
    if cyclic := int(has_cycle(relations).sum()):
        warn(f"{cyclic:,} rows hold a cycle, and cannot be trained on: --decoder acyclic cuts them")
    return written, len(data)


def _row_columns(data: Dataset) -> dict[str, str]:
    """Return the names of the columns of weights and counts, by their flags."""
    facts = {"weight": data.weights, "count": data.counts}
    return {flag: data.schema.roles.get(f"{flag}s", flag) for flag, cells in facts.items() if cells is not None}


def _say_what_it_lacks(data: Dataset, to: str, out: Path) -> None:
    """Warn of what the file lacks. No format can mark a column as weights, counts, groups or free text."""
    roles = data.schema.roles
    columns = {"text": [feature.name for feature in data.features if isinstance(feature, Text)]}
    if to in _CSV_FORMATS:
        columns |= {flag: [name] for flag, name in _row_columns(data).items()}
    elif "weights" in roles:
        warn(f"the weights are left out, since {to}'s users would take them for a feature; the CSV formats keep them")
    if "groups" in roles and roles["groups"] not in (data.ids or ()):
        warn(f"the groups are left out; the CSV formats keep {shown(roles['groups'])} if it is in --id")
    truth = data.truth
    if truth.unlisted in ("absent", "unknown") and truth.leaves_out.any():
        columns["unlisted"] = [truth.unlisted]
    is_lost = truth.listed_labels.any(axis=1) & (truth.ordered + truth.tied == 0)
    if to in ("mulan", "meka") and (lone := int(truth.lone_labels.sum())):
        ways = "--unlisted last puts it above the others, and the other formats keep it as it is"
        warn(f"{lone:,} rows list one label alone, which {to}'s pairs cannot state; {ways}")
    if lost := int((is_lost & ~truth.lone_labels.any(axis=1)).sum()):
        warn(f"{lost:,} rows list labels but compare none, and are written as listing none")
    if data.schema.per_label:
        warn("the columns of --per-label become plain features, which logit no longer knows as the labels' own")
    if truth.first_side is not None:
        warn("which label stood on the first side is left out, so describe cannot allow for it")
    if flags := [f"--{flag} {flag_value(names)}" for flag, names in columns.items() if names]:
        warn(f"to read {out} in the same way, give {' '.join(flags)}")


def generate(
    table: str, kind: str | None, columns: Sequence[str], scale: bool, to: str | None, out: Path
) -> tuple[list[Path], int]:
    from lrml_weka.experiments import generators  # Which `transform` need not wait for.

    if table in BUNDLED and not Path(table).is_file():
        data = generators.rebuild_bundled(table)
    elif not kind or not columns or (kind == "a" and len(columns) > 1):
        raise InputError("give --type a with one class column in --labels, or --type b with the columns to rank")
    else:
        plain = generators.PlainTable(printable(Path(table).stem), *read_table(Path(table), needed=columns))
        data = generators.type_a(plain, columns[0], scale) if kind == "a" else generators.type_b(plain, columns, scale)
    form = to or ("csv" if out.suffix.lower() == ".csv" else "xarff")
    return write_dataset(data, out, form, [Path(table)]), len(data)
