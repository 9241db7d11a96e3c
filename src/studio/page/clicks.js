// What a click must not lead to: a second control being pressed, or Space pressing the same one again.

/** A control that is made anew as it is pressed is known by its `data-key`. @param {EventTarget | null} target */
function controlOf(target) {
  const element = target instanceof Element ? target.closest('button, canvas, input, select, label') : null;
  const control = element instanceof HTMLLabelElement ? element.control : element;
  return control instanceof HTMLElement && 'key' in control.dataset ? `${control.dataset.key} ${control.textContent}` : control;
}

/** @type {ReturnType<typeof controlOf>} */
let clicked = null;

/** Whether a control has the focus only because it was clicked, and not by the keyboard. @param {EventTarget | null} target */
export const wasClicked = (target) => controlOf(target) === clicked;

/** A click may move things, as when a row is removed. The rest of a double click is not meant for what came under it. @param {MouseEvent} event */
function guard(event) {
  if (event.type === 'mousedown' && event.detail <= 1) clicked = controlOf(event.target);
  if (event.detail <= 1 || wasClicked(event.target)) return;
  event.preventDefault();
  event.stopPropagation();
}

export function startClicks() {
  for (const type of /** @type {const} */ (['mousedown', 'click', 'dblclick'])) addEventListener(type, guard, true);
  addEventListener('keydown', ({ key }) => key === 'Tab' && (clicked = null), true);
}
