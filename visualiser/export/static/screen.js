// Reads and paints the strokes that views/strokes.py records. It knows nothing of their meaning.

const GRID = 4096;
const [MOVE, CLOSE] = [-32768, -32767];

// Gives a list of drawings. Each has its facts, and `strokes`: a list of [style, points].
async function unpack(view) {
  let bytes = new Uint8Array(view.buffer, view.byteOffset + 1, view.byteLength - 1);
  if (new Uint8Array(view.buffer, view.byteOffset, 1)[0] === "z".charCodeAt(0)) {
    const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
    bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  }
  const headEnd = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const [rows, counts, facts] = JSON.parse(new TextDecoder().decode(bytes.subarray(4, headEnd)));
  const styles = rows.map(([panel, fill, line, width, dashes, cap, isClipped, isSnapped, marker, text]) => (
    { panel, fill, line, width, dashes, cap, isClipped, isSnapped, marker: marker && new Path2D(marker), text }
  ));
  const total = (bytes.length - headEnd) / 2;
  const numbers = new Int16Array(total);
  let [at, before] = [0, []];
  return counts.map((pairs, index) => {
    const strokes = [];
    for (let pair = 0; pair < pairs.length; pair += 2) {
      const style = styles[pairs[pair]];
      const points = numbers.subarray(at, at + pairs[pair + 1]);
      const earlier = before[pair / 2]?.[0] === style ? before[pair / 2][1] : [];
      for (let i = 0; i < points.length; i++, at++) {
        const folded = bytes[headEnd + at] | (bytes[headEnd + total + at] << 8);
        const base = i < earlier.length ? earlier[i] : i > 1 ? points[i - 2] : 0;
        points[i] = base + ((folded >> 1) ^ -(folded & 1));
      }
      strokes.push([style, points]);
    }
    before = strokes;
    return { ...facts[index], strokes };
  });
}

// The axes are painted once, out of sight, and the data over a copy of them. Each frame is painted
// over a copy of that.
class Screen {
  constructor(canvas) {
    this.canvas = canvas;
    [this.bareAxes, this.background] = [1, 2].map(() => document.createElement("canvas"));
    this.paints = 0;
  }

  // `scale` is CSS pixels for each of the layout's.
  setBackground(axes, still, scale) {
    const density = Math.min(devicePixelRatio, 3);
    const areAxesSame = axes === this.axes && scale * density === this.zoom;
    if (areAxesSame && still === this.still) return;
    Object.assign(this, { axes, still, zoom: scale * density });
    if (!areAxesSame) this.paintAxes(density);
    const context = this.background.getContext("2d", { alpha: false });
    context.drawImage(this.bareAxes, 0, 0);
    this.draw(context, still);
  }

  paintAxes(density) {
    const [width, height] = this.axes.size.map((side) => Math.round(side * this.zoom));
    for (const canvas of [this.canvas, this.bareAxes, this.background]) {
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    }
    Object.assign(this.canvas.style, { width: `${width / density}px`, height: `${height / density}px` });
    const context = this.bareAxes.getContext("2d", { alpha: false });
    context.fillStyle = "white";
    context.fillRect(0, 0, width, height);
    this.draw(context, this.axes);
  }

  paint(frame) {
    const context = this.canvas.getContext("2d", { alpha: false });
    context.drawImage(this.background, 0, 0);
    this.draw(context, frame);
    this.canvas.dataset.painted = ++this.paints;
  }

  draw(context, { strokes }) {
    for (const [style, points] of strokes) {
      const box = style.panel < 0 ? [0, 0, ...this.axes.size] : this.axes.panels[style.panel].box;
      const [left, top, width, height] = box.map((side) => side * this.zoom);
      const thickness = style.isSnapped ? Math.max(Math.round(style.width * this.zoom), 1) : style.width * this.zoom;
      const snap = style.isSnapped && !style.fill ? (at) => Math.round(at) + (thickness % 2) / 2 : (at) => at;
      const x = (i) => snap(left + (points[i] * width) / GRID);
      const y = (i) => snap(top + height - (points[i + 1] * height) / GRID);
      context.save();
      if (style.isClipped) {
        context.beginPath();
        context.rect(...[left, top, width, height].map(Math.round));
        context.clip();
      }
      if (style.fill) context.fillStyle = style.fill;
      if (style.line) Object.assign(context, { strokeStyle: style.line, lineCap: style.cap, lineJoin: "round" });
      if (style.text) this.write(context, style.text, x(0), y(0));
      else if (style.marker) this.mark(context, style, points, x, y);
      else this.trace(context, style, points, x, y, thickness);
      context.restore();
    }
  }

  trace(context, style, points, x, y, thickness) {
    context.beginPath();
    for (let i = 0, isNew = true; i < points.length; i += 2) {
      if (points[i] === CLOSE) context.closePath();
      else if (points[i] !== MOVE) isNew ? context.moveTo(x(i), y(i)) : context.lineTo(x(i), y(i));
      isNew = points[i] === MOVE;
    }
    if (style.fill) context.fill();
    if (!style.line) return;
    context.lineWidth = thickness;
    context.setLineDash(style.dashes.map((length) => length * this.zoom));
    context.stroke();
  }

  mark(context, style, points, x, y) {
    context.lineWidth = style.width;
    for (let i = 0; i < points.length; i += 2) {
      context.setTransform(this.zoom, 0, 0, this.zoom, x(i), y(i));
      if (style.fill) context.fill(style.marker);
      if (style.line) context.stroke(style.marker);
    }
  }

  write(context, [words, size, weight, angle, alignment, mostWidth], x, y) {
    context.setTransform(this.zoom, 0, 0, this.zoom, x, y);
    context.rotate((-angle * Math.PI) / 180);
    context.font = `${weight} ${size}px system-ui, "DejaVu Sans", sans-serif`;
    context.textAlign = alignment;
    context.fillText(words, 0, 0, mostWidth * 1.03);
  }
}
