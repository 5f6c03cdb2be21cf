"""Scoring a real log against what is known of its signals."""

import numpy as np

import smoothdamp as sd


def mistakes(path, right):
    """The wrong diagnoses. `right` has each signal's acceptable causes, with spaces between."""
    log = sd.read_log(path)
    found = {}
    for signal in right:
        columns = [log[name] for name in log.data_vars if signal in (name, name[:-2])]
        found[signal] = sd.jitter.diagnose(log.time, np.column_stack(columns))
    return {name: seen for name, seen in found.items() if seen.cause not in right[name].split()}
