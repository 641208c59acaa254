// Canvases whose pixels are examples or the cells of a map. The page shows through faint ones.
import { html } from "./dom.js";

export function channelsOf(colour) {
  return [1, 3, 5].map((start) => parseInt(colour.slice(start, start + 2), 16));
}

// `colourAt` gives a pixel's red, green and blue, and `opacityAt` its opacity from 0 to 1.
export function paint(width, height, colourAt, opacityAt, canvas = html("canvas")) {
  const image = new ImageData(width, height);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const colour = colourAt(pixel);
    for (let channel = 0; channel < 3; channel++) image.data[4 * pixel + channel] = colour[channel];
    image.data[4 * pixel + 3] = 255 * opacityAt(pixel);
  }
  Object.assign(canvas, { width, height }).getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

// At most so many positions, evenly spaced among `count`.
export function spread(count, most) {
  const shown = Math.min(count, most);
  return Array.from({ length: shown }, (_, index) => Math.floor((index * count) / shown));
}
