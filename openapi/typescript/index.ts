/** A client for swarmd. Its paths and shapes are in schema.ts, which `make openapi` generates. */

import createFetchClient, { type Client, type ClientOptions } from "openapi-fetch";
import type { components, paths } from "./schema.js";

export type Schemas = components["schemas"];

/** The service turned a request down. The message is its explanation. */
export class RefusedError extends Error {
  override name = "RefusedError";

  constructor(readonly problem: Schemas["Problem"]) {
    super(problem.detail);
  }
}

export interface Options extends ClientOptions {
  key?: string;
  /** Gets each warning of a job's result, a prediction, an upload or a stream. By default `console.warn` does. */
  onWarning?: (warning: string) => void;
}

const MAY_WARN = [
  "POST /v1/jobs",
  "GET /v1/jobs/{id}",
  "POST /v1/jobs/{id}/cancel",
  "POST /v1/datasets",
  "GET /v1/streams/{id}",
];

/** Typed `GET`, `POST`, `PATCH` and `DELETE`, which throw on any answer but success. */
export function createClient({ key, onWarning = console.warn, ...options }: Options = {}): Client<paths> {
  const client = createFetchClient<paths>({ baseUrl: "http://127.0.0.1:8000", ...options });
  client.use({
    onRequest({ request }) {
      if (key) request.headers.set("Authorization", `Bearer ${key}`);
    },
    async onResponse({ request, response, schemaPath }) {
      if (response.ok) {
        for (const warning of JSON.parse(response.headers.get("Swarmd-Warnings") ?? "[]")) onWarning(warning);
        if (!MAY_WARN.includes(`${request.method} ${schemaPath}`)) return;
        const answer = await response.clone().json();
        for (const warning of (answer.result ?? answer).warnings ?? []) onWarning(warning);
        return;
      }
      if (response.headers.get("Content-Type") === "application/problem+json") {
        throw new RefusedError(await response.json());
      }
      if (response.status === 413) {
        const detail = `the request is too large for the proxy in front of ${response.url}`;
        throw new RefusedError({ detail, status: 413, title: response.statusText });
      }
      throw new Error(`${response.url} answered ${response.status}, which no swarmd would`);
    },
  });
  return client;
}

/** The `body` and `bodySerializer` with which `POST /v1/datasets` takes a file. */
export function upload(file: Blob, options: Omit<Schemas["Upload"], "file"> = {}) {
  const form = new FormData();
  form.set("file", file);
  for (const [name, value] of Object.entries(options)) {
    if (value != null) form.set(name, String(value));
  }
  // The schema can only call a file a string.
  return { body: { file: "" }, bodySerializer: () => form };
}
