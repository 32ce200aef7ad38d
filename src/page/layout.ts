// The page's fixed markup.

const iconOf = (path: string): string =>
  `<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="${path}"/></svg>`;
const iconButton = (id: string, title: string, path: string): string =>
  `<button id="${id}" title="${title}">${iconOf(path)}</button>`;

export const LAYOUT = `
<header>
  <p class="brand">attackmap</p>
  <h1 id="title" dir="auto"></h1>
  <p id="details" class="note"></p>
</header>
<main>
  <div class="stage">
    <div id="options">
      <div id="views" class="choices" role="group" aria-label="What to mark"></div>
      <div id="notations" class="choices" role="group" aria-label="How to write moves"></div>
    </div>
    <svg id="board" tabindex="0" role="application" aria-describedby="readout"
      aria-label="The board. Arrow keys go from square to square, and Enter clicks."></svg>
    <div id="tools" class="choices" role="group" aria-label="What a click puts on a square"></div>
    <nav id="steps" aria-label="Steps">
      ${iconButton('first', 'Start (Home)', 'M6 6v12M18 6l-7 6 7 6')}
      ${iconButton('back', 'Back (left arrow)', 'M15 5l-7 7 7 7')}
      ${iconButton('next', 'Next (right arrow)', 'M9 5l7 7-7 7')}
      ${iconButton('last', 'End (End)', 'M18 6v12M6 6l7 6-7 6')}
      <button id="flip">${iconOf('M8 19V5M4 9l4-4 4 4M16 5v14M12 15l4 4 4-4')} Turn board</button>
    </nav>
    <ul id="key" class="note"></ul>
  </div>
  <div class="side">
    <nav id="finder" aria-label="Matches">
      ${iconButton('previous-match', 'Previous match (P)', 'M12 6l-6 6 6 6M19 6l-6 6 6 6')}
      <p aria-live="polite"><b id="place"></b><span id="found" class="note"></span></p>
      ${iconButton('next-match', 'Next match (N)', 'M5 6l6 6-6 6M12 6l6 6-6 6')}
    </nav>
    <button id="return">${iconOf('M9 5L4 10l5 5M4 10h11a4.5 4.5 0 0 1 0 9h-3')} Back to <bdi id="home"></bdi></button>
    <p id="notices" role="status"></p>
    <section id="verdict" aria-live="polite"><h2 id="headline"></h2><p id="facts" class="note"></p></section>
    <div id="looking"><p id="readout" aria-live="polite"></p><button id="play"></button></div>
    <section id="score" class="card" aria-label="Moves">
      <div id="moves"></div>
      <div id="own"><b>Your own line</b><button id="leave"></button></div>
    </section>
    <section id="reasons" class="card"></section>
    <section id="load" class="card">
      <label for="pasted">Another position or game</label>
      <textarea id="pasted" rows="2" spellcheck="false" autocapitalize="off" aria-describedby="error"
        placeholder="FEN, PGN, moves, ChessCover rows or a UVa case"></textarea>
      <button id="show">Show</button>
      <p id="error" role="alert"></p>
      <code id="text" title="This board as text"></code>
    </section>
  </div>
  <section id="records" class="card" aria-labelledby="count">
    <h3 id="count"></h3>
    <p id="tests"></p>
    <ul id="list"></ul>
    <p id="more" class="note">More records matched than this page holds. <code>--limit N</code> makes room for more.</p>
  </section>
</main>
<dialog id="promotion" class="card" aria-label="Promote to"></dialog>`;
