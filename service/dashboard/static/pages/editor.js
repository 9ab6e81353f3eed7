// A new job: from a file by choosing, or from an example by typing. The spec is the one truth.

import { call, path } from "../api.js";
import { button, card, fill, h, heading, reporting, tabs } from "../dom.js";
import { draftEditor } from "../parts/draft.js";
import { specForm } from "../parts/form.js";
import { loadVega } from "../parts/plot.js";
import { algorithmList, exampleList, fieldList } from "../parts/reference.js";
import { sketch } from "../parts/sketch.js";
import { warnings } from "../parts/summary.js";
import { preview, shape, uploader } from "../parts/upload.js";

export async function editorPage({ query, signal }) {
  const examples = await call("v1/dashboard/examples", { signal });
  const exampleName = query.size ? query.get("example") : "optimize";
  const example = examples.find(({ name }) => name === exampleName);
  const original = await startingText(query, example, signal);
  const [source, data] = [h("div.stack"), h("div.stack")];
  let [spec, shownData, editing] = [{}, null, Promise.resolve()];

  // Each address keeps its own draft, so that Back or a reload loses nothing.
  const name = `job?${query}`;
  const draft = draftEditor({ name, original, checker: "v1/dashboard/check", checked, signal });

  /** Keep the form, the sketch, the side panel and the preview in step with the spec. */
  async function checked({ spec: next, json, controls, sketched }) {
    form.inert = !next;
    if (!next) return;
    const moved = next.kind !== spec.kind || next.algorithm !== spec.algorithm;
    spec = next;
    form.show(controls);
    picture.show(sketched ? json : null);
    bench.classList.toggle("guided", controls.length > 0);
    choosing.hidden = !controls.length;
    if (moved && !side.contains(document.activeElement)) side.refresh();
    await showData(spec.dataset?.id);
  }

  async function showData(id) {
    if (id === shownData) return;
    shownData = id;
    const dataset = id && (await call(path`v1/datasets/${id}`, { signal }).catch(() => null));
    if (id !== shownData) return;
    const named = dataset && [
      dataset.name ?? "Inline data",
      h("span.muted", ` · ${shape(dataset)}`),
    ];
    fill(source, dataset && [h("h3", named), warnings(dataset.warnings)]);
    fill(data, dataset && preview({ ...dataset, warnings: [] }));
  }

  /** Have the service change the text. Changes are made in turn, each to the text of the last. */
  function edit(change) {
    async function apply() {
      const { text } = draft.code;
      const answer = await rewritten(
        { text, disposable: text === example?.text, ...change },
        signal,
      );
      if (text !== draft.code.text) return apply();
      draft.replace(answer);
    }
    const applied = editing.then(apply);
    editing = applied.catch(() => form.reset()).then(draft.check);
    return applied.then(() => editing);
  }

  function attach({ id }) {
    choices.querySelector("[aria-current]")?.removeAttribute("aria-current");
    return edit({ dataset: id });
  }

  const run = runButton(draft, () => editing, signal);
  const form = specForm((control, value) => edit({ control, value }));
  const picture = sketch(signal);
  const choosing = card("Analysis", h("div.stack", source, form, picture));
  choosing.hidden = true;
  const choices = exampleList(examples, exampleName);
  async function useAlgorithm(algorithm) {
    await edit({ fields: { algorithm, params: null } });
    side.refresh();
    run.focus();
  }
  const side = tabs("Help", [
    ["Examples", () => choices],
    ["Algorithms", () => algorithmList(spec, useAlgorithm)],
    ["Fields", () => fieldList(spec.kind)],
  ]);
  const [uploading, stored] = await Promise.all([
    uploader(attach, signal, { readSpec: draft.replace }),
    storedChoice(attach, signal),
  ]);
  const bench = h(
    "div.workbench",
    h("div.stack.data", choosing, card("Data", h("div.stack", data, uploading), stored)),
    h(
      "div.spec",
      card("Spec", [draft.code.element, h("footer.bar", draft.verdict, run)], draft.buttons),
    ),
    h("aside.card", { "aria-label": "Help" }, side),
  );
  // The service takes seconds to unpack the library once, which is better spent now than on Run.
  loadVega(signal).catch(() => {});
  reporting(draft.check)().then(() => {
    const [current, panel] = [choices.querySelector("[aria-current]"), choices.parentElement];
    if (current && panel)
      panel.scrollTop = current.offsetTop - choices.offsetTop - panel.clientHeight / 2;
  });
  // The dataset may have been deleted meanwhile, in another tab.
  addEventListener("focus", reporting(draft.check), { signal });
  const lead = "Drop a data file and choose what to do with it, or change an example.";
  return [heading("New job", lead), bench];
}

function runButton(draft, pendingEdits, signal) {
  // With one key for each text, a second press after a lost answer starts no second job.
  const visit = `${Date.now()}-${Math.random()}`;
  const sent = [];
  function send(body) {
    if (!sent.includes(body)) sent.push(body);
    const key = `${visit}-${sent.indexOf(body)}`;
    const headers = { "Content-Type": "application/json", "Idempotency-Key": key };
    return call("v1/jobs", { body, headers });
  }

  async function press() {
    // Leaving a field of the form hands in what was typed there.
    run.focus();
    await pendingEdits();
    const job = await draft.submit(send);
    if (job) location.hash = path`#/jobs/${job.id}`;
  }
  const run = Object.assign(button("Run", press, ".primary"), { title: "Ctrl+Enter" });
  addEventListener(
    "keydown",
    (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && run.click(),
    { signal },
  );
  return run;
}

const rewritten = async (json, signal) =>
  (await call("v1/dashboard/edit", { json, signal, repeatable: true })).text;

async function startingText(query, example, signal) {
  if (query.has("clone"))
    return (await call(path`v1/dashboard/jobs/${query.get("clone")}/spec`, { signal })).text;
  if (!query.has("dataset")) return example?.text ?? "";
  const kind = query.has("kind") && { control: "kind", value: query.get("kind") };
  return rewritten({ text: "", dataset: query.get("dataset"), ...kind }, signal);
}

async function storedChoice(attach, signal) {
  const { items } = await call("v1/datasets", { signal });
  async function onchange({ target }) {
    const id = target.value;
    target.value = "";
    if (id) await attach({ id });
  }
  const options = items.map((dataset) =>
    h("option", { value: dataset.id }, `${dataset.name} (${shape(dataset)})`),
  );
  const prompt = h("option", { value: "" }, "Use an uploaded dataset…");
  return (
    items.length > 0 &&
    h("select", { "aria-label": "Use an uploaded dataset", onchange }, prompt, options)
  );
}
