// Draws the marks and their key. `look` comes with the export, so they are those of tfner's reports.

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

// A browser breaks a line at a line feed alone. The text keeps its length.
const withBreaks = (text) => text.replace(/[\v\f\x1c-\x1e\x85\u2028\u2029]/g, "\n");

// Scrolls no further than it must to show this offset of the text.
export function reveal(result, offset) {
  const texts = document.createTreeWalker(result, NodeFilter.SHOW_TEXT);
  while (texts.nextNode() && offset > texts.currentNode.length) offset -= texts.currentNode.length;
  if (offset > (texts.currentNode.length ?? -1)) return; // the text has been edited again
  const [place, marker] = [new Range(), element("span", { style: "scroll-margin: 2em" }, "\u200b")];
  place.setStart(texts.currentNode, offset);
  place.insertNode(marker);
  marker.scrollIntoView({ block: "nearest" });
  marker.remove();
}

export function view(result, key, look) {
  document.head.append(element("style", {}, look.style));
  const style = (label) => `background-color: ${look.labels[label].colour}`;

  function sentence({ text: given, entities }) {
    const [text, span] = [withBreaks(given), element("span")];
    let position = 0;
    for (const { start, end, label, score } of entities) {
      const className = score < look.unsure.below ? "tfner unsure" : "tfner";
      const title = `${label} ${score.toFixed(2)}`;
      const mark = element("mark", { className, title, tabIndex: 0, style: style(label) }, text.slice(start, end));
      mark.dataset.label = label;
      span.append(text.slice(position, start), mark);
      position = end;
    }
    span.append(text.slice(position));
    return span;
  }

  const entry = (name, properties, meaning) => element("span", {}, element("span", properties, name), ` ${meaning}`);

  return ({ first, removed, added, counts }) => {
    const [stale, fresh] = [new Range(), new DocumentFragment()];
    stale.setStart(result, first);
    stale.setEnd(result, first + removed);
    stale.deleteContents();
    for (const passage of added) fresh.append(sentence(passage));
    result.insertBefore(fresh, result.childNodes[first] ?? null);

    key.replaceChildren(...counts.sort(([, a], [, b]) => b - a).map(([label, count]) =>
      entry(`${label} ${count}`, { className: "tfner", style: style(label) }, look.labels[label].meaning)));
    if (result.querySelector(".unsure")) key.append(entry("Unsure?", { className: "tfner unsure" }, look.unsure.meaning));
  };
}
