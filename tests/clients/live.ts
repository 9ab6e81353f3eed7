/** Drives a service through the TypeScript client, and gives what it saw. */

import { createClient, RefusedError, type Schemas, upload } from "./index.js";

export async function drive(baseUrl: string) {
  const warnings: string[] = [];
  const api = createClient({ baseUrl, onWarning: (warning) => warnings.push(warning) });
  await api.POST("/v1/datasets", upload(new Blob(["x,x\n1,2\n"])));
  const [warning] = warnings;

  const file = new Blob(["x;y\n0;1,5\n1;3,5\n2;5,5\n"]);
  const { data: dataset } = await api.POST("/v1/datasets", upload(file, { decimal: "," }));
  const spec: Schemas["FitSpec"] = {
    kind: "fit",
    objective: { model: "a*x + b", target: "y" },
    variables: { a: { low: -10, high: 10 }, b: { low: -10, high: 10 } },
    dataset: { id: dataset!.id },
  };
  const { data: job } = await api.POST("/v1/jobs", { body: spec, params: { query: { wait: 120 } } });
  if (job?.kind !== "fit") throw new Error("the job is of another kind");
  const { data: prediction } = await api.POST("/v1/jobs/{id}/predict", {
    params: { path: { id: job.id } },
    body: { dataset: { columns: { x: [10] } } },
  });

  const { data: gaps } = await api.POST("/v1/datasets", upload(new Blob(["x\n1\n\n2\n"])));
  warnings.length = 0;
  await api.POST("/v1/jobs/{id}/predict", {
    params: { path: { id: job.id }, query: { format: "csv" } },
    body: { dataset: { id: gaps!.id } },
    parseAs: "text",
  });
  const doubt = warnings.at(-1);

  const { data: study } = await api.POST("/v1/studies", {
    body: { variables: { n: { type: "integer", low: 0, high: 5 } }, algorithm: "random" },
  });
  const params = { path: { id: study!.id } };
  const { data: asked } = await api.POST("/v1/studies/{id}/ask", { params, body: { count: 6 } });
  const trials = asked!.trials.map(({ id, point }) => ({ id, value: Math.abs(Number(point.n) - 4) }));
  const { data: told } = await api.POST("/v1/studies/{id}/tell", { params, body: { trials } });

  const refusal = await api
    // @ts-expect-error: the types, too, know that a target is a formula.
    .POST("/v1/jobs", { body: { ...spec, objective: { model: "a*x + b", target: [] } } })
    .catch((error) => error instanceof RefusedError && error.problem.field);

  return { best: job.result!.best, r2: job.result!.r2, prediction, study: told!.best, refusal, warning, doubt };
}

export async function stream(baseUrl: string) {
  const api = createClient({ baseUrl });
  const objective = { state: { x: { initial: "normal(0, 1)", next: "x" } }, observe: { z: "normal(x, 1)" } };
  const { data: made } = await api.POST("/v1/streams", { body: { objective, labels: ["typescript"] } });
  const path = { id: made!.id };
  const post = (z: (number | null)[], key: string) =>
    api.POST("/v1/streams/{id}/rows", { params: { path, header: { "Idempotency-Key": key } }, body: { columns: { z } } });

  const { data: first } = await post([2, null], "first");
  const { data: again } = await post([2, null], "first");
  await post([4], "second");
  const { data: page } = await api.GET("/v1/streams", { params: { query: { label: ["typescript"], limit: 1 } } });
  const { data: readings } = await api.GET("/v1/streams/{id}/tables/{name}", {
    params: { path: { ...path, name: "readings" }, query: { after: 1 } },
  });
  await api.DELETE("/v1/streams/{id}", { params: { path } });
  const gone = await api
    .GET("/v1/streams/{id}", { params: { path } })
    .catch((error) => error instanceof RefusedError && error.problem.status);

  const [{ rows, latest }] = page!.items;
  const { z } = (readings as Schemas["Columns"]).columns;
  return { first: first!.columns.x_mean, again: again!.columns.x_mean, rows, last: latest!.x_mean, z, gone };
}
