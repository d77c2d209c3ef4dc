// Paints the patches that Python makes, and keeps time. The live page and saved HTML share it.

async function unpack(bytes) {
  const inflater = new DecompressionStream("deflate");
  const writer = inflater.writable.getWriter();
  writer.write(bytes);
  writer.close();
  // Gathering the chunks here is quicker than having a Response do it.
  const reader = inflater.readable.getReader();
  const chunks = [];
  for (let next; !(next = await reader.read()).done; ) chunks.push(next.value);
  const whole = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let filled = 0;
  for (const chunk of chunks) {
    whole.set(chunk, filled);
    filled += chunk.length;
  }
  return new Uint32Array(whole.buffer);
}

class Screen {
  constructor(...canvases) {
    this.canvases = new Set(canvases);
    this.paints = 0;
  }

  reset([width, height]) {
    this.image = new ImageData(width, height);
    this.pixels = new Uint32Array(this.image.data.buffer);
  }

  // Each patch builds on the last, so none may be skipped. See patches.py for the layout.
  apply(words) {
    const runs = words[0];
    let to = 0;
    let from = 1 + 2 * runs;
    for (let run = 1; run <= runs; run++) {
      to += words[run];
      for (let left = words[runs + run]; left > 0; left--) this.pixels[to++] = words[from++];
    }
  }

  paint() {
    const { image } = this;
    this.paints++;
    for (const canvas of this.canvases) {
      // Resizing clears a canvas, so it waits until now, when the new picture is ready.
      if (canvas.width !== image.width) canvas.width = image.width;
      if (canvas.height !== image.height) canvas.height = image.height;
      canvas.getContext("2d", { alpha: false }).putImageData(image, 0, 0);
      canvas.dataset.painted = this.paints;
    }
  }
}

// Progress from 0 to 1 goes by the wall clock, so slow frames are dropped and time is kept.
class Clock {
  constructor(from, seconds, began = performance.now()) {
    Object.assign(this, { from, seconds, began });
  }

  progress(now) {
    return Math.min(this.from + Math.max(now - this.began, 0) / 1000 / this.seconds, 1);
  }
}
