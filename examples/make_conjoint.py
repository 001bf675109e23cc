"""Write conjoint.csv: 300 invented people each choose one of three invented bicycles, eight times."""

from pathlib import Path

import numpy as np
import pandas as pd

PEOPLE, TASKS, OPTIONS = 300, 8, 3
random = np.random.default_rng(1)
rows = np.arange(PEOPLE * TASKS * OPTIONS)
bikes = pd.DataFrame({"task": rows // OPTIONS + 1, "person": rows // (OPTIONS * TASKS) + 1})
bikes["price"] = random.choice([900, 1100, 1300, 1500], len(rows))
bikes["range"] = random.choice([40, 60, 80], len(rows))
bikes["drive"] = random.choice(["chain", "belt"], len(rows))
bikes["colour"] = random.choice(["black", "red"], len(rows))
# In truth a kilometre of range is worth 6, a belt 150, and the colour nothing.
worth = 6 * bikes["range"] + 150 * (bikes["drive"] == "belt") - bikes["price"]
liking = (0.004 * worth + random.gumbel(size=len(rows))).groupby(bikes["task"])
bikes["chosen"] = (liking.rank(ascending=False) == 1).astype(int)
bikes.to_csv(Path(__file__).with_name("conjoint.csv"), index=False, lineterminator="\n")
