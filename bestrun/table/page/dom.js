// Makes elements. Words always go in as text, so that nothing a user typed can become markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) made.setAttribute(name, value);
    else made[name] = value;
  }
  made.append(...children.flat().filter((child) => child || child === 0));
  return made;
}

export function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

export const row = (...children) => element("div", { className: "row" }, ...children);
export const strip = (...children) => element("div", { className: "row strip" }, ...children);
export const label = (words) => element("span", { className: "quiet" }, words);
export const heading = (words) => element("h3", {}, words);
export const paragraph = (words, className = "") => element("p", { className }, words);

// `key` says what the button does. By it, the keyboard's place survives a redraw.
export function button(key, content, onclick, pressed) {
  const state = pressed === undefined ? {} : { "aria-pressed": pressed };
  return element("button", { "data-key": key, onclick, ...state }, content);
}

export function choice(words, options, onChoose) {
  const select = element("select", { "aria-label": words, "data-key": words }, element("option", { value: "" }, words));
  select.append(...options.map(([value, text]) => element("option", { value }, text)));
  select.onchange = () => {
    const { value } = select;
    select.value = "";
    if (value) onChoose(value);
  };
  return select;
}

export function field(words, onEnter, properties = {}) {
  const input = element("input", { placeholder: words, "aria-label": words, "data-key": words, ...properties });
  input.onchange = () => onEnter(input.value.trim());
  return input;
}

export function dot(color) {
  const made = element("span", { className: "dot" });
  made.style.background = color;
  return made;
}

const unfolded = new Set();

export function folded(words, ...children) {
  const ontoggle = (event) => (event.target.open ? unfolded.add(words) : unfolded.delete(words));
  return element("details", { open: unfolded.has(words), ontoggle }, element("summary", {}, words), ...children);
}

export function fill(parent, ...children) {
  const key = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  parent.replaceChildren(...children.flat().filter(Boolean));
  if (key) [...parent.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key)?.focus();
}

// The first click of two may change the page. The second must not land on what has come under the pointer.
export function guardDoubleClicks() {
  let firstKey;
  const guard = (event) => {
    const key = event.target.closest("[data-key]")?.dataset.key;
    if (event.detail <= 1) firstKey = key;
    else if (key !== firstKey) {
      event.stopPropagation();
      event.preventDefault();
    }
  };
  document.addEventListener("click", guard, { capture: true });
}
