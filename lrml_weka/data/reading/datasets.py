"""Read data sets, and predictions made elsewhere."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from lrml_weka.data.catalogue import scenarios
from lrml_weka.data.catalogue.sources import is_file, path_of
from lrml_weka.data.dataset import Dataset, row_count
from lrml_weka.data.layouts import LAYOUTS, hints
from lrml_weka.data.layouts.label_features import with_wide_features
from lrml_weka.data.layouts.multilabel import check_scores, read_pairs
from lrml_weka.data.layouts.offered import among_offered, offered_in_wide
from lrml_weka.data.layouts.pair_columns import fold_output_pairs
from lrml_weka.data.layouts.rankings import Rankings, refuse_cycles
from lrml_weka.data.options import DEFAULTS, Frame, ReadOptions, flag_of, is_named
from lrml_weka.data.persons import (
    Candidate,
    candidates_in,
    is_named_like_a_person,
    named_persons,
    persons_sentence,
    with_found_persons,
    with_persons,
)
from lrml_weka.data.reading import leaks
from lrml_weka.data.reading.assembly import Loaded, assembled
from lrml_weka.data.reading.features import declare_as, other_columns
from lrml_weka.data.reading.opening import InputTables, open_inputs
from lrml_weka.data.repeats import likely_count
from lrml_weka.data.roles import present
from lrml_weka.data.schema import Feature, Rows, Schema
from lrml_weka.data.tables.advice import flag
from lrml_weka.data.tables.selection import select
from lrml_weka.data.tables.table import Table, quoted
from lrml_weka.errors import InputError, warn
from lrml_weka.orders.encoding import PairBits, encode
from lrml_weka.orders.types import Bools


@dataclass(frozen=True, eq=False)
class Predictions(Loaded):
    predicted: PairBits


def load(source: str | Path | Frame, options: ReadOptions = DEFAULTS, data_dir: Path | None = None) -> Dataset:
    """Return the data set in a data frame, in a file if there is one of that name, or else in the catalogue."""
    return read(source, options, data_dir).data


def read(source: str | Path | Frame, options: ReadOptions = DEFAULTS, data_dir: Path | None = None) -> Loaded:
    if not is_named(source) or is_file(source):
        return _read(source, options)
    allowed = {"id", "ignore", *options.row_facts().given()}
    if flags := [flag_of(name) for name in options.given() if name not in allowed]:
        raise InputError(f"{source} is a data set of the catalogue, so it takes no {' or '.join(flags)}")
    found = _read(path_of(source, data_dir), options, is_published=True)
    return replace(found, data=replace(found.data, name=str(source).lower(), is_published=True))


def load_test(source: str | Path, options: ReadOptions, train: Schema, data_dir: Path | None = None) -> Dataset:
    """Return data to test on, whose columns have the kinds that they have in `train`."""
    options = replace(options, folds=None)
    if not is_file(source):
        return load(source, options, data_dir)
    inputs = open_inputs(source, options, is_test=True)
    inputs, rankings = inputs.beside(_true_rankings(inputs))
    for part in inputs if train.named_features else ():
        declare_as(part.table, train)
    data, table = assembled(inputs, rankings).data, inputs.main.table
    if train.persons and not options.group and (columns := present(table, [train.persons])):
        return with_persons(data, Candidate.of(table, columns[0]))
    return data


def read_table(
    path: Path, options: ReadOptions = DEFAULTS, needed: Sequence[str] = ()
) -> tuple[tuple[Feature, ...], Rows]:
    """Return the columns of a file without rankings. Those that are `needed` are never taken for IDs."""
    return other_columns(open_inputs(path, options).main.table, (), options, needed=needed)


def read_predictions(path: Path, options: ReadOptions = DEFAULTS, cyclic_rankings: bool = True) -> Predictions:
    """Return multi-label predictions, which may conflict, form cycles or be scores. From 0.5 on, a bit is set.

    A file of rankings reads as predictions that are certain. For MEKA's fold files, which name no label,
    `options.labels` gives the names.
    """
    inputs = open_inputs(path, options)
    table = inputs.main.table
    fold_output = fold_output_pairs(table, options.labels)
    rankings = read_pairs(table, fold_output) if fold_output else _find_rankings(table, inputs.options)
    check_scores(table, rankings, is_truth=False)
    if rankings.scores is None and not cyclic_rankings:
        refuse_cycles(table, rankings)
    inputs, rankings = inputs.beside(rankings)
    scores = encode(rankings.truth.dense.relations).astype(float) if rankings.scores is None else rankings.scores
    return Predictions(**vars(assembled(inputs, rankings)), predicted=PairBits(scores >= 0.5, scores))


def _read(source: str | Path | Frame, options: ReadOptions, is_published: bool = False) -> Loaded:
    inputs = open_inputs(source, options)
    rankings = _true_rankings(inputs)
    is_benchmark = is_published or inputs.main.table.path.name == scenarios.FEATURES
    assemble = assembled if options.group or is_benchmark else _assembled_with_persons
    found = assemble(*inputs.beside(rankings))
    if not is_published:
        _warn_of_leaks(inputs, found.data, rankings.per_label)
        _warn_of_counts(inputs.main.table.path, found.data)
        _warn_of_no_choice(inputs.main.table.path, found.data)
    return found


def _assembled_with_persons(inputs: InputTables, rankings: Rankings) -> Loaded:
    table, roles = inputs.main.table, inputs.main.roles
    # Rows with one whole ID are kept together anyway.
    taken = {*rankings.columns, *roles.columns} - set(roles.id if len(roles.id) > 1 else ())
    columns = [at for at in range(len(table.columns)) if at not in taken]
    named = [at for at in columns if is_named_like_a_person(table.columns[at].name)]
    if persons := named_persons(candidates_in(table, named)):
        table.aside.update(table.find([persons.name]))  # As a feature, it might have too many values.
        found = assembled(inputs, rankings)
        data = with_persons(found.data, persons)
    else:
        found = assembled(inputs, rankings)
        data = with_found_persons(found.data, candidates_in(table, (at for at in columns if at in table.aside)))
    if not (sentence := persons_sentence(data)):
        return found
    return replace(found, data=data, understood={**found.understood, "groups found": sentence})


def _true_rankings(inputs: InputTables) -> Rankings:
    table = inputs.main.table
    rankings = _find_rankings(table, inputs.options)
    check_scores(table, rankings, is_truth=True)
    refuse_cycles(table, rankings)
    return rankings


def _warn_of_leaks(inputs: InputTables, data: Dataset, per_label: Mapping[str, Sequence[str]]) -> None:
    path, given = inputs.main.table.path, inputs.given
    # The column behind each of the labels' features, which a long table has under another name.
    sources = {name: column if given.long else name for column, names in per_label.items() for name in names}
    tables = [part.table for part in inputs if part.table.relation is None]
    declared = {column.name for table in tables for column in table.columns if column.kind == "numeric"}
    if ids := [name for name in leaks.likely_ids(data) if name not in declared and name not in sources]:
        keeping = "" if data.ids else f"{flag('id', None, ids)} keeps it for the predictions only, and "
        advice = f"{keeping}{flag('ignore', given.ignore, ids)} drops it"
        warn(f"{path}: {quoted(ids)} looks like an ID, but is used as a feature; {advice}")
    if copies := list(dict.fromkeys(sources.get(name, name) for name in leaks.copies_of_ranking(data))):
        cause = f"the ranking is repeated in {quoted(copies)}, so the scores will be too good to be true"
        warn(f"{path}: {cause}. Unless new rows have them too, give {flag('ignore', given.ignore, copies)}")


def _warn_of_counts(path: Path, data: Dataset) -> None:
    if column := likely_count(data):
        warn(
            f"{path}: {quoted([column])} holds whole numbers, and no two rows are alike. "
            f"If it says how many rows each stands for, give {flag('count', None, [column])} instead"
        )


def _warn_of_no_choice(path: Path, data: Dataset) -> None:
    if not (values := data.truth.values) or not values.mark_one_choice:
        return
    if count := row_count(data, np.fmax.reduce(values.numbers, axis=1) == 0):
        warn(
            f"{path}: nothing is chosen in {count:,} of the {row_count(data):,} tasks, so nothing is learnt from them. "
            'To count that as a choice of "none", give every task such an option, with features of 0'
        )


def _find_rankings(table: Table, options: ReadOptions) -> Rankings:
    found = next(filter(None, (layout.read(table, options) for layout in LAYOUTS)), None)
    if found is None:
        raise hints.no_rankings(table)
    if found.states_pairs:
        found = replace(found, truth=found.truth.as_partial_orders())
    table = found.table or table
    if options.per_label and not (options.long or options.pairs):
        found = with_wide_features(table, found, options)
    if options.offered:
        return replace(found, truth=among_offered(table, found, _offered(table, found, options), options.unlisted))
    unlisted = options.unlisted or ("absent" if options.per_label else found.truth.unlisted)
    return replace(found, truth=found.truth.with_unlisted(unlisted))


def _offered(table: Table, rankings: Rankings, options: ReadOptions) -> Bools:
    if (offered := rankings.offered) is None:
        columns = select(table, options.offered or ())
        offered = offered_in_wide(table, columns, rankings.labels)
        table.aside |= set(columns) - set(select(table, options.per_label or ()))
    if offered.all():
        warn(f"{table.path}: no cell of --offered is empty, 0, no or false, so every label counts as on offer")
    return offered
