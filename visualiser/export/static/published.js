// A page with no Python behind it. Every run is in the file already, so this only chooses and paints.

const page = JSON.parse(document.getElementById("gd-page").textContent);
const unpacked = new Map();

function drawings(index) {
  const bytes = () => Uint8Array.from(atob(page.packs[index]), (letter) => letter.charCodeAt(0));
  if (!unpacked.has(index)) unpacked.set(index, unpack(bytes()));
  return unpacked.get(index);
}

let stage = page.words ? "asking" : "answered";
let [chosen, tab, turn] = [page.own, "", 0];
const place = () => page[stage] ?? page.places[chosen];

const shell = new Shell(document.body.appendChild(element("main")), {
  resized: () => showPicture(),
  onward: (by) => onward(by, true),
}, true);
const player = new Player(shell, {
  ended: () => stage === "playing" && enter("answered"),
  shown({ cells }) {
    const rows = shell.place("drawer").querySelectorAll("tbody tr");
    rows.forEach((row, index) => (row.cells[1].textContent = cells[index]));
  },
});
const controls = new Controls(shell, (name, value) => {
  if (name === "again") return enter("asking");
  if (name === "onward") return onward(1);
  chosen = page.slider.values.indexOf(value);
  showPicture(true);
  requestAnimationFrame(showWords); // if the words changed first, the page would be laid out twice
});

// The layouts are for a laptop, for a hall or a phone on its side, and for an upright phone.
function layoutNumber() {
  const { width, height, isPresenting } = shell.room;
  if (width < UPRIGHT_PHONE) return 2;
  return isPresenting || width < 860 ? 1 : 0;
}

async function showPicture(isNew = false) {
  const [mine, now] = [++turn, place()];
  const [[axes], [still], first] = await Promise.all([now.axes[layoutNumber()], now.still, now.first].map(drawings));
  if (mine !== turn) return;
  const position = isNew || player.place !== now ? (stage === "playing" ? 0 : first[0].position) : undefined;
  const frames = position === first[0].position ? first : [...first, ...(await drawings(now.frames))];
  if (mine !== turn) return;
  player.place = now;
  player.load({ axes, still, frames, last: now.last, seconds: now.seconds, position });
  shell.canvas.setAttribute("aria-label", now.description);
  if (stage === "playing" && position === 0) return player.play();
  const all = await drawings(now.frames);
  if (player.place === now) player.add(all);
}

function showWords() {
  const [now, { words, slider, links = {} }] = [place(), page];
  const html = (name, where, value) => value && { name, kind: "html", place: where, value };
  const isAnswered = stage === "answered";
  const anchors = Object.entries(links).map(([text, href]) => element("a", { href, textContent: text }).outerHTML);
  const value = slider && String(+(+slider.values[chosen]).toPrecision(6));
  controls.show([
    html("links", "header", anchors.join("")),
    words && html("scene", "asking", words.scene),
    words && html("question", "asking", words.question),
    words && isAnswered && html("answer", "answer", words.answer),
    words && isAnswered && html("try_this", "answer", words.try_this),
    slider && isAnswered && { ...slider, name: "main", kind: "slider", place: "bar", fixed: true },
    words && { name: isAnswered ? "again" : "onward", kind: "button", place: "onward", once: true, primary: !isAnswered,
      label: { asking: "Reveal", playing: "Show the answer", answered: "Ask again" }[stage] },
    html("verdict", "verdict", now.verdict + (page.remark ? `<p><small>${page.remark}</small></p>` : "")),
    tab && html("table", "drawer", now.table),
  ].filter(Boolean).map((spec) => (spec.kind === "slider" ? { ...spec, handle: chosen, value } : spec)));
  shell.root.dataset.stage = words ? stage : "";
  shell.showTabs(isAnswered ? [["results", "Results"]] : [], isAnswered && tab, (name) => {
    tab = name;
    showWords();
    player.show(player.frame, true);
  });
}

function enter(next) {
  [stage, chosen, tab] = [next, page.own, ""];
  showWords();
  showPicture(true);
  shell.scrollTo({ asking: "header", playing: "picture", answered: "answer" }[stage]);
}

function onward(by, isClicker = false) {
  if (!page.words) return by > 0 ? player.toggle() : player.goTo(0);
  if (by < 0) return stage === "asking" ? history.back() : enter("asking");
  if (stage !== "answered") return enter(stage === "asking" ? "playing" : "answered");
  if (isClicker && page.links["Next lesson"]) location.href = `${page.links["Next lesson"]}#present`;
}

shell.root.classList.add("gd-published");
shell.root.querySelector("h1").textContent = page.title || "Gradient descent";
showWords();
if (location.hash === "#present") shell.present(true);
shell.resized();

// Unpack the rest while nothing else is happening, so that the slider never waits.
setTimeout(async () => {
  for (const each of page.places) await Promise.all([each.axes[layoutNumber()], each.still, each.first].map(drawings));
}, 200);
