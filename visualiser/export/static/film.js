// The controls of a saved HTML file.

const film = JSON.parse(document.getElementById("film").textContent);
const [play, back, forward, scrub, counter] = ["play", "back", "forward", "scrub", "counter"].map(
  (id) => document.getElementById(id),
);
const screen = new Screen(document.querySelector("canvas"));
const cells = document.querySelectorAll("tbody td:nth-child(2)");
const last = film.frames.length - 1;
const patches = await Promise.all(
  film.frames.map(({ patch }) => unpack(Uint8Array.from(atob(patch), (c) => c.charCodeAt(0)))),
);
let shown = -1;
let clock = null;

function show(index) {
  if (index === shown) return;
  if (index < shown) shown = -1; // the first patch is a whole picture, so replay from it
  while (shown < index) screen.apply(patches[++shown]);
  screen.paint();
  const frame = film.frames[index];
  frame.cells.forEach((text, row) => (cells[row].textContent = text));
  counter.textContent = frame.counter;
  scrub.value = index;
  scrub.setAttribute("aria-valuetext", frame.counter);
}

function setClock(next) {
  clock = next;
  play.textContent = clock ? "Pause" : "Play";
}

function start() {
  const mine = new Clock(shown === last ? 0 : film.frames[shown].progress, film.seconds);
  setClock(mine);
  requestAnimationFrame(function tick(now) {
    if (clock !== mine) return;
    const progress = clock.progress(now);
    show(progress < 1 ? film.frames.findLastIndex((frame) => frame.progress <= progress) : last);
    if (progress < 1) requestAnimationFrame(tick);
    else setClock(null);
  });
}

function stepBy(direction) {
  setClock(null);
  let index = shown + direction;
  while (film.frames[index] && !Number.isInteger(film.frames[index].position)) index += direction;
  if (film.frames[index]) show(index);
}

play.onclick = () => (clock ? setClock(null) : start());
back.onclick = () => stepBy(-1);
forward.onclick = () => stepBy(1);
scrub.oninput = () => {
  setClock(null);
  show(Number(scrub.value));
};
scrub.max = last;
screen.reset(film.size);
show(last);
