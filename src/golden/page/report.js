"use strict";

const DIFFERENT_COLOR = [230, 0, 60, 255];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const fromTemplate = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);
const percent = (part, whole) => `${(100 * part) / whole}%`;

function element(tag, className) {
  return Object.assign(document.createElement(tag), { className });
}

// Four bytes a pixel. Null for a picture that is linked and not embedded, which a page on disk may show but not read.
function readPixels(image, x, y, width, height) {
  const context = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
  context.drawImage(image, -x, -y);
  try {
    return context.getImageData(0, 0, width, height).data;
  } catch {
    return null;
  }
}

// Where the middle one of the runs of different pixels starts. At an edge, the zoom shows more than one flat colour.
function placeOfInterest(diff) {
  const { naturalWidth: width, naturalHeight: height } = diff;
  const bytes = readPixels(diff, 0, 0, width, height) ?? [];
  const isMarked = (pixel) => DIFFERENT_COLOR.every((value, channel) => bytes[4 * pixel + channel] === value);
  const starts = [];
  for (let pixel = 0; pixel < bytes.length / 4; ++pixel) {
    if (isMarked(pixel) && !isMarked(pixel - 1)) starts.push(pixel);
  }
  const index = starts[starts.length >> 1];
  return index === undefined ? [width >> 1, height >> 1] : [index % width, Math.floor(index / width)];
}

// The difference picture is large enough for both of the others, so it sets the scale.
function setUpSlider(figure, [expected, actual, diff]) {
  const wipe = figure.querySelector(".wipe");
  const range = figure.querySelector("input");
  const copyOf = (image) => {
    const copy = image.cloneNode();
    copy.style.width = percent(image.naturalWidth, diff.naturalWidth);
    return copy;
  };
  const over = element("div", "over");
  over.append(copyOf(actual));
  wipe.append(copyOf(expected), over);
  wipe.style.aspectRatio = `${diff.naturalWidth} / ${diff.naturalHeight}`;
  wipe.classList.toggle("enlarged", wipe.clientWidth > diff.naturalWidth);

  const show = () => wipe.style.setProperty("--split", `${range.value}%`);
  const drag = (event) => {
    const box = wipe.getBoundingClientRect();
    range.value = (100 * (event.clientX - box.left)) / box.width;
    show();
  };
  range.addEventListener("input", show);
  wipe.addEventListener("pointerdown", (event) => {
    wipe.setPointerCapture(event.pointerId);
    drag(event);
  });
  wipe.addEventListener("pointermove", (event) => wipe.hasPointerCapture(event.pointerId) && drag(event));
}

// One picture's magnified view, and the marker on the picture that shows where it looks.
class Lens {
  constructor(image, parent) {
    this.image = image;
    const view = parent.appendChild(fromTemplate("lens"));
    view.querySelector("span").textContent = image.alt;
    this.canvas = view.querySelector("canvas");
    this.readout = view.querySelector("output");
    this.marker = element("div", "marker");
    const frame = element("div", "frame");
    image.replaceWith(frame);
    frame.append(image, this.marker);
  }

  show(x, y, magnification) {
    const { image, canvas } = this;
    const side = (canvas.width = canvas.height = Math.round(canvas.clientWidth * devicePixelRatio));
    const cell = Math.round(magnification * devicePixelRatio);
    const corner = (side - cell) >> 1;
    const reach = Math.ceil(corner / cell);
    const span = 2 * reach + 1;
    const start = corner - reach * cell;

    const context = canvas.getContext("2d");
    context.imageSmoothingEnabled = false;
    context.drawImage(image, x - reach, y - reach, span, span, start, start, span * cell, span * cell);
    context.fillStyle = "#80808040";
    for (let line = start; magnification >= 8 && line < side; line += cell) {
      context.fillRect(line, 0, 1, side);
      context.fillRect(0, line, side, 1);
    }
    ["#fff", "#000"].forEach((color, ring) => {
      context.strokeStyle = color;
      context.strokeRect(corner - ring - 0.5, corner - ring - 0.5, cell + 2 * ring + 2, cell + 2 * ring + 2);
    });

    Object.assign(this.marker.style, {
      left: percent(x - reach, image.naturalWidth),
      top: percent(y - reach, image.naturalHeight),
      width: percent(span, image.naturalWidth),
      height: percent(span, image.naturalHeight),
    });
  }

  read(x, y) {
    const inside = x < this.image.naturalWidth && y < this.image.naturalHeight;
    this.readout.textContent = inside ? (readPixels(this.image, x, y, 1, 1)?.join(" ") ?? "") : "outside";
  }
}

function pixelUnder(event, image) {
  const box = image.getBoundingClientRect();
  return [
    Math.floor(((event.clientX - box.left) / box.width) * image.naturalWidth),
    Math.floor(((event.clientY - box.top) / box.height) * image.naturalHeight),
  ];
}

function setUpZoom(figure, images) {
  const diff = images[2];
  const lenses = images.map((image) => new Lens(image, figure.querySelector(".lenses")));
  const range = figure.querySelector("input");
  let place;

  const look = ([x, y]) => {
    place = [clamp(x, 0, diff.naturalWidth - 1), clamp(y, 0, diff.naturalHeight - 1)];
    figure.querySelector(".place").textContent = `pixel ${place}`;
    figure.querySelector(".scale").textContent = `${range.value}\u00d7`;
    for (const lens of lenses) lens.show(...place, range.valueAsNumber);
    for (const lens of lenses.slice(0, 2)) lens.read(...place);
  };
  for (const image of images) {
    image.addEventListener("pointermove", (event) => {
      if (!figure.classList.contains("held")) look(pixelUnder(event, image));
    });
    image.addEventListener("click", (event) => {
      figure.classList.toggle("held");
      figure.focus({ preventScroll: true });
      look(pixelUnder(event, image));
    });
  }
  figure.addEventListener("keydown", (event) => {
    const step = ARROWS[event.key];
    if (!step || event.target === range) return;
    event.preventDefault();
    look([place[0] + step[0], place[1] + step[1]]);
  });
  range.addEventListener("input", () => look(place));
  look(placeOfInterest(diff));
}

async function setUpPictures(pictures) {
  const images = [...pictures.querySelectorAll("img")];
  for (const image of images) image.loading = "eager";
  await Promise.all(images.map((image) => image.decode()));
  const largest = images.at(-1);
  pictures.parentElement.style.setProperty("--aspect", largest.naturalWidth / largest.naturalHeight);
  for (const image of images) {
    image.parentElement.style.setProperty("--share", image.naturalWidth / largest.naturalWidth);
    image.parentElement.classList.toggle("enlarged", image.clientWidth > image.naturalWidth);
  }
  if (images.length < 3) return;

  const inspector = fromTemplate("inspector");
  pictures.after(inspector);
  setUpSlider(inspector.querySelector(".slider"), images);
  setUpZoom(inspector.querySelector(".zoom"), images);
}

function addCopyButton(command) {
  const code = command.querySelector("code");
  const button = command.appendChild(element("button", ""));
  button.textContent = "Copy";
  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(code);
    await navigator.clipboard?.writeText(code.textContent);
    button.textContent = navigator.clipboard ? "Copied" : "Selected";
  });
}

// A long report decodes only the pictures that are near the window.
const nearWindow = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      nearWindow.unobserve(target);
      setUpPictures(target);
    }
  },
  { rootMargin: "2000px" },
);
document.querySelectorAll(".pictures").forEach((pictures) => nearWindow.observe(pictures));
document.querySelectorAll(".command").forEach(addCopyButton);
