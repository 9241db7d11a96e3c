// The offer to convert a read-only source.

import { ask } from './api.js';
import { button, byId, fill, h, toast } from './dom.js';
import { openDialog } from './saving.js';
import { change, complain, on, state } from './store.js';
import { baseName } from './units.js';

let isConverting = false;

async function convert() {
  isConverting = true;
  draw();
  const reply = await change(() => ask('convert', {})).catch(complain);
  isConverting = false;
  draw();
  const lines = reply?.lost.slice(0, 200).map((line) => h('li', {}, line));
  if (lines?.length) openDialog('Converted, but for these', [h('ul', { class: 'plain' }, ...lines)]);
  else if (reply) toast('converted, and ready to edit');
}

function draw() {
  const { sources, convert_path } = state.catalogue;
  const last = sources.findLast((source) => source.on_host);
  const isReadOnly = last && !sources.some((source) => source.writable);
  const offer = convert_path
    ? button({ disabled: isConverting, 'data-key': 'convert' }, convert, isConverting ? 'Converting…' : `Convert into ${convert_path}`)
    : h('code', {}, 'tocsin convert SOURCE -o FOLDER');
  fill(byId('conversion'), isReadOnly && h('p', {}, `${baseName(last.path)} is read-only. To edit it, convert it to Tocsin’s XML.`, offer));
}

export function startConvert() {
  on(['catalogue'], draw);
}
