// The few figures that sum up a job, each under a name that says what it is.

import { number, shortOf, text, words } from "../format.js";

const EFFORT = ["evaluations", "epochs", "particles"];
// Fields of a result, the most telling first. A job shows those that it has.
const FIGURES = [
  "detection.detection_rate",
  "detection.false_alarm",
  "test.accuracy",
  "test.balanced_accuracy",
  "test.auc",
  "test.rmse",
  "test.r2",
  "baselines.persistence.test.rmse",
  "test.compensation_rate",
  "cross_validation.accuracy",
  "cross_validation.rmse",
  "train.accuracy",
  "train.rmse",
  "train.compensation_rate",
  "r2",
  "rmse",
  "chi_square",
  "aic",
  "clusters",
  "silhouette",
  "value",
  "bound",
  "front_size",
  "hypervolume",
  "accuracy",
  "log_likelihood",
  "coverage",
  "runs",
  "friedman_p",
  "rows",
  ...EFFORT,
];
const NAMES = new Map([
  ["test.compensation_rate", "test variance explained"],
  ["train.compensation_rate", "train variance explained"],
  ["detection.detection_rate", "blocks with a detection"],
  ["detection.false_alarm", "false alarms in clutter alone"],
  ["baselines.persistence.test.rmse", "RMSE of repeating the last value"],
  ["front_size", "points on the front"],
  ["coverage", "truth within the 95 % interval"],
  ["friedman_p", "Friedman's p"],
]);

/** [name, text] pairs. */
export function figures(job) {
  const { result, progress } = job;
  if (!result) return runningFigures(progress, job.spec);
  const found = FIGURES.map((path) => [path, path.split(".").reduce(field, result)]).filter(
    ([path, value]) => typeof value === "number" && (value || !EFFORT.includes(path)),
  );
  // With no error bars χ² is only the sum of squares, and a number that was asked for is no news.
  const { sd, clusters, state } = job.spec.objective;
  const dull = [!sd && "chi_square", typeof clusters === "number" && "clusters"];
  if (state) dull.push("value"); // A filter's fit shows its log likelihood instead.
  const telling = found.filter(([path]) => !dull.includes(path));
  return [...leader(result), ...telling.map(([path, value]) => figure(job, path, value))];
}

const field = (part, name) => part?.[name];

function runningFigures({ best_value, hypervolume, feasible }, spec) {
  const best = "trainer" in spec ? "training loss" : "best so far";
  const name = feasible === false ? "value, not feasible yet" : best;
  if (best_value != null) return [[name, number(best_value, 7)]];
  return hypervolume == null ? [] : [["hypervolume so far", number(hypervolume)]];
}

function leader({ ranks }) {
  const ranked = Object.entries(ranks ?? {}).filter(([, rank]) => rank);
  const [first, second] = ranked.sort((a, b) => a[1] - b[1]);
  return first ? [["best rank", first[1] === second?.[1] ? "a tie" : first[0]]] : [];
}

function figure(job, path, value) {
  const name = NAMES.get(path) ?? words(path);
  if (path === "value") return [valueName(job), text(value, 7)];
  if (path === "bound")
    return [`no point is ${maximizes(job) ? "above" : "below"}`, text(value, 7)];
  if (path === "chi_square")
    return [
      "χ² / degrees of freedom",
      `${number(value, 4)} / ${text(job.result.degrees_of_freedom)}`,
    ];
  if (/(accuracy|coverage|detection_rate|false_alarm)$/.test(path))
    return [name, `${shortOf(100, 100 * value)} %`];
  if (path.endsWith("compensation_rate")) return [name, `${shortOf(100, value)} %`];
  return [name, /(r2|auc)$/.test(path) ? shortOf(1, value) : text(value, 4)];
}

const maximizes = ({ spec }) =>
  spec.objective.maximize != null || [spec.objective.direction].flat().includes("maximize");

/** What a result's `value` is the value of. */
export function valueName(job) {
  const { kind, spec, result } = job;
  const { loss = "squared", state, weights, sd, cost } = spec.objective;
  if (kind === "cluster") return `sum of ${cost === "squared" ? "squared " : ""}distances`;
  if (kind === "fit") {
    const gap = Math.abs(result.value + (result.log_likelihood ?? NaN));
    if (state || gap <= 1e-9 * Math.abs(result.value)) return "minus log likelihood";
    const sum = loss === "squared" ? "sum of squares" : `${loss} loss`;
    return weights || sd ? `weighted ${sum}` : sum;
  }
  if (result.feasible === false) return "objective, not feasible";
  if (result.stopped_by === "optimal") return `proved ${maximizes(job) ? "maximum" : "minimum"}`;
  return `${maximizes(job) ? "highest" : "lowest"} value found`;
}
