// A WebAssembly module for Parquet's pages. It is apart from the core so that only Parquet runs load it.

export { addCells, addColumn, beginColumn, finishColumn } from './row-group';
export { reserve } from './memory';
export { selectCells } from './select-cells';
export { snappyCompress } from './snappy-compress';
export { snappyUncompress } from './snappy-uncompress';
