"""Label ranking with abstention through multi-label classification.

`__init__.pyi` lists the public names. Each is imported when first used, so that the command starts at once.
"""

import lazy_loader

from lrml_weka.version import __version__ as __version__

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
