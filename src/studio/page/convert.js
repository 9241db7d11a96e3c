// Converting a read-only source: the offer, the progress, and opening what an earlier conversion left.

import { ask, inTurn, sleep } from './api.js';
import { button, byId, fill, h, toast } from './dom.js';
import { openDialog } from './saving.js';
import { change, complain, on, state } from './store.js';
import { baseName, counted } from './units.js';

/** @import { Conversion } from './types.js' */

const POLL_MS = 150;
const MOST_LOST_LISTED = 200;

/** @type {Conversion | null} null until the server has said */
let conversion = null;
/** This page's own request is under way. Another page, or this one before a reload, may have begun one too. */
let isAsked = false;

// These last, because a button that is replaced between the press and the release is never clicked.
const bar = h('progress', { 'aria-label': 'Converted so far' });
const count = h('span');
const cancel = button({}, () => ask('conversion', { cancel: true }).then(({ is_running }) => (cancel.disabled = is_running), complain), 'Cancel');
const progress = h('p', {}, 'Converting', bar, cancel, count);

const isConverting = () => isAsked || Boolean(conversion?.is_running);

/** The last source, if none can be edited. */
function readOnlySource() {
  const { sources } = state.catalogue;
  return sources.some((source) => source.writable) ? undefined : sources.findLast((source) => source.on_host);
}

const watch = inTurn(async () => {
  for (let sweep = !conversion; readOnlySource(); sweep = false, await sleep(POLL_MS)) {
    conversion = await ask('conversion', { sweep }).catch(() => null);
    if (!isConverting()) break;
    draw();
  }
  draw();
});

const open = () => change(() => ask('open_converted', {}));

async function convert() {
  [isAsked, cancel.disabled] = [true, false];
  const converted = ask('convert', {});
  draw();
  cancel.focus();
  void watch();
  try {
    const { is_cancelled, lost } = await converted;
    if (!is_cancelled) await open();
    const lines = lost.slice(0, MOST_LOST_LISTED).map((line) => h('li', {}, line));
    if (is_cancelled) toast('cancelled, and nothing was left behind');
    else if (lines.length) openDialog('Converted, but for these', [h('ul', { class: 'plain' }, ...lines)]);
    else toast('converted, and ready to edit');
  } catch (error) {
    complain(error);
  }
  isAsked = false;
  await watch();
}

/** @param {string} name of the source */
function offerOf(name) {
  const folder = state.catalogue.convert_path;
  const advice = `${name} is read-only. To edit it, convert it to Tocsin’s XML.`;
  if (!folder) return h('p', {}, advice, h('code', {}, 'tocsin convert SOURCE -o FOLDER'));
  if (!conversion?.is_there) return h('p', {}, advice, button({ 'data-key': 'convert' }, convert, `Convert into ${folder}`));
  const warning = `${name} is read-only, and these are its own values. It has been converted before, and any edits are in that folder.`;
  return h('p', {}, warning, button({ class: 'primary', 'data-key': 'convert' }, () => open().catch(complain), `Open ${folder}`));
}

function draw() {
  const source = readOnlySource();
  if (!source || !isConverting()) {
    fill(byId('conversion'), source && conversion && offerOf(baseName(source.path)));
    return;
  }
  const { done = 0, total = 0 } = conversion ?? {};
  if (total) bar.value = done / total;
  else bar.removeAttribute('value');
  count.textContent = total ? `${done.toLocaleString('en')} of ${counted(total, 'file')}` : '';
  if (!progress.isConnected) fill(byId('conversion'), progress);
}

export function startConvert() {
  on(['catalogue'], watch);
}
