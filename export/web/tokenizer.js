// tfner's English tokens and sentences, from the patterns in an export's rules.json.
// Offsets count UTF-16 units, as JavaScript's strings do.

const MAX_SENTENCE_TOKENS = 250;

export const whole = (pattern) => new RegExp(`^(?:${pattern})$`, "u");

export function sentenceSplitter(rules) {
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

  return (text) => {
    const sentences = [];
    for (const { 0: word, index: start } of text.matchAll(token)) {
      for (const part of cut({ word, start }, fused.get(word) ?? Math.max(word.search(clitic), 0))) {
        const last = sentences.at(-1);
        if (!last || last.length === MAX_SENTENCE_TOKENS || begins(text, last, part)) sentences.push([]);
        sentences.at(-1).push(part);
      }
    }
    for (const sentence of sentences) {
      const { word } = sentence.at(-1);
      if (abbreviation.test(word)) sentence.push(...cut(sentence.pop(), word.length - 1));
    }
    return sentences;
  };
}
