export { advance, begin, cut, reserveInput } from './pipeline/batch';
export { loadPlan } from './core/plan';
export { generate, startGenerating } from './generate/boards';
export {
  outputAddress,
  perft,
  planesAddress,
  rejectsAddress,
  reservePlan,
  sumsAddress,
  tallyAddress,
  threatsAt,
  wordsAddress,
} from './pipeline/addresses';
export { writeHeader } from './output/write';
