// Runs an English Twinet from the folder that `tfner export --format onnx` wrote.

import * as ort from "./node_modules/onnxruntime-web/dist/ort.wasm.min.mjs";
import { sentenceSplitter, whole } from "./tokenizer.js";

ort.env.wasm.numThreads = 1;

export async function loadTagger(folder) {
  async function read(name, as) {
    const response = await fetch(`${folder}/${name}`);
    if (!response.ok) throw new Error(`${folder}/${name} is missing`);
    return response[as]();
  }
  async function readArray(name, Type) {
    const bytes = await read(name, "arrayBuffer");
    return new Type(bytes, 10 + new DataView(bytes).getUint16(8, true)); // past the .npy header
  }
  const config = await read("config.json", "json");
  if (config.architecture !== "twinet" || config.language !== "en") throw new Error("this is no English Twinet");
  const [rules, words, values, scales, graph] = await Promise.all([
    read("rules.json", "json"),
    read("words.txt", "text"),
    readArray("vectors.npy", Int8Array),
    readArray("scales.npy", Float32Array),
    read("tagger.onnx", "arrayBuffer"),
  ]);
  const session = await ort.InferenceSession.create(new Uint8Array(graph));
  const size = values.length / scales.length;
  const table = new Map(words.split("\n").map((word, row) => [word, row]));
  const aliases = new Map(Object.entries(rules.token_aliases));
  const [classes, accents] = [rules.classes.map(whole), new RegExp(rules.accents, "gu")];
  const splitSentences = sentenceSplitter(rules);

  function normalize({ word }) {
    const plain = Array.from(word.normalize("NFKC"), (c) => rules.character_aliases[c] ?? c).join("");
    return aliases.get(plain) ?? plain;
  }

  function features(tokens) {
    const spellings = tokens.map(normalize);
    const keys = spellings.map((word) => word.toLowerCase());
    const rows = keys.map((key) => table.get(key) ?? table.get(key.normalize("NFD").replace(accents, "")) ?? 0);
    const vectors = rows.flatMap((row) => Array.from(values.subarray(row * size, (row + 1) * size), (v) => v * scales[row]));
    const numbers = (list, shape) => new ort.Tensor("int32", Int32Array.from(list), shape);
    const count = tokens.length;
    return {
      vectors: new ort.Tensor("float32", Float32Array.from(vectors), [count, size]),
      rows: numbers(rows, [count]),
      words: numbers(rows.keys(), [1, count]),
      classes: numbers(spellings.map((word) => classes.findIndex((pattern) => pattern.test(word))), [1, count]),
      lengths: numbers([count], [1]),
    };
  }

  async function tag(text) {
    const entities = [];
    for (const tokens of splitSentences(text)) {
      const { tags, scores } = await session.run(features(tokens));
      tokens.forEach(({ start, end }, place) => {
        const name = rules.tags[tags.data[place]];
        if (name.startsWith("B-")) entities.push({ start, end, label: name.slice(2), score: scores.data[place] });
        else if (name.startsWith("I-")) entities.at(-1).end = end;
      });
    }
    return entities;
  }

  return { tag, labels: config.labels };
}
