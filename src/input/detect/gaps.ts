// Detection for an input whose first record lies beyond the longest sample, after a long run of blank lines.

import { fromLatin1, toLatin1 } from '../../engine/utf8.js';
import { readBody } from '../../io/body.js';
import type { Hints, Layout } from '../layout.js';
import type { Source } from '../sources.js';
import { detect } from './detect.js';
import { countLines, FIRST_SAMPLE_BYTES, Sample } from './sample.js';

const BLOCK_BYTES = 16 << 10;
/** The search stops here, since what comes before the first record may have to be held in memory. */
const MAX_SEARCH_BYTES = 128 << 20;

/** A block that the sample keeps, and its place in the input. */
interface Block {
  text: string;
  offset: number;
  linesBefore: number;
}

/**
 * Detects from a sample that leaves out the middle of each run of blank blocks. Returns null without such a run or a
 * board.
 */
export async function detectPastGaps(name: string, source: Source, hints: Hints): Promise<Layout | null> {
  const blocks: Block[] = [];
  let [offset, linesBefore, wasBlank, isWhole] = [0, 0, false, false];
  while (!isWhole && offset < MAX_SEARCH_BYTES && (blocks.length - 2) * BLOCK_BYTES < FIRST_SAMPLE_BYTES) {
    const reached = await source.reach(offset + BLOCK_BYTES + 1);
    isWhole = reached <= offset + BLOCK_BYTES;
    const bytes = readBody(source.body(offset, reached));
    const text = fromLatin1(bytes.subarray(0, BLOCK_BYTES));
    const isBlank = !/[^\s\0]/.test(text);
    if (!isBlank || !wasBlank) blocks.push({ text, offset, linesBefore });
    const splitsLineBreak = text.endsWith('\r') && bytes[BLOCK_BYTES] === 0x0a;
    linesBefore += countLines(text) - Number(splitsLineBreak);
    offset += text.length;
    wasBlank = isBlank;
  }
  const kept = toLatin1(blocks.map(({ text }) => text).join(''));
  const layout = kept.length < offset ? detect(new Sample(name, kept, isWhole), hints) : null;
  if (!layout?.dataStart) return layout;
  const index = Math.floor((layout.dataStart - 1) / BLOCK_BYTES);
  const block = blocks[index] as Block;
  const before = block.text.slice(0, layout.dataStart - index * BLOCK_BYTES);
  return { ...layout, dataStart: block.offset + before.length, linesBefore: block.linesBefore + countLines(before) };
}
