// The controls that step through an animation. The slider has a position for each step and, unless
// the result is withheld, one more for the finished figure. Its step is null.

const PLAYER_ICONS = {
  Play: "M8 5v14l11-7z",
  Pause: "M6 5h4v14H6zm8 0h4v14h-4z",
  back: "M6 6h2v12H6zm3.5 6 8.5 6V6z",
  forward: "M16 6h2v12h-2zM6 18l8.5-6L6 6z",
};
const SPEEDS = [0.25, 0.5, 1, 2, 4].map((speed) =>
  `<option value="${speed}" ${speed === 1 ? "selected" : ""}>${speed}×</option>`
);

function playerIcon(name) {
  return `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${PLAYER_ICONS[name]}"/></svg>`;
}

export class Player {
  // `onShow` hears of every step shown, and `onSettle` of one at which the user has come to rest.
  constructor(parent, onShow, onSettle) {
    Object.assign(this, { onShow, onSettle, step: null });
    this.bar = parent.appendChild(document.createElement("div"));
    this.bar.className = "player";
    this.bar.innerHTML = `
      <button class="toggle" title="Play or pause the animation"></button>
      <button aria-label="Step back" title="One step back">${playerIcon("back")}</button>
      <button aria-label="Step forward" title="One step forward">${playerIcon("forward")}</button>
      <input type="range" min="0" aria-label="Step" title="Drag to any step">
      <select aria-label="Speed" title="How fast the animation plays">${SPEEDS.join("")}</select>
      <output aria-live="off"></output>`;
    const [toggle, back, forward, slider, speed, label] = this.bar.children;
    Object.assign(this, { toggle, slider, speed, label });
    toggle.onclick = () => (this.timer ? this.rest() : this.play());
    back.onclick = () => this.move(-1);
    forward.onclick = () => this.move(1);
    slider.oninput = () => this.pause(this.stepAt(slider.valueAsNumber));
    slider.onchange = () => this.settle(this.stepAt(slider.valueAsNumber));
  }

  // `chosen` is the step at which the finished figure rests, and `seconds` how long each is shown.
  load({ labels, finalLabel, chosen, seconds }) {
    const evenly = () => 1 / Math.min(8, Math.max(1, labels.length / 6));
    Object.assign(this, { labels, finalLabel, chosen, seconds: seconds ?? evenly });
    this.slider.max = this.end = labels.length - (finalLabel ? 0 : 1);
  }

  stepAt(position) {
    return position < this.labels.length ? position : null;
  }

  move(by) {
    const from = this.step ?? this.chosen ?? (by > 0 ? -1 : this.end);
    this.settle(this.stepAt(Math.max(0, Math.min(this.end, from + by))));
  }

  play() {
    let position = (this.step ?? this.end) >= this.end ? 0 : this.step;
    let then = performance.now();
    this.timer = setInterval(() => {
      const now = performance.now();
      const passed = (Math.min(now - then, 500) / 1000) * this.speed.value;
      position += passed / this.seconds(Math.floor(position));
      then = now;
      if (position >= this.end) this.settle(this.stepAt(this.end));
      else if (Math.floor(position) !== this.step) this.show(Math.floor(position));
    }, 20);
    this.show(position);
  }

  rest() {
    if (this.timer) this.settle(this.step);
  }

  pause(step) {
    this.stop();
    this.show(step);
  }

  stop() {
    clearInterval(this.timer);
    this.timer = null;
  }

  settle(step) {
    this.pause(step);
    this.onSettle(step);
  }

  show(step) {
    this.step = step;
    this.slider.value = step ?? this.end;
    const action = this.timer ? "Pause" : "Play";
    // Replacing the button's content between a press and its release would swallow the click.
    if (this.toggle.textContent !== action) this.toggle.innerHTML = playerIcon(action) + action;
    const words = this.labels[step] ?? this.finalLabel;
    this.label.textContent = this.label.title = this.slider.ariaValueText = words;
    this.onShow(step);
  }
}
