// Turns a footer's flat list of schema elements into a tree for each field.

import type { SchemaElement } from 'hyparquet';
import type { FieldTree, Leaf, NamedFieldTree } from '../../parquet/plan.js';
import { check, UnsupportedError } from './errors.js';
import { valueTypeOf } from './value-type.js';

/** At this depth levels still fit in a byte, and a row's JSON is within the core's nesting limit. */
const MAX_DEPTH = 100;

interface Node {
  element: SchemaElement;
  children: Node[];
}

function readTree(elements: Iterator<SchemaElement, undefined>, depth: number): Node {
  const element = elements.next().value;
  check(typeof element?.name === 'string', 'its schema is incomplete');
  if (depth > MAX_DEPTH) throw new UnsupportedError(`its columns are nested over the limit of ${MAX_DEPTH} deep`);
  const children: Node[] = [];
  while (children.length < (element.num_children ?? 0)) children.push(readTree(elements, depth + 1));
  return { element, children };
}

const isRepeated = ({ element }: Node): boolean => element.repetition_type === 'REPEATED';

/** Whether a LIST has the standard three levels. In the legacy two-level form, the repeated group is the item. */
function isWrapper({ element: { name }, children }: Node, list: Node): boolean {
  return children.length === 1 && name !== 'array' && name !== `${list.element.name}_tuple`;
}

export function readSchema(elements: SchemaElement[]): NamedFieldTree[] {
  let leaves = 0;

  const membersOf = (node: Node, definition: number, repetition: number): NamedFieldTree[] =>
    node.children.map((child) => ({ name: child.element.name, tree: fieldOf(child, definition, repetition) }));

  /** `definition` and `repetition` are the levels of the node's parent. */
  function fieldOf(node: Node, definition: number, repetition: number): FieldTree {
    check(node.element.repetition_type, 'a column is neither required, optional nor repeated');
    if (!isRepeated(node))
      return treeOf(node, definition + Number(node.element.repetition_type === 'OPTIONAL'), repetition);
    const item = treeOf(node, definition + 1, repetition + 1);
    return { kind: 'list', definition, repetition: repetition + 1, item };
  }

  /** `definition` and `repetition` are the levels of one of the node's values. */
  function treeOf(node: Node, definition: number, repetition: number): FieldTree {
    const { element, children } = node;
    const [only] = children;
    if (!only) return { kind: 'leaf', index: leaves++, type: valueTypeOf(element), definition, repetition };
    const annotation =
      children.length === 1 && isRepeated(only) && (element.converted_type ?? element.logical_type?.type);
    const isMap = (annotation === 'MAP' || annotation === 'MAP_KEY_VALUE') && only.children.length === 2;
    if (!isMap && annotation !== 'LIST' && annotation !== 'MAP')
      return { kind: 'struct', definition, members: membersOf(node, definition, repetition) };
    const item = isWrapper(only, node)
      ? fieldOf(only.children[0] as Node, definition + 1, repetition + 1)
      : treeOf(only, definition + 1, repetition + 1);
    return { kind: isMap ? 'map' : 'list', definition, repetition: repetition + 1, item };
  }

  const remaining = elements.values();
  const root = readTree(remaining, 0);
  check(remaining.next().done, 'its schema has columns that belong nowhere');
  return membersOf(root, 0, 0);
}

export function leavesOf(tree: FieldTree): Leaf[] {
  if (tree.kind === 'leaf') return [tree];
  return tree.kind === 'struct' ? tree.members.flatMap((member) => leavesOf(member.tree)) : leavesOf(tree.item);
}
