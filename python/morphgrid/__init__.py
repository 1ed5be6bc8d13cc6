"""Compare language-model units for speech recognition in highly inflected languages."""

from importlib import import_module
from typing import TYPE_CHECKING

from morphgrid.errors import MorphgridError, UserError

if TYPE_CHECKING:
    from morphgrid.api.comparing import compare
    from morphgrid.api.experiments import Experiment, run
    from morphgrid.api.scoring import Score, score
    from morphgrid.api.text import normalize
    from morphgrid.report.frame import load_results

__all__ = [
    "Experiment",
    "MorphgridError",
    "Score",
    "UserError",
    "compare",
    "load_results",
    "normalize",
    "run",
    "score",
]
_MODULES = {
    "Experiment": "api.experiments",
    "run": "api.experiments",
    "compare": "api.comparing",
    "Score": "api.scoring",
    "score": "api.scoring",
    "normalize": "api.text",
    "load_results": "report.frame",
}


def __getattr__(name: str) -> object:
    """Import a public name when it is first used, since every task imports this package."""
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in _MODULES:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
