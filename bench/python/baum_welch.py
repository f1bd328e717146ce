"""Fit an HMM to the problem in a JSON file, and print the time of an iteration."""

import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from hmmlearn.hmm import CategoricalHMM, GaussianHMM


def starting_model(init: dict[str, Any], iterations: int) -> Any:
    settings = {
        "n_components": len(init["states"]),
        "n_iter": iterations,
        "tol": -np.inf,
        "init_params": "",
        "implementation": "scaling",
    }
    if "means" in init:
        model = GaussianHMM(covariance_type="diag", covars_prior=0, **settings)
        model.means_ = np.array(init["means"])
        model.covars_ = np.array(init["variances"])
    else:
        model = CategoricalHMM(n_features=len(init["symbols"]), **settings)
        model.emissionprob_ = np.array(init["emissions"])
    model.startprob_ = np.array(init["start"])
    model.transmat_ = np.array(init["transitions"])
    return model


def main() -> None:
    problem = json.loads(Path(sys.argv[1]).read_text())
    model = starting_model(problem["Init"], problem["Iterations"])
    sequences = [
        s["Values"] or [[int(symbol)] for symbol in s["Symbols"]]
        for s in problem["Sequences"]
    ]
    observations, lengths = np.concatenate(sequences), [len(s) for s in sequences]

    start = time.perf_counter()
    model.fit(observations, lengths)
    seconds = (time.perf_counter() - start) / model.monitor_.iter
    log_likelihood = model.score(observations, lengths)
    print(json.dumps({"seconds": seconds, "logLikelihood": log_likelihood}))


if __name__ == "__main__":
    main()
