"""The tasks of a speech experiment: a package for each subject, and a module for each kind of model.

A package's `settings.py` has its recipe keys, and its `plan.py` turns those into tasks. A task depends on
all that its module imports, so modules that hold tasks know of each other only through `folders.py`.
"""

STAGES = (
    "fetch data",
    "prepare speech and text",
    "pronunciations",
    "features",
    "acoustic models",
    "units",
    "language models",
    "decoding graphs",
    "decode",
    "rescore",
    "score and report",
)
