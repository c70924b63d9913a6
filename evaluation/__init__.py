"""`make eval`: does the council decide better than one call to a model? `docs/evaluation.md` gives the method.

Start reading at `run.py`. This package is in the source distribution, and not in the wheel.
"""
