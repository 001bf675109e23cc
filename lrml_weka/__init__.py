"""Label ranking with abstention through multi-label classification."""

__version__ = "0.1.0"
