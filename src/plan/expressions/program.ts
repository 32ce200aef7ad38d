// Compiles `--add`, `--reject-if`, `--where` and the planes of numbers into one program.

import { CellType, Needs, Op } from '../../../assembly/abi.js';
import { type AddedSource, dependenciesOf, dependsOnRow, type Program } from '../../engine/program.js';
import type { Layout } from '../../input/layout.js';
import type { RuleSet } from '../../rules/index.js';
import { RESERVED_NAMES, type ValueCell } from '../../schema/columns.js';
import { isOneOf } from '../../schema/names.js';
import { addedNamesIn } from '../planes.js';
import type { Settings } from '../settings.js';
import { ADDITION, isLegacyTest, KEYWORDS, splitShortTest } from '../where.js';
import { Compiler } from './compile.js';
import { attempt, compileRefusal, compileTest, type Session } from './conditions.js';
import { ExpressionError } from './error.js';
import { Scope } from './scope.js';
import { StepBuilder, type Value } from './step-builder.js';

export interface CompiledExpressions {
  program: Program;
  /** What the program's fields are called in `--columns`. */
  fieldKeys: string[];
  /** The keys of the fields that are read as numbers, but for those that the sample is known to lack. */
  numberKeys: string[];
  added: Map<string, AddedSource>;
  /** The columns that `--planes` names, where they exist. */
  planes: Map<string, AddedSource>;
  warnings: string[];
}

function cellTypeOf({ type, isWhole }: Value): ValueCell {
  const { Int64: Long, Real, Text, Boolean: Truth, Mask, Key } = CellType;
  return ({ number: isWhole ? Long : Real, text: Text, field: Text, truth: Truth, mask: Mask, key: Key } as const)[
    type
  ];
}

function sourceOf(value: Value, values: StepBuilder): AddedSource {
  const { needs } = values.at(value.step);
  const isOptional = value.type === 'key' ? Boolean(value.mayBeEmpty) : value.type !== 'mask' && value.type !== 'truth';
  const needsForValue = value.type === 'truth' ? Needs.Board : Math.max(needs, Needs.Board);
  return { step: value.step, type: cellTypeOf(value), needs: needsForValue, isOptional };
}

/** A field is read as a number, whose fraction the plane drops. */
function compilePlane(name: string, { scope, values }: Session): [string, AddedSource][] {
  const value = scope.find(name, { start: 0, end: name.length });
  if (!value) return [];
  const number: Value = { type: 'number', step: values.asNumber(value), isWhole: true };
  return [[name, sourceOf(value.type === 'field' ? number : value, values)]];
}

function compileAddition(text: string, { scope, parse, compilerFor }: Session): void {
  const [head, blanks = '', name] = ADDITION.exec(text) ?? [];
  if (!head || !name)
    throw new ExpressionError('write a name, = and an expression, such as threats=count(hanging)', {
      start: 0,
      end: 0,
    });
  const holder = [
    scope.added.has(name) && 'an earlier --add',
    scope.keys.includes(name) && 'a field of the input',
    isOneOf(RESERVED_NAMES, name) && 'a result',
    KEYWORDS.includes(name) && 'an operator',
  ].find(Boolean);
  if (holder)
    throw new ExpressionError(`${holder} has the name ${name}; choose another`, {
      start: blanks.length,
      end: blanks.length + name.length,
    });
  scope.added.set(name, compilerFor(text).compile(parse(text, head.length)));
}

/** The parser takes milliseconds to load, so it is skipped when every test is one that `isLegacyTest` accepts. */
async function parserFor({ where, add, rejectIf }: Settings): Promise<Session['parse']> {
  const areLegacy = where.map(splitShortTest).every((test) => test && isLegacyTest(test));
  if (!areLegacy || add.length || rejectIf.length) return (await import('./parse.js')).parse;
  return () => {
    throw new Error('the parser is not loaded');
  };
}

/** Throws a `UsageError` that points at the first error. */
export async function compileExpressions(
  settings: Settings,
  rules: RuleSet,
  layout: Layout,
): Promise<CompiledExpressions> {
  const parse = await parserFor(settings);
  const values = new StepBuilder(rules);
  const warnings: string[] = [];
  let flag = '';
  const warn = (message: string): void => void warnings.push(`${flag}: ${message}`);
  const scope = new Scope(values, layout, settings.pov === 'mover', warn);
  const session = {
    values,
    scope,
    parse,
    warn,
    compilerFor: (text: string) => new Compiler(values, scope, text, warn),
  };
  const compileAll = <Result>(name: string, texts: string[], compile: (text: string, session: Session) => Result) =>
    texts.map((text) => {
      flag = name;
      const result = attempt(() => compile(text, session));
      if (result instanceof ExpressionError) throw result.toUsageError(name, text);
      return result as Result;
    });
  compileAll('--add', settings.add, compileAddition);
  const refusals = compileAll('--reject-if', settings.rejectIf, compileRefusal);
  const tests = compileAll('--where', settings.where, compileTest);

  const readsOnlyFields = (test: number): boolean => {
    const steps = [...dependenciesOf(values.steps, [test]).values()];
    return steps.some(({ field }) => field !== undefined) && !steps.some(dependsOnRow);
  };
  const program = {
    steps: values.steps,
    recordTest: values.join(Op.And, tests.filter(readsOnlyFields)),
    refusal: values.join(Op.Or, refusals.length ? [...refusals, values.truth(false)] : []),
    // A record that cannot be read is not dropped, so the row that is kept of it is still to be tested.
    rowTest: values.join(Op.And, settings.onError === 'keep' ? tests : tests.filter((test) => !readsOnlyFields(test))),
  };
  const added = Array.from(scope.added, ([name, value]) => [name, sourceOf(value, values)] as const);
  const planes = compileAll('--planes', addedNamesIn(settings.planes), compilePlane).flat();
  const { fieldKeys } = values;
  const used = dependenciesOf(values.steps, [
    ...tests,
    ...refusals,
    ...[...added, ...planes].map(([, { step }]) => step),
  ]);
  const numberKeys = [...used.values()]
    .flatMap(({ op, field }) => (op === Op.FieldNumber ? [fieldKeys[field as number] as string] : []))
    .filter((key) => !scope.unsampled.has(key));
  return {
    program,
    fieldKeys,
    numberKeys,
    added: new Map(added),
    planes: new Map(planes),
    warnings: [...new Set(warnings)],
  };
}
