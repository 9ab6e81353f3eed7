"""Default training beside scikit-learn's defaults, on one core.

python -m benchmarks.training              # time and error at three sizes, and prediction
python -m benchmarks.training held-out     # error on public tables that nothing was tuned on
python -m benchmarks.training development  # the same on those that the defaults were tuned on

Both sides get the same training rows, and nothing is chosen on test rows, except that
"scikit-learn's best" is picked by its test score, which favours it.
"""

import sys
import warnings
from functools import partial
from time import process_time

import numpy as np
import pandas as pd
from sklearn import ensemble, linear_model
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from benchmarks import public_tables
from benchmarks.timing import best_times
from swarm import threads
from workers.kinds import parse_spec
from workers.kinds.local import Local


def as_table(rows):
    return {
        name: values.to_numpy(float)
        if values.dtype.kind in "fiub"
        else values.to_numpy(object, na_value=None)
        for name, values in rows.items()
    }


def ours(rows, seed=0, **fields):
    """The function that predicts, after a whole job on all of these rows."""
    context = Local(tables={"rows": as_table(rows)})
    spec = {"kind": "train", "objective": {"target": "y"}, "dataset": {"id": "rows"}, "seed": seed}
    spec = parse_spec(spec | {"split": {"test": 0}} | fields).resolve(context)
    model = spec.run(context).model
    return lambda table: spec.predict(model, table)["y"]


def peers(numeric):
    """Those that take no gaps get the mean there, and unit variance."""

    def trees(name):
        return getattr(ensemble, name + ("Regressor" if numeric else "Classifier"))(random_state=0)

    linear = linear_model.Ridge() if numeric else linear_model.LogisticRegression()
    return {
        "linear": make_pipeline(SimpleImputer(), StandardScaler(), linear),
        "HistGradientBoosting": trees("HistGradientBoosting"),
        "RandomForest": trees("RandomForest"),
        "GradientBoosting": make_pipeline(SimpleImputer(), trees("GradientBoosting")),
    }


def coded(rows):
    return pd.get_dummies(rows.drop(columns="y")).to_numpy(float), rows["y"].to_numpy()


def quality(held_out):
    """RMSE, or the share of rows that are wrong, over all the test folds."""
    ratios = []
    for name, rows in public_tables.tables(held_out):
        (x, y), numeric, losses = coded(rows), rows["y"].dtype.kind in "fi", {}
        for seed, held in enumerate(public_tables.test_rows(len(rows))):
            answers = {"swarmd": ours(rows[~held], seed)(as_table(rows[held]))}
            for peer, model in peers(numeric).items():
                answers[peer] = model.fit(x[~held], y[~held]).predict(x[held])
            for model, found in answers.items():
                wrong = (found - y[held]) ** 2 if numeric else found != y[held]
                losses.setdefault(model, []).extend(wrong)
        errors = {model: np.mean(own) ** (0.5 if numeric else 1) for model, own in losses.items()}
        own, best = errors.pop("swarmd"), min(errors, key=errors.get)
        ratios.append({peer: own / error for peer, error in errors.items()})
        ratios[-1]["best"] = own / errors[best]
        print(
            f"{name:16}{len(rows):6} rows, {'RMSE' if numeric else 'wrong'} {own:.4g}: "
            f"{own / errors[best]:.3f} of scikit-learn's best, {best} ({errors[best]:.4g})",
            flush=True,
        )
    for peer, own in pd.DataFrame(ratios).items():
        print(
            f"Our error over {peer}: geometric mean {np.exp(np.log(own).mean()):.3f}, "
            f"worst {own.max():.3f}, no higher on {(own <= 1).sum()} of {len(own)}"
        )


def timed(function, *arguments, **keywords):
    start = process_time()
    return function(*arguments, **keywords), process_time() - start


def speed():
    """The logarithm of diamonds' prices, from three categories and six numbers, a few of them
    wild. This table had a part in development."""
    rows = public_tables.load("ggplot2", "diamonds", "price").sample(frac=1, random_state=0)
    rows["y"] = np.log(rows["y"])
    (x, y), test = coded(rows), slice(-10_000, None)
    table, models = as_table(rows[test]), peers(numeric=True)
    search = GridSearchCV(Pipeline([("model", models["linear"])]), {"model": [*models.values()]})
    rivals = {
        "HistGradientBoosting": models["HistGradientBoosting"],
        "the best of four by 5-fold CV": search,
    }
    ours(rows[:1000], trainer={"effort": 0.1})  # loads the kernels
    rivals["HistGradientBoosting"].fit(x[:100], y[:100])
    for count in (200, 2000, 20_000):
        predict, seconds = timed(ours, rows[:count])
        error = np.sqrt(np.mean((predict(table) - y[test]) ** 2))
        print(f"{count:,} rows: the defaults take {seconds:.2f} s, for an RMSE of {error:.4f}")
        found = {"swarmd at effort 0.1": timed(ours, rows[:count], trainer={"effort": 0.1})}
        for name, model in rivals.items():
            found[name] = model.predict, timed(model.fit, x[:count], y[:count])[1]
        for name, (theirs, time) in found.items():
            other = np.sqrt(np.mean((theirs(x[test] if name in rivals else table) - y[test]) ** 2))
            print(
                f"  {name}: {time:.2f} s and {other:.4f}; the defaults are {time / seconds:.2f}x "
                f"as fast, with {error / other:.3f} of its error",
                flush=True,
            )
    for count in (1, 100, 10_000):
        some, boosted = as_table(rows[:count]), rivals["HistGradientBoosting"]
        own, theirs = best_times(
            partial(predict, some), partial(boosted.predict, x[:count]), seconds=0.3
        )
        print(
            f"Predicting {count:,} rows: {1e3 * own:.2f} ms from raw columns, {theirs / own:.2f}x "
            "as fast as HistGradientBoosting from coded ones"
        )


if __name__ == "__main__":
    with threadpool_limits(1), threads.limit(1), warnings.catch_warnings(action="ignore"):
        if sys.argv[1:]:
            quality({"held-out": True, "development": False}[sys.argv[1]])
        else:
            speed()
