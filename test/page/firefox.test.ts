// The page in a stock Firefox. Playwright needs a build of its own, so this speaks Marionette, Firefox's own protocol.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it, onTestFinished, vi } from 'vitest';
import { findProgram } from '../support/browser.js';
import { scratch } from '../support/product.js';
import { fenAfter, SCHOLAR, shown } from './driver.js';

const FIREFOX = findProgram(['firefox-esr', 'firefox']);
/** Firefox picks a free port, and can look up no other host. */
const PREFERENCES = 'user_pref("marionette.port", 0);\nuser_pref("network.dns.disabled", true);\n';

/** Resolves to a function that sends a command. Each message is its length, a colon, and JSON. */
async function startFirefox() {
  const profile = scratch({ 'user.js': PREFERENCES });
  const flags = ['--headless', '--marionette', '--no-remote', '--profile', profile];
  const child = spawn(FIREFOX, flags, { stdio: 'ignore', detached: true, env: { ...process.env, HOME: profile } });
  const exited = once(child, 'exit');
  onTestFinished(async () => {
    process.kill(-child.pid, 'SIGKILL');
    await exited;
  });
  const portOf = () => Number(readFileSync(join(profile, 'MarionetteActivePort'), 'utf8'));
  const socket = connect(await vi.waitUntil(() => vi.waitFor(portOf, 100_000), 100_000), '127.0.0.1');
  onTestFinished(() => void socket.destroy());
  const blocks = socket.setEncoding('latin1')[Symbol.asyncIterator]();
  const receive = async () => {
    for (let text = ''; ; ) {
      text += (await blocks.next()).value;
      const json = text.slice(text.indexOf(':') + 1);
      if (json.length >= Number.parseInt(text, 10)) return JSON.parse(json);
    }
  };
  await receive();
  return async (command, parameters = {}) => {
    const json = JSON.stringify([0, 0, `WebDriver:${command}`, parameters]);
    socket.write(`${Buffer.byteLength(json)}:${json}`);
    const [, , error, result] = await receive();
    expect(error).toBeNull();
    return result.value;
  };
}

it.skipIf(!FIREFOX && !process.env.ATTACKMAP_REQUIRE_ALL)('opens and steps through a game in Firefox', async () => {
  expect(FIREFOX, 'firefox-esr on PATH').toBeDefined();
  const html = join(scratch(), 'page.html');
  await shown(SCHOLAR, { html, where: 'ply == 2 or checkers' });
  const send = await startFirefox();
  const ask = async (command, value) =>
    send(command, { id: Object.values(await send('FindElement', { using: 'css selector', value }))[0] });
  await send('NewSession');
  await send('Navigate', { url: pathToFileURL(html).href });
  await ask('ElementClick', '#next');
  expect(await ask('GetElementText', '#text')).toBe(fenAfter('e4 e5 Bc4'));
  await ask('ElementClick', '#next-match');
  expect(await ask('GetElementText', '#headline')).toBe('Checkmate: Black has lost');
});
