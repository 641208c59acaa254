// What is on screen as a file, drawn afresh in ink on white.
import { drawCurves } from "./curves.js";
import { bold, html, label, shortened, svg, widthOf } from "./dom.js";
import { drawFamilies } from "./families.js";
import { legendEntries, SAMPLE_WIDTH } from "./legend.js";

const SHEET = { width: 1100, margin: 20, curves: 800, families: 236, panels: 380 };

// The view of models is laid out by the page, so each of its parts is copied from where it lies.
function traced(panels) {
  const { left, top, width, height } = panels.getBoundingClientRect();
  const boxOf = (thing) => {
    const box = thing.getBoundingClientRect();
    return { x: box.left - left, y: box.top - top, width: box.width, height: box.height };
  };
  const copy = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return wordsOf(node, boxOf);
    const [style, box] = [getComputedStyle(node), boxOf(node)];
    if (!box.width || box.y > height || node.matches(".ballot button")) return null;
    if (node.matches("svg")) return drawingOf(node, box);
    if (node.matches("canvas")) {
      const look = {
        preserveAspectRatio: "none",
        style: `image-rendering: ${style.imageRendering}`,
      };
      return svg("image", { ...box, ...look, href: node.toDataURL(), opacity: style.opacity });
    }
    const outline = style.boxShadow.match(/^.*\)/)?.[0];
    return svg("g", {}, [
      svg("rect", {
        ...box,
        rx: 3,
        fill: style.backgroundColor,
        stroke: outline,
        "stroke-width": 3,
      }),
      [...node.childNodes].map(copy),
    ]);
  };
  return svg("svg", { width, height }, copy(panels));
}

function wordsOf(node, boxOf) {
  const { fontSize, fontWeight, fontFamily } = getComputedStyle(node.parentNode);
  const look = { "font-size": fontSize, "font-weight": fontWeight, "font-family": fontFamily };
  if (node.parentNode.matches(".face b")) look.fill = "white";
  return [...node.data.matchAll(/\S+/g)].map(({ 0: word, index }) => {
    const range = new Range();
    range.setStart(node, index);
    range.setEnd(node, index + word.length);
    const { x, y, width, height } = boxOf(range);
    return label(x, y + 0.78 * height, { ...look, textLength: width }, word);
  });
}

// The rings around examples are drawn by the style sheet, which a file does not have.
function drawingOf(drawing, box) {
  const copy = drawing.cloneNode(true);
  const rings = [...drawing.querySelectorAll(".map circle")].map((ring) => getComputedStyle(ring));
  rings.forEach(({ stroke, strokeWidth, color }, index) => {
    const style = `fill: none; stroke: ${stroke === color ? "currentColor" : stroke}`;
    copy.children[index].firstChild.style = `${style}; stroke-width: ${strokeWidth}`;
  });
  for (const [name, value] of Object.entries(box)) copy.setAttribute(name, value);
  return copy;
}

function sheet(scene, caption, onScreen) {
  const { margin, curves, families, panels } = SHEET;
  const { record } = scene.search;
  const at = (x, y, ...children) => svg("g", { transform: `translate(${x} ${y})` }, ...children);
  let [x, y] = [0, 76];
  const listed = legendEntries(scene).filter(({ name }) => scene.isShown(name));
  const legend = listed.map(({ text, sample }) => {
    const room = SAMPLE_WIDTH + 16 + widthOf(text);
    if (x && x + room > curves) [x, y] = [0, y + 22];
    x += room;
    return at(margin + x - room, y, sample, label(SAMPLE_WIDTH + 6, 12, {}, text));
  });
  const models = scene.isModels && traced(onScreen);
  const top = y + 26;
  const [width, height] = models
    ? [onScreen.offsetWidth + 2 * margin, onScreen.offsetHeight + 76 + margin]
    : [SHEET.width, top + panels + margin];
  const style = { color: scene.look.ink, "font-family": "Arial, sans-serif", "font-size": 14 };
  return svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, ...style }, [
    label(margin, 34, { "font-size": 18 }, bold(shortened(record.title, 0.75 * width))),
    label(margin, 56, { opacity: 0.75 }, shortened(caption, width + 100)),
    models ? at(margin, 76, models) : [
      legend,
      at(margin, top, drawCurves(scene, curves, panels).element),
      label(width - margin - families, y + 12, {}, bold(record.groups.heading)),
      at(width - margin - families, top, drawFamilies(scene, families, panels)),
    ],
  ]);
}

async function rasterised(drawing) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(drawing)}`;
  await image.decode();
  const canvas = html("canvas", { width: 2 * image.width, height: 2 * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return await new Promise((resolve) => canvas.toBlob(resolve));
}

export async function download(scene, ending, onScreen) {
  const { search, step, query, words } = scene;
  const size = query.size === search.query.size ? null : `${words.size} ${query.size}`;
  const caption = [size ? search.caption_without_size : search.record.caption, size];
  const said = [...caption, search.record.moves[step]].filter(Boolean).join(" · ");
  const picture = sheet(scene, said, onScreen);
  picture.prepend(svg("rect", { width: "100%", height: "100%", fill: "white" }));
  const drawing = new XMLSerializer().serializeToString(picture);
  const file = ending === "png"
    ? await rasterised(drawing)
    : new Blob([drawing], { type: "image/svg+xml" });
  const name = `${search.file_stem}${step === null ? "" : `-step-${step + 1}`}.${ending}`;
  const link = html("a", { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
