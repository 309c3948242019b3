// From a text to its entities, sentence by sentence. A sentence that the last text had is not run again.

import { sentenceSplitter } from "./tokenizer.js";

const BATCH_TOKENS = 600;

// Moves each edge out of any number, timestamp or character that it cuts. Entities that then overlap are one.
function keptWhole(text, entities, unbreakable) {
  for (const pattern of entities.length ? unbreakable : []) {
    for (const { 0: found, index: start } of text.matchAll(pattern)) {
      const end = start + found.length;
      for (const entity of entities) {
        if (start < entity.start && entity.start < end) entity.start = start;
        if (start < entity.end && entity.end < end) entity.end = end;
      }
    }
  }
  const whole = [];
  for (const entity of entities) {
    if (whole.length && entity.start < whole.at(-1).end) whole.at(-1).end = entity.end;
    else whole.push(entity);
  }
  return whole;
}

export function tagger(rules, run) {
  const unbreakable = (rules.unbreakable ?? []).map((pattern) => new RegExp(pattern, "gu"));
  const splitSentences = sentenceSplitter(rules);
  const aliases = new Map(Object.entries(rules.token_aliases));
  let known = new Map(); // from a sentence's words to its spans of tokens

  // ONNX has no Unicode normalization, so it is done here. An empty token would be padding.
  function normalize({ word }) {
    const plain = Array.from(word.normalize("NFKC"), (c) => rules.character_aliases[c] ?? c).join("");
    return aliases.get(plain) ?? (plain.replace(/\p{Cs}/gu, "\ufffd") || "\ufffd");
  }

  async function predict(batch) {
    const width = batch[0][1].length;
    const rows = batch.map(([, tokens]) => [...tokens.map(normalize), ...Array(width - tokens.length).fill("")]);
    const { tags, scores } = await run(rows);
    batch.forEach(([key, tokens], row) => {
      const spans = [];
      tokens.forEach((_, place) => {
        const [tag, score] = [tags.data[row * width + place], scores.data[row * width + place]];
        if (tag.startsWith("B-")) spans.push({ first: place, last: place, label: tag.slice(2), score });
        else if (tag.startsWith("I-")) spans.at(-1).last = place;
      });
      known.set(key, spans);
    });
  }

  // Gives a passage for each sentence, with offsets of its own. Together they are the whole text.
  // `goOn(done, total)` is awaited before each batch, and if it is false there is no result.
  return async (text, goOn) => {
    const sentences = splitSentences(text);
    const keys = sentences.map((tokens) => JSON.stringify(tokens.map(({ word }) => word)));
    known = new Map(keys.filter((key) => known.has(key)).map((key) => [key, known.get(key)]));
    const distinct = new Map(keys.map((key, place) => [key, sentences[place]]));
    const pending = [...distinct].filter(([key]) => !known.has(key)).sort(([, a], [, b]) => b.length - a.length);
    for (let done = 0; done < pending.length; ) {
      if (!(await goOn(done, pending.length))) return undefined;
      await predict(pending.slice(done, (done += Math.ceil(BATCH_TOKENS / pending[done][1].length))));
    }
    if (!sentences.length) return [{ text, entities: [] }];
    return sentences.map((tokens, place) => {
      const offset = place ? tokens[0].start : 0;
      const entities = known.get(keys[place]).map(({ first, last, label, score }) =>
        ({ start: tokens[first].start - offset, end: tokens[last].end - offset, label, score }));
      const own = text.slice(offset, sentences[place + 1]?.[0].start);
      return { text: own, entities: keptWhole(own, entities, unbreakable) };
    });
  };
}
