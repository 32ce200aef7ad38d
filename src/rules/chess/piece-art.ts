// Chess pieces as SVG paths, which need no font.

interface Outline {
  /** Filled shapes, from back to front. */
  shapes: string[];
  /** Lines drawn over the shapes. */
  detail?: string;
}

const ball = (x: number, y: number, r: number): string =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
const collar = (y: number, width: number): string =>
  `M${50 - width / 2} ${y}h${width}a3.5 3.5 0 0 1 0 7h${-width}a3.5 3.5 0 0 1 0-7z`;
const BASE = 'M24 88h52v-4a6 6 0 0 0-6-6H30a6 6 0 0 0-6 6z';

const OUTLINES: Record<string, Outline> = {
  pawn: { shapes: ['M33 78c1-10 11-13 11-25h12c0 12 10 15 11 25z', ball(50, 35, 12), collar(46, 20)] },
  knight: {
    shapes: [
      'M31 78c0-14 14-19 17-31-4 4-9 4-13 6l-6 6c-3 2-6 0-8-2s-3-5-1-8l11-19c2-4 5-7 9-8l1-10 9 8c19 1 27 22 22 58z',
    ],
    detail: 'M38 33l-1.5 2M55 29c8 6 11 20 10 40',
  },
  bishop: {
    shapes: [
      'M34 78c5-5 8-9 8-15h16c0 6 3 10 8 15z',
      'M50 19c11 9 18 18 18 27 0 7-4 11-9 13H41c-5-2-9-6-9-13 0-9 7-18 18-27z',
      ball(50, 15, 5),
      collar(58, 22),
    ],
    detail: 'M56 35l-7 11',
  },
  rook: {
    shapes: ['M32 78l4-38h28l4 38z', 'M28 18h10v8h7v-8h10v8h7v-8h10v15l-7 8H35l-7-8z'],
    detail: 'M39 41h22',
  },
  queen: {
    shapes: [
      'M31 78L17 32l18 20-1-30 11 27 5-32 5 32 11-27-1 30 18-20-14 46z',
      ...[ball(17, 31, 5), ball(33, 21, 5), ball(50, 16, 5), ball(67, 21, 5), ball(83, 31, 5)],
    ],
    detail: 'M34 68q16-5 32 0',
  },
  king: {
    shapes: [
      'M47 8h6v7h7v6h-7v14h-6V21h-7v-6h7z',
      'M32 78c-2-12-14-18-14-30 0-13 18-18 32-4 14-14 32-9 32 4 0 12-12 18-14 30z',
      'M50 29c6 0 9 4 9 8s-5 9-9 19c-4-10-9-15-9-19s3-8 9-8z',
    ],
    detail: 'M35 68q15-5 30 0M50 56v8',
  },
};

export function chessPiece(name: string, white: boolean): string {
  const { shapes, detail = '' } = OUTLINES[name] as Outline;
  const [fill, line] = white ? ['#fffdf7', '#23201d'] : ['#3a3632', '#e9e2d4'];
  const paths = [...shapes, BASE].map((shape) => `<path d="${shape}"/>`).join('');
  const pen = 'stroke="#23201d" stroke-width="3" stroke-linejoin="round" stroke-linecap="round"';
  const lines = `<path d="M35 78h30${detail}" fill="none" stroke="${line}" stroke-width="2.6"/>`;
  return `<g transform="translate(-50 -50)" fill="${fill}" ${pen}>${paths}${lines}</g>`;
}
