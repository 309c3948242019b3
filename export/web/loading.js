// Downloads ONNX Runtime and an exported model, and starts them. Each error is worded for a visitor.

const RUNTIME = "./node_modules/onnxruntime-web/dist";
const INSTALL = "The site's owner needs to run “npm install” in the page's folder.";
const EXPORT = "The site's owner needs to export an English model there, with “tfner export”.";

const failure = (message) => (cause) => {
  throw new Error(`${message} (${cause.message ?? cause})`);
};

async function request(path, remedy) {
  const response = await fetch(path).catch(failure(`The server did not answer for ${path}. Check your connection, and reload.`));
  if (response.status === 404) throw new Error(`${path} is missing. ${remedy}`);
  if (!response.ok) throw new Error(`The server refused ${path}, with status ${response.status}. Try again later.`);
  return response;
}

// The length of a compressed response is not that of the bytes which come out of it.
const size = ({ headers }) => (!headers.has("content-encoding") && Number(headers.get("content-length"))) || NaN;

async function body(response, onBytes = () => {}) {
  const counter = new TransformStream({
    transform(chunk, output) {
      onBytes(chunk.length);
      output.enqueue(chunk);
    },
  });
  const name = response.url.split("/").at(-1);
  const cutShort = failure(`The download of ${name} was cut short. Check your connection, and reload.`);
  return new Uint8Array(await new Response(response.body.pipeThrough(counter)).arrayBuffer().catch(cutShort));
}

const script = (name) => import(`${RUNTIME}/${name}`).catch(
  failure(`ONNX Runtime's script ${name} did not load. Reload to try again. If it is missing, the site's owner needs to add it.`));

async function readRules(path) {
  const bytes = await body(await request(path, EXPORT));
  const rules = await new Response(bytes).json().catch(failure(`${path} is damaged. ${EXPORT}`));
  if (!rules.token) throw new Error(`This page cannot split text in the model's language. ${EXPORT}`);
  if (!rules.look) throw new Error(`${path} comes from an older tfner. ${EXPORT}`);
  return rules;
}

// Gives the model's rules, and a function from padded sentences of tokens to their tags and scores.
export async function load(folder, report) {
  const rules = await readRules(`${folder}/rules.json`);
  const graphPath = `${folder}/tokens-to-tags.onnx`;
  const responses = await Promise.all([request(graphPath, EXPORT), request(`${RUNTIME}/ort-wasm-simd-threaded.wasm`, INSTALL)]);
  const [modelSize, runtimeSize] = responses.map(size);
  let received = 0;
  const count = (bytes) => report("downloading", { received: (received += bytes), modelSize, runtimeSize });
  count(0);
  const [graph, wasm] = await Promise.all(responses.map((response) => body(response, count)));
  // The first script imports the second as a model starts, where its failure would look like the model's.
  const [ort] = await Promise.all(["ort.wasm.bundle.min.mjs", "ort-wasm-simd-threaded.mjs"].map(script));

  report("starting");
  if (!globalThis.WebAssembly?.validate(wasm)) {
    throw new Error("ONNX Runtime is damaged, or this browser cannot run it: it needs WebAssembly with SIMD.");
  }
  Object.assign(ort.env.wasm, { wasmBinary: wasm, numThreads: 1 });
  const damaged = failure(`${graphPath} did not start. It is damaged or incomplete on the server, or memory ran out.`);
  const session = await ort.InferenceSession.create(graph).catch(damaged);
  const run = (rows) => session.run({ tokens: new ort.Tensor("string", rows.flat(), [rows.length, rows[0].length]) });
  return { rules, run };
}
