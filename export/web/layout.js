// From a document as people have it to plain text, by the rules under `layout` in rules.json.

const BREAK = "\f";
const DECODE = "&";

export const finder = (pattern) => RegExp.prototype.test.bind(new RegExp(pattern, "u"));

// Gives the plain text, and a function that moves one of its tokens back into the document.
export function plainTextReader({ rewrites, named_characters: named, lines, joins }) {
  const [removeMarkup, joinWords] = [rewrites, joins].map((rules) => rewriter(rules, named));
  const partLines = lineParter(lines);
  return (document) => {
    const alignments = [];
    // The line end in front makes the first line like any other.
    const text = joinWords(partLines(removeMarkup(`\n${document}`, alignments)), alignments);
    return { text, restore: (token) => shifted(alignments.reduceRight(restored, token), -1) };
  };
}

const shifted = (token, by) => ({ ...token, start: token.start + by, end: token.end + by });

function rewriter(rules, named) {
  const compiled = rules.map(({ pattern, replacements }) => [new RegExp(pattern, "gu"), replacements]);
  return (text, alignments) => {
    for (const [pattern, replacements] of compiled) {
      const edits = [];
      let shift = 0;
      text = text.replace(pattern, (_, ...groups) => {
        let end = groups[replacements.length];
        const parts = replacements.map((replacement, group) => {
          const [old, start] = [groups[group], end];
          end += old.length;
          if (replacement === null) return old;
          const part = replacement === DECODE ? decode(old, named) : replacement;
          edits.push({ start, end, newStart: start - shift, newEnd: start - shift + part.length });
          shift += old.length - part.length;
          return part;
        });
        return parts.join("");
      });
      if (edits.length) alignments.push(edits);
    }
    return text;
  };
}

function decode(entity, named) {
  const point = named[entity] ?? Number(`0${entity.slice(2, -1)}`);
  const isText = (point >= 0x20 && point < 0xd800) || (point >= 0xe000 && point < 0x110000);
  return isText ? String.fromCodePoint(point) : " ";
}

// An edge inside a replacement moves out to that edit's edge.
function restored({ word, start, end }, edits) {
  const shift = (count) => (count ? edits[count - 1].end - edits[count - 1].newEnd : 0);
  const beforeStart = countWhile(edits, (edit) => edit.newEnd <= start);
  const beforeEnd = countWhile(edits, (edit) => edit.newStart < end);
  return {
    word,
    start: Math.min(start + shift(beforeStart), edits[beforeStart]?.start ?? Infinity),
    end: Math.max(end + shift(beforeEnd), edits[beforeEnd - 1]?.end ?? 0),
  };
}

function countWhile(sorted, holds) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(sorted[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

// Turns each line end that is no wrap into a break. The text keeps its length.
function lineParter(rules) {
  const names = ["prose", "stop", "broken_word", "open_end", "continuation", "name_end", "field"];
  const has = Object.fromEntries(names.map((name) => [name, finder(rules[name])]));
  const [minorWord, firstWord] = [new RegExp(rules.minor_word, "gu"), new RegExp(rules.first_word, "u")];
  const core = new RegExp(`[^${rules.padding}](?:[^]*[^${rules.padding}])?`, "u");
  const line = `[${rules.padding}]*[^${rules.padding}\n${BREAK}][^\n${BREAK}]*`;
  const paragraph = new RegExp(`(?<=[\n${BREAK}])${line}(?:\n${line})+`, "gu");
  const length = (text) => Array.from(text).length;

  function wrapFinder(lines) {
    const lengths = lines.map(length);
    const lastStop = lines.findLastIndex((own) => has.stop(own));
    const isProse = (place) => has.prose(lines[place].replace(minorWord, ""));
    function isFull(place) {
      const reach = lengths[place] + 1 + length(lines[place + 1].match(firstWord)[0]);
      const width = Math.max(...lengths.slice(Math.max(place - 1, 0), place + 2));
      return reach >= rules.narrowest && 100 * reach >= rules.fullness * width;
    }
    return (place) => {
      const [own, next] = [lines[place], lines[place + 1]];
      const [stopAhead, isWide] = [place < lastStop, lengths[place] >= rules.wide];
      if (has.broken_word(own)) return true;
      if (has.field(next) && (has.field(own) || !isFull(place))) return false;
      if (has.continuation(next) || has.open_end(own)) return stopAhead || isFull(place);
      if (Math.max(...lengths.slice(place, place + 3)) > rules.widest) return false;
      if (!stopAhead) return isWide && isFull(place) && isProse(place);
      if (isFull(place)) {
        const followsProse = place > 0 && isFull(place - 1) && isProse(place - 1);
        return isWide || followsProse || isProse(place) || isProse(place + 1);
      }
      const isShort = lengths[place + 1] < rules.wide + (place + 2 === lines.length ? lengths[place] : 0);
      if (lines.length === 2 && has.name_end(next)) return isShort;
      return isShort && isProse(place) && (isProse(place + 1) || has.stop(next));
    };
  }

  return (text) =>
    text.replace(paragraph, (found) => {
      const lines = found.split("\n");
      const wraps = wrapFinder(lines.map((own) => own.match(core)[0]));
      return lines.map((own, place) => (place ? (wraps(place - 1) ? "\n" : BREAK) : "") + own).join("");
    });
}
