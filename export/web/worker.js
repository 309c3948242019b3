// Tags the newest text that the page has sent, off the page's thread, and sends back what changed.

import { load } from "./loading.js";
import { tagger } from "./tagger.js";

const send = (kind, content) => postMessage({ kind, ...content });
const receiveMessages = () => new Promise((resolve) => setTimeout(resolve));

let newest;
let wake = () => {};
let shown = [];

onmessage = ({ data }) => {
  newest = data;
  wake();
};

// The passages that differ lie between those that the two texts begin and end with.
function sendChange(passages) {
  const [old, now] = [shown, (shown = passages.map((passage) => JSON.stringify(passage)))];
  const most = Math.min(old.length, now.length);
  let [first, last] = [0, 0];
  while (first < most && old[first] === now[first]) first++;
  while (first + last < most && old.at(-1 - last) === now.at(-1 - last)) last++;
  const counts = new Map();
  for (const { label } of passages.flatMap(({ entities }) => entities)) counts.set(label, (counts.get(label) ?? 0) + 1);
  const added = passages.slice(first, now.length - last);
  send("tagged", { first, removed: old.length - first - last, added, counts: [...counts] });
}

async function serve({ rules, run }) {
  const tag = tagger(rules, run);
  send("ready", { look: rules.look });
  for (;;) {
    if (newest === undefined) await new Promise((resolve) => (wake = resolve));
    const text = newest;
    newest = undefined;
    try {
      const passages = await tag(text, async (done, total) => {
        send("tagging", { done, total });
        await receiveMessages();
        return newest === undefined;
      });
      if (passages) sendChange(passages);
    } catch (error) {
      send("failed", { message: `This text could not be tagged. Try a shorter one. (${error.message ?? error})` });
    }
  }
}

load("model", send).then(serve).catch(({ message }) => send("failed", { message }));
