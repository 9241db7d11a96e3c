// What the studio does to the files on disk, and whom it answers. These go to the server, with no browser.

import assert from 'node:assert/strict';
import { execFile, execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { build, eventually, folderOf, serve, tocsin, wav } from './rig.js';

/** @import { TestContext } from 'node:test' */
/** @import { Changes, Cue } from '../../src/studio/page/types.js' */

/** @param {TestContext} context @param {string | Buffer} xml @param {Record<string, string | Buffer>} [others] */
async function start(context, xml, others = {}) {
  const folder = folderOf(context, { 'audio.xml': xml, 'a.wav': wav(), 'b.wav': wav(), ...others });
  const studio = await serve(context, folder);
  const file = path.join(folder, 'audio.xml');
  return {
    ...studio,
    folder,
    file,
    read: () => fs.readFileSync(file, 'utf8'),
    /** @param {string} subject as "group cow layer:0" @param {string} key @param {string | null} value */
    set(subject, key, value) {
      const [kind, name, part = ''] = subject.split(' ');
      return studio.ask('edit', { kind, name, part, key, value });
    },
  };
}

/** @param {Changes} reply */
const listed = (reply) => reply.changes.map(({ status, key, value }) => `${status} ${key}=${value}`);

const cow = '<audio>\n  <group name="cow" gain="0.5"><file>a.wav</file></group>\n</audio>\n';

test('saving changes the attributes and no other byte', async (context) => {
  const before =
    '\ufeff\r\n<?xml version="1.0"?>\r\n<audio>\r\n\t<!-- gain="9" é -->\r\n' +
    "\t<GROUP name = 'cow'\r\n\t       Gain\t= '-6dB' priority='3' >\r\n" +
    '\t\t<layer><file>a.wav</file></layer><layer name="x>y"><file>a.wav</file><file weight="2">b.wav</file></layer>\r\n' +
    '\t</GROUP>\r\n\t<class name="calf"/>\r\n</audio>';
  const { ask, set, read, file } = await start(context, before);
  await set('group cow', 'gain', '-3dB');
  await set('group cow', 'priority', null);
  await set('group cow', 'channel', `<"é'&>`);
  await set('group cow layer:1/file:1', 'weight', '5');
  await set('group cow layer:1', 'pitch', '2');
  await set('class calf', 'near', '4');
  await set('bus music', 'gain', '0.5');
  assert.equal(read(), before);
  fs.chmodSync(file, 0o640);
  assert.deepEqual((await ask('save')).changes, []);
  const after = before
    .replace("'-6dB' priority='3' >", `'-3dB' channel='&lt;"é&apos;&amp;>' >`)
    .replace('weight="2"', 'weight="5"')
    .replace('"x>y"', '"x>y" pitch="2"')
    .replace('"calf"/>', '"calf" near="4"/>\r\n\t<bus name="music" parent="master" gain="0.5"/>');
  assert.equal(read(), after);
  assert.equal(fs.statSync(file).mode & 0o777, 0o640);
  assert.deepEqual(fs.readdirSync(path.dirname(file)), ['a.wav', 'audio.xml', 'b.wav']);
});

for (const [encoding, encode] of /** @type {[string, (text: string) => Buffer][]} */ ([
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['utf-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
  ['ISO-8859-1', (text) => Buffer.from(text, 'latin1')],
  ['windows-1252', (text) => Buffer.from(text, 'latin1')],
  // The byte order mark goes over a declaration that an editor left behind.
  ['cp1252', (text) => Buffer.from(`\ufeff${text}`, 'utf8')],
  ['Windows-1252', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
])) {
  test(`a file in ${encoding} stays so`, async (context) => {
    const before = `<?xml version="1.0" encoding="${encoding}"?><!-- é -->\n${cow.replace('cow', 'bébé')}`;
    const { ask, set, file } = await start(context, encode(before));
    await set('group bébé', 'channel', 'é♪');
    await set('bus sound', 'gain', '2');
    await ask('save');
    const after = before.replace('"0.5"', '"0.5" channel="&#233;&#9834;"').replace('</group>', '$&\n  <bus name="sound" parent="master" gain="2"/>');
    assert.deepEqual(fs.readFileSync(file), encode(after));
  });
}

test('undo goes back past a save, and redo forward again', async (context) => {
  const { ask, set, read } = await start(context, cow);
  await set('group cow', 'gain', '0.6');
  await ask('edit', { kind: 'group', name: 'cow', key: 'gain', value: '0.7', merge: true });
  await set('group cow', 'near', '2');
  await ask('save');
  await ask('undo');
  assert.equal((await ask('undo')).can_undo, false);
  await ask('save');
  assert.equal(read(), cow);
  await ask('redo');
  await ask('save');
  assert.equal(read(), cow.replace('0.5', '0.7'));
});

test('a wrong value is refused with its cause, but an old mistake stops no edit and can be mended', async (context) => {
  const { ask, set } = await start(context, cow.replace('gain="0.5"', 'pitch="fast"').replace('a.wav', 'lost.wav'));
  await assert.rejects(set('group cow', 'gain', 'loud'), /gain/);
  await assert.rejects(set('group cow', 'bus', 'efects'), /did you mean "effects"/);
  await assert.rejects(set('group cow', 'gian', '1'), /did you mean "gain"/);
  await assert.rejects(set('group cow', 'channel', 'a\u0001'));
  await assert.rejects(set('group cow layer:3', 'gain', '1'), /there is no group "cow" with layer:3/);
  assert.equal((await ask('changes')).can_undo, false);
  await set('group cow', 'gain', '0.2');
  const errors = async () => (await ask('problems')).problems.filter((each) => each.is_error).map((each) => [each.name, each.line, path.basename(each.file)]);
  assert.deepEqual(await errors(), [['cow', 2, 'audio.xml'], ['cow', 2, 'audio.xml']]);
  await set('group cow', 'pitch', '2');
  assert.equal((await errors()).length, 1);
  assert.ok((await ask('problems')).problems.some((each) => each.message.includes('"b.wav" is unused')));
});

test('edits are saved into the files as they now are, but for one whose element has gone', async (context) => {
  const hen = '<audio><group name="hen"><file>a.wav</file><file>b.wav</file></group></audio>';
  const { ask, set, read, folder } = await start(context, cow, { 'hen.xml': hen });
  await set('group cow', 'gain', '1');
  await set('group hen', 'gain', '0.1');
  await set('group hen file:0', 'weight', '3');
  const theirs = hen.replace('<file>a.wav</file>', '<!-- gone -->');
  fs.writeFileSync(path.join(folder, 'hen.xml'), theirs);
  assert.deepEqual(listed(await ask('save')), ['orphaned weight=3']);
  assert.equal(read(), cow.replace('0.5', '1'));
  assert.equal(fs.readFileSync(path.join(folder, 'hen.xml'), 'utf8'), theirs.replace('"hen"', '"hen" gain="0.1"'));
  fs.writeFileSync(path.join(folder, 'hen.xml'), hen);
  assert.deepEqual(listed(await ask('save')), []);
  assert.equal(fs.readFileSync(path.join(folder, 'hen.xml'), 'utf8'), hen.replace('<file>', '<file weight="3">'));
});

for (const [part, key, first, added] of [
  ['file:0', 'weight', '<file>a.wav</file>', '<file weight="9">b.wav</file>'],
  ['layer:0', 'pitch', '<layer><file>a.wav</file></layer>', '<layer pitch="3"><file>b.wav</file></layer>'],
]) {
  test(`an edit of ${part} is neither undone on nor carried to what has taken its place`, async (context) => {
    const { ask, set, read, file } = await start(context, `<audio><group name="cow">${first}</group></audio>`);
    await set(`group cow ${part}`, key, '2');
    await ask('save');
    const ours = read();
    const theirs = ours.replace('"cow">', `$&${added}`);
    fs.writeFileSync(file, theirs);
    await ask('undo');
    await ask('save');
    assert.equal(read(), `<audio><group name="cow">${added}${first}</group></audio>`);
    await set(`group cow ${part}`, key, '4');
    fs.writeFileSync(file, ours);
    assert.deepEqual(listed(await ask('save')), [`orphaned ${key}=4`]);
    assert.equal(read(), ours);
  });
}

/** @param {string} attributes @param {string} [name] */
const layer = (attributes, name = 'a') => `<layer${attributes}><file>${name}.wav</file></layer>`;

// The edit is of the second layer, and @ is where it must land.
for (const [what, before, after] of /** @type {[string, string[], string[]][]} */ ([
  ['a layer of the same file is put above', [layer('', 'b'), layer(' near="2"')], [layer('', 'b'), layer(''), layer(' near="2"@')]],
  ['the layers change places', [layer(' near="1"'), layer(' near="2"')], [layer(' near="2"@'), layer(' near="1"')]],
  ['it is changed and moved at once', [layer('', 'b'), layer('')], [layer(' near="3"@')]],
  ['its twin is changed', [layer(''), layer('')], [layer(' near="3"'), layer('@')]],
  ['its file is another', [layer(''), layer(' near="2"')], [layer(''), layer(' near="2"@', 'b')]],
  ['only its name is left', [layer(''), layer(' name="x"')], [layer(' name="x"@', 'b'), layer(''), layer('')]],
])) {
  test(`an edit stays with its layer when ${what}`, async (context) => {
    const xml = (/** @type {string[]} */ layers) => `<audio><group name="cow">${layers.join('')}</group></audio>`;
    const { ask, set, read, file } = await start(context, xml(before));
    await set('group cow layer:1', 'pitch', '2');
    fs.writeFileSync(file, xml(after).replace('@', ''));
    await ask('save');
    assert.equal(read(), xml(after).replace('@', ' pitch="2"'));
  });
}

test('an edit follows its group into another file', async (context) => {
  const { ask, set, file, folder } = await start(context, cow);
  await set('group cow', 'gain', '1');
  fs.renameSync(file, path.join(folder, 'farm.xml'));
  await ask('save');
  assert.equal(fs.readFileSync(path.join(folder, 'farm.xml'), 'utf8'), cow.replace('0.5', '1'));
});

test('neither an edit from a page that is behind nor an undo writes over a value that was not seen', async (context) => {
  const { ask, set, read, file } = await start(context, cow);
  await ask('definition', { kind: 'group', name: 'cow' });
  fs.writeFileSync(file, cow.replace('0.5', '0.1'));
  await set('group cow', 'gain', '0.45');
  await ask('edit', { kind: 'group', name: 'cow', key: 'gain', value: '0.4', merge: true });
  const refused = await ask('save');
  assert.deepEqual(listed(refused), ['clashing gain=0.4']);
  assert.equal(read(), cow.replace('0.5', '0.1'));
  await ask('choose', { id: refused.changes[0].id, mine: true });
  await ask('save');
  assert.equal(read(), cow.replace('0.5', '0.4'));
  fs.writeFileSync(file, cow.replace('0.5', '0.25'));
  await ask('undo');
  await ask('undo');
  assert.deepEqual(listed(await ask('save')), ['clashing gain=0.5']);
  assert.equal(read(), cow.replace('0.5', '0.25'));
});

test('edits wait while their file is broken, and the other files are saved, read and heard', async (context) => {
  const hen = cow.replace('cow', 'hen');
  const { ask, set, read, file, folder } = await start(context, cow, { 'hen.xml': hen });
  await set('group cow', 'gain', '1');
  await set('group hen', 'gain', '0.2');
  const theirs = `<!-- theirs -->${cow}`;
  fs.writeFileSync(file, theirs.replace('</group>', ''));
  const reply = await ask('save');
  assert.deepEqual([listed(reply), reply.broken], [['waiting gain=1'], ['audio.xml is broken at line 3: <group> is not closed']]);
  assert.equal(fs.readFileSync(path.join(folder, 'hen.xml'), 'utf8'), hen.replace('0.5', '0.2'));
  fs.writeFileSync(path.join(folder, 'hen.xml'), hen.replace('hen', 'duck').replace('0.5', '0.3'));
  assert.equal((await ask('definition', { kind: 'group', name: 'duck' })).node.settings.gain, '0.3');
  await set('group duck', 'near', '2');
  fs.writeFileSync(file, theirs);
  assert.deepEqual(listed(await ask('save')), []);
  assert.equal(read(), theirs.replace('0.5', '1'));
  assert.deepEqual((await ask('catalogue')).names.group, ['cow', 'duck']);
});

test('a mod is edited in its own files, and closing names what was not saved', async (context) => {
  const base = folderOf(context, { 'audio.xml': cow, 'a.wav': wav() });
  const mod = folderOf(context, { 'mod.xml': cow });
  const { ask, stop } = await serve(context, mod, '--base', base);
  await ask('edit', { kind: 'group', name: 'COW', key: 'gain', value: '0.25' });
  await ask('save');
  assert.equal(fs.readFileSync(path.join(base, 'audio.xml'), 'utf8'), cow);
  assert.equal(fs.readFileSync(path.join(mod, 'mod.xml'), 'utf8'), cow.replace('0.5', '0.25'));
  await ask('edit', { kind: 'group', name: 'cow', key: 'near', value: '7' });
  assert.match(await stop(), /mod.xml: warning: an edit was not saved: near="7" on "cow"/);
});

test('the cues of other formats go into the XML, where the rest keep their ids', async (context) => {
  const before =
    '<audio>\n  <group name="song">\n    <cue at="0.1" label="one"/>\n    <cue at="0.2"/>\n' +
    '    <file>song.ogg</file>\n  </group>\n</audio>\n';
  const ogg = execFileSync('ffmpeg', ['-v', 'error', '-i', '-', '-f', 'ogg', '-'], { input: wav() });
  const { ask, read, folder } = await start(context, before, { 'song.ogg': ogg });
  const take = { file: 'song.ogg', name: 'song', part: 'file:0' };
  await ask('edit_cue', { ...take, id: 1, remove: true });
  await ask('edit_cue', { ...take, id: 2, frame: 9600, label: 'two' });
  await ask('edit_cue', { ...take, id: 3, frame: 12345, label: 'a & b' });
  await ask('save');
  const after = before
    .replace('\n    <cue at="0.1" label="one"/>', '')
    .replace('"0.2"', '"0.2" label="two" id="2"')
    .replace('</file>', '<cue id="3" at="12345f" label="a &amp; b"/>$&');
  assert.equal(read(), after);
  const cues = async () => (await ask('cues', take)).cues.map(({ id, frame, label }) => [id, frame, label]).sort();
  assert.deepEqual(await cues(), [[2, 9600, 'two'], [3, 12345, 'a & b']]);
  for (let steps = 0; steps < 3; steps++) await ask('undo');
  await ask('save');
  assert.deepEqual(await cues(), [[1, 4800, 'one'], [2, 9600, '']]);
  assert.deepEqual(fs.readFileSync(path.join(folder, 'song.ogg')), ogg);
});

test('a WAV file that has changed keeps its new sound', async (context) => {
  const { ask, folder } = await start(context, cow);
  const file = path.join(folder, 'a.wav');
  await ask('edit_cue', { file: 'a.wav', id: 1, frame: 100 });
  fs.writeFileSync(file, wav({ seconds: 1 }));
  await ask('save');
  const { frames, cues } = JSON.parse(tocsin('info', file, '--json'));
  assert.deepEqual([frames, cues], [48000, [{ id: 1, frame: 100, label: '', length: 0 }]]);
});

/** @param {string} file */
const cuesIn = (file) => JSON.parse(tocsin('info', file, '--json')).cues.sort((/** @type {Cue} */ a, /** @type {Cue} */ b) => a.id - b.id);

test('a region keeps its length at the end of its file, and a cue that is removed twice is removed once', async (context) => {
  const { ask, folder } = await start(context, cow);
  const take = { file: 'a.wav' };
  for (const id of [1, 2]) await ask('edit_cue', { ...take, id, frame: 100 * id, length: 5000, label: 'verse' });
  await ask('edit_cue', { ...take, id: 1, frame: 24000, length: 5000 });
  assert.deepEqual((await ask('cues', take)).cues.map(({ frame, length }) => [frame, length]), [[19000, 5000], [200, 5000]]);
  await ask('edit_cue', { ...take, id: 1, frame: 7 });
  for (let clicks = 0; clicks < 2; clicks++) await ask('edit_cue', { ...take, id: 2, remove: true });
  await ask('save');
  assert.deepEqual(cuesIn(path.join(folder, 'a.wav')), [{ id: 1, frame: 7, label: 'verse', length: 5000 }]);
  await ask('undo');
  assert.equal((await ask('cues', take)).cues.length, 2);
});

test('a cue is not removed if it was renamed on disk, nor lost if it was removed there', async (context) => {
  const { ask, folder } = await start(context, cow);
  const file = path.join(folder, 'a.wav');
  for (const id of [1, 2]) await ask('edit_cue', { file: 'a.wav', id, frame: 4800 * id });
  await ask('save');
  await ask('edit_cue', { file: 'a.wav', id: 1, remove: true });
  await ask('edit_cue', { file: 'a.wav', id: 2, label: 'mine' });
  fs.writeFileSync(file, wav());
  tocsin('cue', 'add', file, '--at', '0.1', '--label', 'theirs');
  const { changes } = await ask('save');
  assert.deepEqual(changes.map(({ status }) => status), Array(4).fill('clashing'));
  assert.deepEqual(cuesIn(file), [{ id: 1, frame: 4800, label: 'theirs', length: 0 }]);
  for (const { id } of changes) await ask('choose', { id, mine: true });
  await ask('save');
  assert.deepEqual(cuesIn(file), [{ id: 2, frame: 9600, label: 'mine', length: 0 }]);
});

test('no cue is lost while the studio and the command add them at once', async (context) => {
  const { ask, folder } = await start(context, cow);
  const file = path.join(folder, 'a.wav');
  await ask('cues', { file: 'a.wav' });
  const theirs = (async () => {
    for (let index = 0; index < 15; index++) await promisify(execFile)(path.join(build, 'tocsin'), ['cue', 'add', file, '--at', '0.1', '--label', `theirs ${index}`]);
  })();
  for (let index = 0; index < 15; index++) {
    const id = Math.max(0, ...(await ask('cues', { file: 'a.wav' })).cues.map((cue) => cue.id)) + 1;
    await ask('edit_cue', { file: 'a.wav', id, frame: index, label: `mine ${index}` });
    await ask('save');
  }
  await theirs;
  assert.equal(new Set(cuesIn(file).map((/** @type {Cue} */ cue) => cue.label)).size, 30);
});

test('an edit stays with a cue of the XML that goes by its place', async (context) => {
  const before = cow.replace('<file>', '<cue at="0.1"/><cue at="0.2"/>$&');
  const { ask, read, file } = await start(context, before);
  await ask('edit_cue', { file: 'a.wav', name: 'cow', part: 'file:0', id: 2, label: 'two' });
  const theirs = before.replace('<cue', '<cue at="0"/>$&');
  fs.writeFileSync(file, theirs);
  await ask('save');
  assert.equal(read(), theirs.replace('"0.2"', '"0.2" label="two"'));
});

test('a waveform is exact to the frame', async (context) => {
  const { ask } = await start(context, cow);
  const whole = await ask('waveform', { file: 'a.wav', columns: 7 });
  assert.deepEqual(whole.extremes, Array(7).fill([-2500, 2500]).flat());
  assert.ok(Math.abs(Number(whole.lufs) - (20 * Math.log10(0.25) - 3.01)) < 0.1);
  const close = await ask('waveform', { file: 'a.wav', from: 4800, to: 4813, columns: 1000 });
  assert.deepEqual([close.extremes.length, close.extremes[0], close.extremes[8], close.extremes[25]], [26, 0, 1250, 2500]);
});

test('it reads and writes nothing outside the source', async (context) => {
  const root = folderOf(context, { 'in/audio.xml': cow, 'in/a.wav': wav(), 'in/private.wav': wav(), 'out.wav': wav(), 'out.xml': cow });
  fs.symlinkSync(path.join(root, 'out.wav'), path.join(root, 'in/link.wav'));
  const { ask } = await serve(context, path.join(root, 'in'));
  for (const file of ['../out.wav', '..\\out.wav', path.join(root, 'out.wav'), 'link.wav']) {
    await assert.rejects(ask('waveform', { file }), /the sources have no/);
    await assert.rejects(ask('edit_cue', { file, id: 1 }), /the sources have no/);
    await assert.rejects(ask('play', { name: file }), /the sources have no/);
  }

  const alone = await serve(context, path.join(root, 'in/audio.xml'));
  assert.equal((await alone.ask('waveform', { file: 'a.wav' })).frames, 24000);
  await assert.rejects(alone.ask('waveform', { file: 'private.wav' }), /the sources have no/);

  await ask('edit', { kind: 'group', name: 'cow', key: 'gain', value: '1' });
  fs.rmSync(path.join(root, 'in/audio.xml'));
  fs.symlinkSync(path.join(root, 'out.xml'), path.join(root, 'in/audio.xml'));
  assert.deepEqual(listed(await ask('save')), ['waiting gain=1']);
  assert.equal(fs.readFileSync(path.join(root, 'out.xml'), 'utf8'), cow);
});

test('it answers only its own page, at its own address', async (context) => {
  const { address, read, ask } = await start(context, cow);
  const { port, pathname } = new URL(address);
  assert.match(address, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
  assert.notEqual(new URL((await start(context, cow)).address).pathname, pathname);
  /** @param {http.RequestOptions} options @param {string} [body] @returns {Promise<number | undefined>} */
  const statusOf = (options, body = '{}') =>
    new Promise((resolve, reject) => {
      const given = { host: '127.0.0.1', port, method: 'POST', path: `${pathname}api/changes`, ...options };
      const request = http.request(given, (response) => resolve(response.resume().statusCode));
      request.on('error', reject).end(given.method === 'POST' ? body : undefined);
    });
  assert.equal(await statusOf({}), 200);
  assert.equal(await statusOf({ headers: { host: `localhost:${port}`, origin: `http://localhost:${port}` } }), 200);
  await ask('edit', { kind: 'group', name: 'cow', key: 'gain', value: '1' });
  const save = `${pathname}api/save`;
  for (const options of [
    { path: '/api/save' },
    { path: save.replace(/[0-9a-f]/, (digit) => (digit === '0' ? '1' : '0')) },
    { path: '/', method: 'GET' },
    { path: save, headers: { host: `other.example:${port}` } },
    { path: save, headers: { origin: 'http://other.example' } },
    { path: save, headers: { origin: 'null' } },
    { path: save, method: 'OPTIONS', headers: { origin: 'http://other.example', 'access-control-request-method': 'POST' } },
  ])
    assert.equal(await statusOf(options), 403, JSON.stringify(options));
  assert.equal(await statusOf({ path: save, method: 'GET' }), 404);
  assert.equal(await statusOf({ path: `${pathname}audio.xml`, method: 'GET' }), 404);
  assert.equal(await statusOf({ path: save }, '{'), 400);
  assert.equal(await statusOf({ path: save, headers: { 'content-length': 100000 } }, ''), 413);
  assert.equal(read(), cow);

  const ending = `:${Number(port).toString(16).toUpperCase().padStart(4, '0')}`;
  const sockets = fs.readFileSync('/proc/net/tcp', 'utf8').split('\n').map((line) => line.trim().split(/\s+/));
  const listening = sockets.filter(([, local, , socketState]) => socketState === '0A' && local.endsWith(ending));
  assert.deepEqual(listening.map(([, local]) => local), [`0100007F${ending}`]);
});

test('requests with missing or absurd values leave it serving', async (context) => {
  const { address, ask, read } = await start(context, cow);
  const routes = fs.readFileSync(new URL('../../src/studio/routes.def', import.meta.url), 'utf8').match(/(?<=^ROUTE\()\w+/gm) ?? [];
  assert.ok(routes.length > 10);
  const numbers = ['id', 'frame', 'length', 'from', 'to', 'columns', 'right', 'ahead', 'offset', 'rate', 'next_entry'];
  const named = { kind: 'group', name: 'cow', file: 'a.wav', guest: 'cow', key: 'gain', value: 1 };
  const bodies = [
    {},
    ...[1e300, -1e300, 0.5, 'text', [1]].map((value) => ({ ...named, parameters: value, ...Object.fromEntries(numbers.map((name) => [name, value])) })),
    ...['file:9', 'cue:1/cue:2', 'file:0/'.repeat(500), ':', 'x'.repeat(9000)].map((part) => ({ ...named, part })),
  ];
  for (const route of routes.filter((name) => name !== 'save' && name !== 'convert')) {
    for (const body of bodies) {
      const response = await fetch(`${address}api/${route}`, { method: 'POST', body: JSON.stringify(body) });
      assert.ok([200, 422].includes(response.status), `${route}: ${await response.text()}`);
    }
  }
  assert.deepEqual((await ask('catalogue')).names.group, ['cow']);
  assert.equal(read(), cow);
});

test('a mod is edited, and the game under it is not', async (context) => {
  const xml = '<audio><group name="cow"><file>a.wav</file></group></audio>';
  const game = folderOf(context, { 'audio.xml': xml, 'a.wav': wav() });
  const mod = folderOf(context, { 'audio.xml': xml.replace('cow', 'calf') });
  const { ask } = await serve(context, mod, '--base', game);
  await assert.rejects(ask('edit', { kind: 'group', name: 'cow', key: 'gain', value: '0.5' }), /is edited here/);
  await assert.rejects(ask('edit_cue', { file: 'a.wav', id: 1 }), /read-only/);
  await ask('edit', { kind: 'group', name: 'calf', key: 'gain', value: '0.5' });
  await ask('save');
  assert.match(fs.readFileSync(path.join(mod, 'audio.xml'), 'utf8'), /gain="0.5"/);
  assert.equal(fs.readFileSync(path.join(game, 'audio.xml'), 'utf8'), xml);
});

test('the command opens the address, and says why it cannot start', async (context) => {
  const bin = folderOf(context, { 'xdg-open': '#!/bin/sh\nprintf %s "$1" >"$0.asked"\nkill -INT "$PPID"\n' });
  fs.chmodSync(path.join(bin, 'xdg-open'), 0o755);
  const env = { ...process.env, PATH: bin, SDL_AUDIODRIVER: 'dummy' };
  const run = spawnSync(path.join(build, 'tocsin'), ['studio', path.join(build, 'demo/sounds')], { env, encoding: 'utf8', timeout: 20000 });
  assert.match(run.stderr, /nothing will be heard/);
  await eventually(() => assert.equal(`${fs.readFileSync(path.join(bin, 'xdg-open.asked'), 'utf8')}\n`, run.stdout));
  assert.throws(() => tocsin('studio', path.join(bin, 'absent'), '--no-open'), { status: 1, stderr: /absent/ });
});
