"""Published methods to compare with, and the best fixed order."""
