// Looking closely at one card's pictures: the slider, the zoom, and the tour of its differences.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const fromTemplate = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);
const percent = (part, whole) => `${(100 * part) / whole}%`;

function element(tag, className) {
  return Object.assign(document.createElement(tag), { className });
}

// Empty for a picture that is linked and not embedded, which a page on disk may show but not read.
function describePixel(image, x, y) {
  if (x >= image.naturalWidth || y >= image.naturalHeight) return "outside";
  const context = Object.assign(document.createElement("canvas"), { width: 1, height: 1 }).getContext("2d");
  context.drawImage(image, -x, -y);
  try {
    return [...context.getImageData(0, 0, 1, 1).data].map((value, channel) => `${"RGBA"[channel]}\u00a0${value}`).join(" ");
  } catch {
    return "";
  }
}

function setUpSlider(figure, [expected, actual]) {
  const wipe = figure.querySelector(".wipe");
  const range = figure.querySelector("input");
  const over = element("div", "over");
  over.append(actual.cloneNode());
  wipe.append(expected.cloneNode(), over);

  const show = () => {
    figure.querySelector("output").textContent = `${range.value}%`;
    wipe.style.setProperty("--split", `${range.value}%`);
  };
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
  wipe.addEventListener("click", () => range.focus({ preventScroll: true }));
  show();
}

// One picture's magnified view, and the box on the picture that shows where it looks.
class Lens {
  constructor(image, parent, size) {
    Object.assign(this, { image, size });
    const view = parent.appendChild(fromTemplate("lens"));
    view.querySelector("span").textContent = image.alt;
    this.canvas = view.querySelector("canvas");
    this.readout = view.querySelector("output");
    this.box = image.parentElement.appendChild(element("div", "viewed"));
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

    const [width, height] = this.size;
    const edges = [y - reach, width - 1 - x - reach, height - 1 - y - reach, x - reach];
    this.box.style.inset = edges.map((gap, i) => percent(Math.max(gap, 0), i % 2 ? width : height)).join(" ");
    if (!image.closest(".diff")) this.readout.textContent = describePixel(image, x, y);
  }
}

// It takes its room at once, and draws once `load` has been called.
class Inspector {
  constructor(card) {
    this.card = card;
    this.size = ["--width", "--height"].map((name) => Number(card.style.getPropertyValue(name)));
    this.images = [...card.querySelectorAll(".pictures img")];
    this.spots = this.images.map((image) => [...image.parentElement.querySelectorAll(".spot")]);
    this.stop = -1;

    const view = fromTemplate("inspector");
    card.querySelector(".pictures").after(view);
    if (this.images.length === 3) setUpSlider(view.querySelector(".slider"), this.images);
    else view.querySelector(".slider").remove();
    this.zoom = view.querySelector(".zoom");
    this.lenses = this.images.map((image) => new Lens(image, this.zoom.querySelector(".lenses"), this.size));
    this.zoom.querySelector(".key").hidden = this.images.length < 3;
    this.zoom.querySelector(".tour").hidden = this.spots[0].length === 0;
    this.listen();
    this.look(this.size.map((side) => side >> 1));
    this.visit(0);
  }

  async load() {
    for (const image of this.images) image.loading = "eager";
    await Promise.allSettled(this.images.map((image) => image.decode()));
    this.loaded = this.images.every((image) => image.naturalWidth > 0);
    for (const frame of this.card.querySelectorAll(".frame")) {
      frame.classList.toggle("enlarged", frame.clientWidth > this.size[0]);
    }
    this.look(this.place);
  }

  look(place) {
    this.place = place.map((value, axis) => clamp(value, 0, this.size[axis] - 1));
    const magnification = this.zoom.querySelector("input").valueAsNumber;
    this.zoom.querySelector(".place").textContent = `x ${this.place[0]}, y ${this.place[1]}`;
    this.zoom.querySelector(".scale").textContent = `${magnification}\u00d7`;
    if (this.loaded) for (const lens of this.lenses) lens.show(...this.place, magnification);
  }

  visit(stop) {
    const count = this.spots[0].length;
    if (count === 0) return;
    this.stop = (stop + count) % count;
    for (const spots of this.spots) spots.forEach((spot, i) => spot.classList.toggle("current", i === this.stop));
    const spot = this.spots[0][this.stop];
    this.zoom.querySelector(".tour output").textContent = `${this.stop + 1} of ${count}: ${spot.title}`;
    this.look([Number(spot.dataset.x), Number(spot.dataset.y)]);
  }

  step(by) {
    this.zoom.classList.add("held");
    this.visit(this.stop + by);
  }

  listen() {
    const { zoom } = this;
    for (const frame of this.images.map((image) => image.parentElement)) {
      const lookUnder = ({ clientX, clientY }) => {
        const box = frame.getBoundingClientRect();
        const share = [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
        this.look(share.map((value, axis) => Math.floor(value * this.size[axis])));
      };
      frame.addEventListener("pointermove", (event) => zoom.classList.contains("held") || lookUnder(event));
      frame.addEventListener("click", (event) => {
        zoom.classList.toggle("held");
        zoom.focus({ preventScroll: true });
        lookUnder(event);
      });
    }
    zoom.addEventListener("keydown", (event) => {
      const step = ARROWS[event.key];
      if (!step || event.target !== zoom) return;
      event.preventDefault();
      this.look(this.place.map((value, axis) => value + step[axis]));
    });
    zoom.querySelector("input").addEventListener("input", () => this.look(this.place));
    zoom.querySelector(".back").addEventListener("click", () => this.step(-1));
    zoom.querySelector(".forward").addEventListener("click", () => this.step(1));
  }
}
