// Draws the marks and their key. `look` comes with the export, so they are those of tfner's reports.

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

export function view(result, key, look) {
  document.head.append(element("style", {}, look.style));
  const style = (label) => `background-color: ${look.labels[label].colour}`;

  function sentence({ text, entities }) {
    const span = element("span");
    let position = 0;
    for (const { start, end, label, score } of entities) {
      const className = score < look.unsure.below ? "tfner unsure" : "tfner";
      const title = `${label} ${score.toFixed(2)}`;
      const mark = element("mark", { className, title, style: style(label) }, text.slice(start, end));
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
