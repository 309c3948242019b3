const [input, status, result] = ["text", "status", "result"].map((id) => document.getElementById(id));

function show(text, entities, labels) {
  result.replaceChildren();
  let position = 0;
  for (const { start, end, label, score } of entities) {
    const mark = document.createElement("mark");
    mark.textContent = text.slice(start, end);
    mark.dataset.label = label;
    mark.title = score.toFixed(2);
    mark.style.background = `hsl(${labels.indexOf(label) * 137}, 80%, 85%)`;
    result.append(text.slice(position, start), mark);
    position = end;
  }
  result.append(text.slice(position));
  status.textContent = `Entities: ${entities.length}`;
}

try {
  const { loadTagger } = await import("./tagger.js");
  const { tag, labels } = await loadTagger("model");
  let shown;
  const update = async () => {
    const text = input.value;
    if (text !== shown) show(text, await tag(text), labels);
    shown = text;
  };
  // A session runs one call at a time, so keystrokes queue up.
  let queue = update();
  input.addEventListener("input", () => (queue = queue.then(update, update)));
} catch (error) {
  status.textContent = `Cannot start: ${error.message}. Run npm install, and export a Twinet to ./model.`;
}
