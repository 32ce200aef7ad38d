/** The CSS that the report and the page of `show` share. */
export const THEME_STYLE = `
:root {
  color-scheme: light dark;
  --page: #f6f4ef; --card: #fff; --line: #e2ddd2; --grid: #b5ac9b; --ink: #23201d; --muted: #6b6358;
  --warm: #b53a1c; --cool: #1f5596; --green: #2b8057; --on-heat: #fff;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #141517; --card: #1e2023; --line: #34373c; --grid: #5a5f67; --ink: #f1efea; --muted: #a3a5a8;
    --warm: #ff9166; --cool: #78b3fa; --green: #5cc493; --on-heat: #141517;
  }
}
* { box-sizing: border-box; margin: 0; }
body {
  font: 1rem/1.5 system-ui, -apple-system, "Segoe UI", Roboto, sans-serif; font-variant-numeric: tabular-nums;
  background: var(--page); color: var(--ink); overflow-wrap: anywhere;
}
ul { list-style: none; padding: 0; }
.brand { color: var(--warm); font-size: .8rem; font-weight: 700; letter-spacing: .08em; text-transform: uppercase; }
.note, dt, footer { color: var(--muted); font-size: .875rem; }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 12px; padding: clamp(.75rem, 2.5vw, 1.25rem); }
`;

export const REPORT_STYLE = `${THEME_STYLE}
body { max-width: 62rem; margin: auto; padding: clamp(1rem, 4vw, 3rem) clamp(.75rem, 3vw, 2rem); }
h1 { font-size: clamp(1.5rem, 5vw, 2.25rem); line-height: 1.2; letter-spacing: -.02em; margin: .25rem 0 .5rem; }
h2 { font-size: 1.25rem; margin-top: 2.5rem; }
h3 { font-size: 1rem; }
code, pre { font: .85rem/1.5 ui-monospace, Menlo, Consolas, monospace; }
pre { white-space: pre-wrap; background: var(--page); border-radius: 6px; padding: .4rem .6rem; margin-top: .25rem; }
summary { cursor: pointer; color: var(--muted); font-size: .875rem; margin-top: .5rem; }
footer { margin-top: 2.5rem; }
.cards, .figures { display: grid; gap: 1rem; margin-top: 1rem; grid-template-columns: repeat(2, minmax(0, 1fr)); }
.figures { grid-template-columns: repeat(auto-fit, minmax(8rem, 1fr)); margin-top: 1.5rem; }
.figures dd { font-size: clamp(1.1rem, 2.6vw, 1.6rem); font-weight: 700; }
.cards:empty { display: none; }
.wide { grid-column: 1 / -1; }
@media (max-width: 44rem) {
  .cards { grid-template-columns: minmax(0, 1fr); }
  .figures { grid-template-columns: repeat(2, minmax(0, 1fr)); gap: .5rem; }
}
.warm { --hue: var(--warm); }
.cool { --hue: var(--cool); }
svg { display: block; margin: .75rem auto .5rem; fill: var(--ink); }
.heat { fill: var(--hue); }
rect.heat { stroke: var(--card); stroke-width: 3; }
.point { fill: var(--card); stroke: var(--grid); stroke-width: 1.5; }
.lines { fill: none; stroke: var(--grid); stroke-width: 3; }
.river { fill: var(--line); opacity: .6; }
.strong { fill: var(--on-heat); }
.label { fill: var(--muted); }
.scale { display: flex; gap: .5rem; align-items: center; color: var(--muted); font-size: .8rem; }
.scale i { flex: 1; height: .5rem; border-radius: 4px; background: linear-gradient(90deg, transparent -5%, var(--hue)); }
.spread { display: flex; flex-direction: column; }
.peak { color: var(--muted); font-size: .75rem; margin-top: .75rem; border-bottom: 1px dashed var(--line); }
.histogram {
  flex: 1; display: flex; justify-content: center; min-height: 11rem; margin-bottom: 1.5rem; padding: 0 .75rem;
  border-bottom: 1px solid var(--grid);
}
.histogram div { flex: 1; max-width: 4rem; position: relative; }
.histogram div:hover { background: var(--page); }
.histogram i { position: absolute; inset: auto 7% 0; min-height: 1px; border-radius: 2px 2px 0 0; background: var(--green); }
.dense i { inset: auto 0 0; border-radius: 0; }
.histogram span {
  position: absolute; top: 100%; left: 50%; transform: translate(-50%, .25rem);
  color: var(--muted); font-size: .75rem; white-space: nowrap;
}
table { width: 100%; border-collapse: collapse; margin-top: .5rem; font-size: .875rem; }
th, td { padding: .3rem 0 .3rem .75rem; text-align: right; white-space: nowrap; }
tr > :first-child { padding-left: 0; text-align: left; }
.numbers { max-width: 26rem; }
.numbers td { border-top: 1px solid var(--line); white-space: normal; }
.bars th { font-weight: 500; }
.bars .track { width: 100%; }
.track i { display: block; min-width: 2px; height: .6rem; border-radius: 2px; background: var(--hue); }
.share { color: var(--muted); }
.cause h3 { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 0 1rem; }
.cause h3 code { color: var(--warm); font-size: 1rem; font-weight: 700; }
.specimens { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fill, minmax(14rem, 1fr)); font-size: .875rem; }
.specimens svg { max-height: 20rem; }
.cause li { margin-top: .75rem; font-size: .875rem; }
`;
