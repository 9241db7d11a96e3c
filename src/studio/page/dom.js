// Making elements. Text only ever goes in as text, and the page's policy forbids any other way.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined>} [attributes]
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined && value !== false) element.setAttribute(name, value === true ? '' : String(value));
  element.append(...present(children));
  return element;
}

/** @param {Child[]} children */
function present(children) {
  return /** @type {(Node | string)[]} */ (children.filter(Boolean));
}

/**
 * Replaces an element's children, and gives the focus back to the one with the same `data-key`.
 * @param {HTMLElement} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  const active = document.activeElement;
  const key = active instanceof HTMLElement && element.contains(active) ? active.dataset.key : undefined;
  element.replaceChildren(...present(children));
  const heir = key === undefined ? null : element.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

/**
 * @template {HTMLElement} [Kind=HTMLElement]
 * @param {string} id
 * @param {new () => Kind} [kind]
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof (kind ?? HTMLElement))) throw new Error(`the page has no #${id}`);
  return /** @type {Kind} */ (element);
}

/** @param {string} name one of the symbols in index.html */
export function icon(name) {
  const space = 'http://www.w3.org/2000/svg';
  const svg = document.createElementNS(space, 'svg');
  svg.setAttribute('aria-hidden', 'true');
  svg.appendChild(document.createElementNS(space, 'use')).setAttribute('href', `#icon-${name}`);
  return svg;
}

/**
 * @param {Record<string, string | number | boolean | undefined>} attributes
 * @param {(event: MouseEvent) => unknown} act
 * @param {Child[]} children
 */
export function button(attributes, act, ...children) {
  const element = h('button', { type: 'button', ...attributes }, ...children);
  element.addEventListener('click', act);
  return element;
}

/** @param {string} name @param {string} label @param {() => unknown} act @param {string} [key] */
export function iconButton(name, label, act, key) {
  return button({ class: 'icon', title: label, 'aria-label': label, 'data-key': key }, act, icon(name));
}

/** A name that `shortenNames` can cut in its middle. @param {string} text */
export const nameOf = (text) => h('span', { class: 'name' }, h('span', {}, text));

/** Gives each name that is too long for its place a tail, since names often differ only at their ends. @param {HTMLElement} parent */
export function shortenNames(parent) {
  const texts = [...parent.querySelectorAll('.name > span')];
  // All are measured before any is changed, so that the page is laid out once.
  const shares = texts.map((text) => text.clientWidth / text.scrollWidth);
  for (const [index, text] of texts.entries()) {
    const letters = [...(text.textContent ?? '')];
    if (shares[index] < 1) text.parentElement?.setAttribute('data-tail', letters.slice(-Math.ceil((letters.length * shares[index]) / 2)).join(''));
  }
}

let toastTimer = 0;

/** @param {string} text @param {boolean} [isError] */
export function toast(text, isError = false) {
  const element = byId('toast');
  element.textContent = sentence(text);
  element.className = isError ? 'shown error' : 'shown';
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.classList.remove('shown'), isError ? 7000 : 2500);
}

/** @param {string} text as the engine words its messages */
export function sentence(text) {
  return text.replace(/^[a-z](?=[a-z]*[ ,])/, (first) => first.toUpperCase()).replace(/[^.?]$/, '$&.');
}

/**
 * Clears a canvas, and fits it to its place on the screen. Null while it is hidden.
 * @param {HTMLCanvasElement} canvas
 */
export function begin(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const pen = canvas.getContext('2d');
  if (!pen || !width || !height) return null;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  pen.scale(devicePixelRatio, devicePixelRatio);
  const style = getComputedStyle(canvas);
  pen.font = `10px ${style.fontFamily}`;
  /** @param {string} name */
  const colour = (name) => style.getPropertyValue(`--${name}`);
  return { pen, width, height, colour };
}

/** @typedef {NonNullable<ReturnType<typeof begin>>} Sheet */

/**
 * Calls `move` while a press that began on the element is dragged.
 * @param {HTMLElement} element
 * @param {(event: PointerEvent, isFirst: boolean) => void} move
 * @param {() => void} [end]
 */
export function onDrag(element, move, end) {
  element.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    move(event, true);
  });
  element.addEventListener('pointermove', (event) => element.hasPointerCapture(event.pointerId) && move(event, false));
  if (end) element.addEventListener('lostpointercapture', end);
}
