// The file of `show --html`: games, with the script and the style that src/page/ was built into.

import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { PAGE_URL } from '../../paths.js';
import { THEME_STYLE } from '../../render/report-style.js';
import type { Scene } from '../../render/scene.js';
import { renderSvg } from '../../render/svg-card.js';
import { escapeMarkup } from '../../render/text.js';
import { LICENSE_COMMENT } from './licenses.js';
import type { PackedGame } from './packed-game.js';

/** The data that the page's script starts from. */
export interface PageData {
  games: PackedGame[];
  /** The tests of `--where`, and whether more records passed them than the page holds. */
  search: { tests: string[]; hasMore: boolean } | null;
}

const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** The scene's SVG stands in for the page where scripts do not run, as in the previews of mail programs. */
export function renderPage(data: PageData, scene: Scene): string {
  const script = readFileSync(new URL('script.js', PAGE_URL), 'utf8');
  const style = THEME_STYLE + readFileSync(new URL('style.css', PAGE_URL), 'utf8');
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(script)} 'wasm-unsafe-eval'`,
    `style-src ${hashOf(style)}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ];
  const picture = Buffer.from(renderSvg(scene)).toString('base64');
  // With `<` escaped, no text can end the script element, or start a comment in it.
  const json = JSON.stringify(data).replaceAll('<', '\\u003c');
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeMarkup(data.games[0]?.title ?? '')}</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<div id="still">
<img src="data:image/svg+xml;base64,${picture}" alt="${escapeMarkup(scene.headline)}">
<p class="note">To explore this board, open the file in a current browser, with JavaScript on.</p>
</div>
<script id="start" type="application/json">${json}</script>
<script>${script}</script>
</body>
</html>
${LICENSE_COMMENT}
`;
}
