// A page that uses the library, in a project without Node's types.

import { AttackmapError, analyze, getSafe, type Row, type RowsOptions, rows, run, squares } from 'attackmap';

async function collect(options: RowsOptions): Promise<(Row | string)[]> {
  const found: (Row | string)[] = [];
  try {
    for await (const row of rows(options)) found.push(row);
  } catch (error) {
    found.push(error instanceof AttackmapError ? `${error.code}: ${error.message}` : `unexpected: ${error}`);
  }
  return found;
}

const played = analyze('startpos', { moves: 'f3 e5 g4 Qh4#' });
const ply: number = played.ply;
const checkers: string[] = squares(played.checkers, 'chess');
// @ts-expect-error A misspelt option does not compile.
const misspelt = () => rows({ bords: [] });

const answers = {
  safe: getSafe(['UUU', 'UPU', 'UUU']),
  played,
  ply,
  checkers,
  misspelt: await misspelt()
    .next()
    .catch((error: AttackmapError) => error.code),
  run: await run({ data: '', output: 'out.csv' }).catch((error: AttackmapError) => error.code),
};

/** How the test hands over its bytes. */
const SOURCES = {
  bytes: (bytes: Uint8Array<ArrayBuffer>) => bytes,
  blob: (bytes: Uint8Array<ArrayBuffer>) => new Blob([bytes]),
  stream: (bytes: Uint8Array<ArrayBuffer>) => new Response(bytes).body ?? undefined,
};

async function ask(options: RowsOptions, base64?: string, as: keyof typeof SOURCES = 'bytes'): Promise<string> {
  const data = base64 && SOURCES[as](Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
  return JSON.stringify(await collect({ data, ...options }));
}

Object.assign(globalThis, { ask, answers: JSON.stringify(answers) });
