"""Write survey.csv: an invented survey in which 400 people rank five improvements to their town's transport.

    python examples/make_survey.py [FILE]

Two features matter. People who live in villages want more buses, and those over 50 care less for cycle lanes.
Too few villagers were asked, which the weights make up for.
"""

import csv
import sys
from pathlib import Path

import numpy as np

SURVEY = Path(__file__).with_name("survey.csv")
PEOPLE = 400
APPEAL = {"Lower fares": 1.15, "More buses": 0.2, "Cycle lanes": 0.65, "Night service": -0.4, "Parking": -0.45}
#: Each area's share of the sample and of the population.
AREAS = {"centre": (0.42, 0.35), "suburb": (0.36, 0.35), "village": (0.22, 0.30)}


def main(path: str | Path = SURVEY) -> None:
    random = np.random.default_rng(1)
    areas = random.permutation([area for area, (asked, _) in AREAS.items() for _ in range(round(asked * PEOPLE))])
    with Path(path).open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["respondent", "age", "area", "gender", "household", "weight", "ranking"])
        for number, area in enumerate(areas, start=1):
            age, gender, household = random.integers(18, 80), random.choice(["female", "male"]), random.integers(1, 6)
            liking = {option: appeal + random.normal() for option, appeal in APPEAL.items()}
            liking["More buses"] += 1.7 * (area == "village")
            liking["Cycle lanes"] -= 1.4 * (age > 50)
            ranking = " > ".join(sorted(liking, key=liking.__getitem__, reverse=True))
            asked, living = AREAS[area]
            writer.writerow([f"R{number:03}", age, area, gender, household, f"{living / asked:.2f}", ranking])


if __name__ == "__main__":
    main(*sys.argv[1:])
