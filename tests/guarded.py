"""The simulation of both guarantees, of which the tests make short runs."""

import runpy
from pathlib import Path
from types import SimpleNamespace

simulation = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "guarantees.py")))
Memoriser, sample = simulation.Memoriser, simulation.sample
