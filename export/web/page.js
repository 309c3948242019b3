// Sends the text to the worker, and shows what comes back.

import { reveal, view } from "./view.js";

const TYPING_PAUSE_MS = 120;
const STALL_MS = 20_000;
const FEW_SENTENCES = 10; // their progress would only flicker

const [input, status, progress, downloads, key, hint, foreign, result] =
  ["text", "status", "progress", "downloads", "key", "hint", "foreign", "result"].map((id) => document.getElementById(id));
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;
const OWN_LETTER = new RegExp(`\\p{Script=${foreign.dataset.script}}`, "gu");
let typing, stall, show, editedAt;

const isForeign = (text) => 2 * (text.match(OWN_LETTER)?.length ?? 0) < (text.match(/\p{L}/gu)?.length ?? 0);

// With no `total` the bar is hidden, and with a total of NaN it only shows that work goes on.
function report(message, done, total) {
  status.textContent = message;
  progress.hidden = total === undefined;
  status.ariaBusy = result.ariaBusy = String(!progress.hidden);
  if (total) progress.value = done / total;
  else progress.removeAttribute("value");
}

function expectData() {
  stall = setTimeout(() => report("The download has stalled. Check your connection, then wait or reload."), STALL_MS);
}

const handlers = {
  downloading({ received, modelSize, runtimeSize }) {
    const total = modelSize + runtimeSize;
    if (total) {
      downloads.textContent = `The page downloads ${megabytes(total)} from this site: the model ` +
        `(${megabytes(modelSize)}), and ONNX Runtime to run it (${megabytes(runtimeSize)}).`;
    }
    report(`Downloading: ${megabytes(received)}${total ? ` of ${megabytes(total)}` : ""}`, received, total);
    expectData();
  },
  starting: () => report("Starting the model…", 0, NaN),
  ready: ({ look }) => (show = view(result, key, look)),
  tagging({ done, total }) {
    if (total > FEW_SENTENCES) report(`Tagging: ${done} of ${total} sentences`, done, total);
  },
  tagged(change) {
    show(change);
    report(`Entities: ${change.counts.reduce((sum, [, count]) => sum + count, 0)}`);
    document.getElementById("failure").hidden = true;
    document.getElementById("activity").hidden = false;
    hint.hidden = !change.counts.length;
    foreign.hidden = !isForeign(result.textContent);
    if (editedAt !== undefined) reveal(result, editedAt);
  },
  failed: ({ message }) => fail(message),
};

const worker = new Worker("worker.js", { type: "module" });
worker.onerror = ({ message }) => fail(`The tagger's scripts ${message ? `failed: ${message}` : "did not load"}. Reload to try again.`);
worker.onmessage = ({ data }) => {
  clearTimeout(stall);
  handlers[data.kind](data);
};

report("Connecting…", 0, NaN);
expectData();
worker.postMessage(input.value);
input.addEventListener("input", () => {
  editedAt = input.selectionEnd;
  clearTimeout(typing);
  typing = setTimeout(() => worker.postMessage(input.value), TYPING_PAUSE_MS);
});
