import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, it } from 'vitest';

const PAGES = globSync(['README.md', '{data,docs}/**/*.md']);

const proseOf = (page: string) => readFileSync(page, 'utf8').replace(/^```.*?^```/gms, '');

/** The anchors that GitHub gives to a page's headings. */
const anchorsOf = (page: string) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );

const linksOf = (page: string) =>
  [...proseOf(page).matchAll(/(?:\]\(|src=")([^)"#:]*)(?:#([^)]*))?[)"]/g)].map(([, path, anchor]) => ({
    path: path ? join(dirname(page), path) : page,
    anchor,
  }));

it.each(PAGES)('every link of %s resolves', (page) => {
  const isBroken = ({ path, anchor }) => !existsSync(path) || (anchor && !anchorsOf(path).includes(anchor));
  expect(linksOf(page).filter(isBroken)).toEqual([]);
});

it('an index leads to every page, and a page to every picture', () => {
  const linkedFrom = (pages: string[]) => pages.flatMap(linksOf).map(({ path }) => path);
  const indexes = ['README.md', 'docs/reference/README.md'];
  expect(linkedFrom(indexes)).toEqual(expect.arrayContaining(globSync('docs/**/*.md')));
  expect(linkedFrom(PAGES)).toEqual(expect.arrayContaining(globSync('docs/images/*')));
});

it('every page that the code names is there', () => {
  const named = globSync('{assembly,bench,scripts,src}/**/*.{ts,mjs}').flatMap(
    (path) => readFileSync(path, 'utf8').match(/\bdocs\/[\w/-]+\.md/g) ?? [],
  );
  expect([named.filter((path) => !existsSync(path)), named.length > 3]).toEqual([[], true]);
});
