"""The files of an ASlib scenario, and the 20 scenarios of the catalogue.

They are the work of their authors, collected in ASlib (B. Bischl et al., ASlib: A Benchmark Library for Algorithm
Selection, 2016) and published under the GPL-3.0.
"""

import hashlib
from collections.abc import Iterable
from pathlib import Path

SOURCE = "https://raw.githubusercontent.com/coseal/aslib_data/551b22beef8df17de59286b4822ef720e0aa4d6f"
DESCRIPTION, RUNS, FEATURES = "description.txt", "algorithm_runs.arff", "feature_values.arff"
COSTS, FOLDS = "feature_costs.arff", "cv.arff"
FILES = (DESCRIPTION, RUNS, FEATURES, COSTS, FOLDS)

# Folder, instances, features, algorithms, whether it has feature costs, `digest` of its files.
_TABLE = """\
ASP-POTASSCO           1294 138 11 yes 63ebb95a4846f99d464cad6491aafd5efae42e3cb6a17ac72ee3e1c667ddc4b2
BNSL-2016              1179  86  8 yes d6f7f6ae8c0054175e50eb147bfc6648593d22a5bd06bdc7d842d23aec800272
CPMP-2015               527  22  4 no  4033df11e32e412aa0d35b0cfae606239251c5330e592aa01c1860db046e7006
CSP-2010               2024  86  2 no  28d6d4936be934b29057e72cd3bac6dc2ac78659e71fd964d1950defbbc64ef1
CSP-Minizinc-Time-2016  100  95 20 yes d81efca0d64820fbcd9141b1344acdac86b20b58e347eb77f49d0a6f218c6fe6
GLUHACK-2018            353  50  8 no  1348b7421820e749025de5a1a7d4e01fe73b8087c45c262c03a4dd982748f3e6
MAXSAT-PMS-2016         601  37 19 yes e095b46eba8d77920a115e27489c19dc6b4aa8277447fbd2df62ddeee49b4b70
MAXSAT-WPMS-2016        630  37 18 yes 44ecf33b12f6fea71f0108a219eb3c4606dc4a942f8cce126d74e09ecb1691db
MAXSAT12-PMS            876  37  6 yes eae0151f8e6f43bc2aaff687fe70a0e0442816803a2866559d0967304aabbe40
MAXSAT15-PMS-INDU       601  37 29 no  0ecb65e11ff06cd43d5682d506627994c1e1b713cd764b7d9077e52686fe10f4
QBF-2011               1368  46  5 no  c6f9065d20243081a22af0e209829a6ab50a34c617c9fcb811136565e374c6cf
QBF-2014               1254  46 14 no  18eeb312bf5b6d54df75489021213d1a599fcd8fe5ef913d72f83b6a454c6f4d
QBF-2016                825  46 24 yes 62cfa9a0dab7fc11f2c61abbdebe5ed115121628662d59d3713b6865739e575e
SAT11-HAND              296 115 15 yes 52b1e8d7950ecbf87ce20dd85f03d12ce6f6a1182964e08c5a0c634eecfca192
SAT11-INDU              300 115 18 yes 9c9364bd100b384ebcbc252f3bbc163d54c164493308fb4fbd5c779c93c1da3a
SAT11-RAND              600 115  9 yes af383ae7695ea6c5ef2d2da154c54b489b48e6e4d1cb3c69aee062c6ad706f6a
SAT12-HAND              767 115 31 yes 2d935457a6eb4fd664066e87ccf5bbc38b93af3b18434e84fd2e78e3eb51b6a3
SAT12-INDU             1167 115 31 yes 0bd39bae1a65c94e06bdfc0727be587fdec205608899071468986995ce0a96b9
SAT15-INDU              300  54 28 no  6c5731b7022622b69936f9178529bf5808aa694e7ac88e37e07c22139faa582d
SAT18-EXP               353  54 37 yes a2ed723d1856bfb31acfd2712f51cb633c2a8ca92cdb49ee81f36d467e8721b0
"""
PUBLISHED = [line.split() for line in _TABLE.splitlines()]
_WITHOUT_COSTS = {folder for folder, *_, has_costs, _ in PUBLISHED if has_costs == "no"}


def published_files(folder: str) -> list[str]:
    return [name for name in FILES if name != COSTS or folder not in _WITHOUT_COSTS]


def digest(contents: Iterable[bytes]) -> str:
    """Return one SHA-256 for files in the order of `FILES`, whatever was done to their line ends and BOM."""
    texts = (b"\n".join(content.removeprefix(b"\xef\xbb\xbf").rstrip(b"\r\n").splitlines()) for content in contents)
    return hashlib.sha256(b"\0".join(texts)).hexdigest()


def is_scenario(folder: Path) -> bool:
    return (folder / FEATURES).is_file()
