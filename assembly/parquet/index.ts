// A module of its own for Parquet's pages, which only runs with Parquet at either end load.

export { addCells, addRows, beginColumn, finishColumn } from './row-group';
export { reserve } from './memory';
export { needsEscapes, writeLines } from './json-lines';
export { selectCells } from './select-cells';
export { snappyCompress } from './snappy-compress';
export { snappyUncompress } from './snappy-uncompress';
