"""Finished folds on disk, one file each, so that a run resumes and commands can share them."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from lrml_weka.archive import DAMAGE, Archive, write_archive
from lrml_weka.experiments.runs import Run
from lrml_weka.files import cache_dir
from lrml_weka.orders.encoding import PairBits
from lrml_weka.rankers.shared.fold_result import FoldResult

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Store:
    folder: Path

    @classmethod
    def in_cache(cls) -> "Store":
        return cls(cache_dir() / "results")

    def path(self, run: Run, fold: int) -> Path:
        return self.folder / run.key / f"{fold}.zip"

    def get(self, run: Run, fold: int) -> FoldResult | None:
        """None if the fold is absent or damaged; either way it is computed again."""
        try:
            with Archive(self.path(run, fold)) as archive:
                manifest = archive.manifest
                if (manifest["format_version"], manifest["key"], manifest["fold"]) != (FORMAT_VERSION, run.key, fold):
                    return None
                predicted = PairBits(
                    **{name: archive.member(name) for name in manifest.get("arrays", ("bits", "confidences"))}
                )
                # A file's own date is lost when the store is copied, so it serves only where the fold has none.
                stored = datetime.fromtimestamp(manifest.get("stored") or self.path(run, fold).stat().st_mtime, UTC)
                details, seconds = manifest.get("details", {}), manifest.get("seconds")
                return FoldResult(
                    predicted, manifest["environment"], details, seconds, stored.isoformat("T", "seconds")
                )
        except DAMAGE:
            return None

    def put(self, run: Run, fold: int, result: FoldResult) -> None:
        arrays = {name: part for name, part in vars(result.predicted).items() if part is not None}
        manifest = {
            "format_version": FORMAT_VERSION,
            "key": run.key,
            "fold": fold,
            "run": run.name,
            "environment": result.environment,
            "details": result.details,
            "seconds": result.seconds,
            "stored": datetime.now(UTC).timestamp(),
            "arrays": list(arrays),
        }
        write_archive(self.path(run, fold), manifest, arrays)
