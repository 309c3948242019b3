// tfner's English tokens and sentences, from the patterns in an export's rules.json.
// Offsets count UTF-16 units, as JavaScript's strings do.

import { finder, plainTextReader } from "./layout.js";

const whole = (pattern) => new RegExp(`^(?:${pattern})$`, "u");

// Splits a text into lists of { word, start, end }. `word` is what the model reads, such as
// "Germany" for "Ger-\nmany", and the offsets are those of the text as it was given.
export function sentenceSplitter(rules) {
  const plainText = plainTextReader(rules.layout);
  const cutRunOn = runOnCutter(rules.layout.run_on);
  const cutLowerCase = lowerCaseCutter(rules.layout.lower_case);
  const [token, clitic] = [new RegExp(rules.token, "gu"), new RegExp(rules.clitic, "u")];
  const [terminal, closer, abbreviation] = [rules.terminal, rules.closer, rules.final_abbreviation].map(whole);
  const [continuation, blankLine] = [`^(?:${rules.continuation})`, rules.blank_line].map((p) => new RegExp(p, "u"));
  const [starters, fused] = [new Set(rules.starters), new Map(Object.entries(rules.fused))];

  function cut({ word, start }, place) {
    const parts = [{ word: word.slice(0, place), start }, { word: word.slice(place), start: start + place }];
    return parts.filter((part) => part.word).map((part) => ({ ...part, end: part.start + part.word.length }));
  }

  function begins(text, sentence, { word, start }) {
    const gap = text.slice(sentence.at(-1).end, start);
    if (!gap) return false;
    if (blankLine.test(gap) || (starters.has(word) && /[\r\n]/.test(gap))) return true;
    let following;
    for (const previous of sentence.slice(-rules.max_closers - 1).reverse()) {
      if (following && following.start !== previous.end) break;
      if (terminal.test(previous.word)) return !continuation.test(word);
      if (!closer.test(previous.word)) return previous.word.endsWith(".") && starters.has(word);
      following = previous;
    }
    return false;
  }

  return (document) => {
    const { text, restore } = plainText(document);
    const sentences = [];
    for (const { 0: word, index: start } of text.matchAll(token)) {
      for (const part of cut({ word, start }, fused.get(word) ?? Math.max(word.search(clitic), 0))) {
        const last = sentences.at(-1);
        if (!last || begins(text, last, part)) sentences.push([]);
        sentences.at(-1).push(part);
      }
    }
    for (const sentence of sentences) {
      const { word } = sentence.at(-1);
      if (abbreviation.test(word)) sentence.push(...cut(sentence.pop(), word.length - 1));
    }
    return sentences.flatMap((sentence) => cutRunOn(sentence.map(restore))).flatMap(cutLowerCase);
  };
}

const spelled = (tokens, first, stop) => tokens.slice(first, stop).map(({ word }) => word).join(" ");

// A sentence that begins in lower case also ends at a full stop before a lower-case word.
function lowerCaseCutter({ opening, place }) {
  const [opens, isPlace] = [opening, place].map(finder);
  return (tokens) => {
    if (!opens(spelled(tokens, 0, 2))) return [tokens];
    const pieces = [[]];
    tokens.forEach((token, cut) => {
      if (cut > 1 && tokens[cut - 1].end < token.start && isPlace(spelled(tokens, cut - 2, cut + 1))) pieces.push([]);
      pieces.at(-1).push(token);
    });
    return pieces;
  };
}

// Each piece ends at the last of the safest places in the second half of the most tokens allowed.
function runOnCutter({ max_tokens: most, places }) {
  const signs = places.map(finder);
  const cuts = Array.from({ length: Math.ceil(most / 2) }, (_, step) => most - 1 - step);
  return (tokens) => {
    const pieces = [];
    let first = 0;
    const around = (cut) => spelled(tokens, first + cut - 2, first + cut + 1);
    while (tokens.length - first > most) {
      const cut = signs.reduce((found, isSafe) => found ?? cuts.find((own) => isSafe(around(own))), undefined);
      pieces.push(tokens.slice(first, (first += cut ?? cuts[0])));
    }
    return [...pieces, tokens.slice(first)];
  };
}
