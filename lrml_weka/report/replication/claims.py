"""The verdicts on the thesis's claims, as sentences and tables."""

from collections.abc import Sequence

from lrml_weka.data.catalogue.benchmarks import CATALOGUE
from lrml_weka.report.sheets import Sheet
from lrml_weka.thesis.claims import claims
from lrml_weka.thesis.findings import CLAIM_VERDICTS, Count, JudgedClaim, OverSeeds
from lrml_weka.thesis.results import Replication

#: For each verdict, what is said of one claim and of several, and a table's title.
_WORDS = {
    "holds": ("holds", "hold", "Claims that hold"),
    "luck": ("depends on the seed", "depend on the seed", "Claims that are luck: they hold with some seeds only"),
    "fault": ("comes from a fault", "come from a fault", "Claims that come from a fault: corrected, they fail"),
    "fails": ("does not hold", "do not hold", "Claims that do not hold"),
    "miscounted": ("is miscounted", "are miscounted", "Claims that the thesis's own table does not bear out"),
    "open": ("needs other data sets", "need other data sets", "Claims that these data sets cannot decide"),
}
_MOST_NAMED = 3


def _joined(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else words[0]


def _dataset_words(names: Sequence[str]) -> str:
    if len(names) == len(CATALOGUE):
        return f"all {len(names)} data sets"
    return _joined(names) if len(names) <= _MOST_NAMED else f"{len(names)} of the {len(CATALOGUE)} data sets"


def verdict_counts(judged: Sequence[JudgedClaim]) -> str:
    """Return words such as "20 hold and 1 comes from a fault"."""
    verdicts = [claim.verdict for claim in judged]
    counts = {verdict: verdicts.count(verdict) for verdict in CLAIM_VERDICTS if verdict in verdicts}
    return _joined([f"{count} {_WORDS[verdict][count > 1]}" for verdict, count in counts.items()])


def summary_lines(result: Replication) -> list[str]:
    if not result.claims:
        return []
    tested_on = [name for name in CATALOGUE if any(name in claim.datasets for claim in result.claims)]
    seeds, protocols = len(result.selection.seeds), result.selection.protocols
    lines = [
        f"This run covers {len(result.claims)} of the thesis's {len(claims())} claims, on {_dataset_words(tested_on)} "
        f"with {f'{seeds} seeds' if seeds > 1 else 'one seed'}: {verdict_counts(result.claims)}."
    ]
    if seeds == 1:
        lines.append("To tell which are luck, add --repeats 5 (repeats=5 in Python).")
    if len(protocols) == 1:
        lines.append('To tell which come from a fault, add --protocol both (protocol="both" in Python).')
    return lines


def count_words(counts: Sequence[Count]) -> str:
    """Return a count, or the range of several, with the number of cases."""
    lowest, highest = min(one.count for one in counts), max(one.count for one in counts)
    return f"{lowest if lowest == highest else f'{lowest}–{highest}'} of {counts[0].cases}"


def _protocol_cells(found: OverSeeds | None, with_seeds: bool) -> list[str]:
    cells = [count_words(found.by_seed), f"{found.holds_in} of {found.seeds}"] if found else ["", ""]
    return cells if with_seeds else cells[:1]


def claim_sheets(result: Replication, verdicts: Sequence[str] = CLAIM_VERDICTS) -> list[Sheet]:
    """Return a table for each of these verdicts that some claim has."""
    groups = {verdict: [claim for claim in result.claims if claim.verdict == verdict] for verdict in verdicts}
    return [_sheet(result, verdict, judged) for verdict, judged in groups.items() if judged]


def _rests_on_print(claim: JudgedClaim) -> bool:
    return claim.stated is not None and claim.printed != claim.printed_on_all


def _sheet(result: Replication, verdict: str, judged: Sequence[JudgedClaim]) -> Sheet:
    protocols, with_seeds = result.selection.protocols, len(result.selection.seeds) > 1 and verdict != "open"
    rows = [
        [
            claim.claim,
            claim.section,
            ", ".join(claim.datasets) if len(claim.datasets) <= _MOST_NAMED else str(len(claim.datasets)),
            count_words([claim.printed]) if claim.printed else "",
            *(cell for protocol in protocols for cell in _protocol_cells(claim.protocols.get(protocol), with_seeds)),
        ]
        for claim in judged
    ]
    headings = ("count", "seeds") if with_seeds else ("count",)
    columns = [
        ("", "claim"),
        ("", "section"),
        ("", "data sets"),
        ("printed", "count"),
        *((protocol, heading) for protocol in protocols for heading in headings),
    ]
    notes = [
        f"The text says {claim.stated}, and the table gives {on_all.count}: {_joined(on_all.found_on)}."
        for claim in judged
        if verdict == "miscounted" and (on_all := claim.printed_on_all)
    ]
    if verdict != "miscounted" and any(_rests_on_print(claim) for claim in judged):
        notes.append("Towards a claim's number of sets, those that were not run count as printed.")
    if with_seeds:
        notes.append("Each protocol has the count's range over the seeds, and the seeds with which the claim holds.")
    return Sheet(f"claims-{verdict}", _WORDS[verdict][2], columns, rows, " ".join(notes))
