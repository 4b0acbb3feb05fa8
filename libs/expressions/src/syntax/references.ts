import { children, type Expression, mapChildren, type Path } from './tree';

/**
 * Where a name stands, which in a filter decides what it means: `value` in a placeholder (from
 * the scope), `either` on the right of a comparison (from the scope if that has the name, else a
 * field), and `field` elsewhere. Without a current record, all three come from the scope.
 */
export type Role = 'field' | 'either' | 'value';

export interface Reference {
  path: Path;
  offset: number;
  /** The way to the text that holds it, when a whole JSON value was parsed. */
  at: (string | number)[];
  role: Role;
  /** Whether a `default` stands in when it is missing. */
  defaulted: boolean;
}

type Place = Omit<Reference, 'path' | 'offset'> & { hasItem: boolean };

/** Whether a pipe's argument is evaluated once for each `item`. */
export function bindsItem(pipe: string): boolean {
  return pipe === 'filter' || pipe === 'map';
}

export function roleWithin(parent: Expression, child: Expression, role: Role): Role {
  if (parent.kind === 'placeholder') return 'value';
  return role === 'field' && parent.kind === 'compare' && child === parent.right ? 'either' : role;
}

function placeWithin(parent: Expression, child: Expression, place: Place): Place {
  const role = roleWithin(parent, child, place.role);
  if (parent.kind === 'placeholder') {
    return { ...place, role, at: parent.at ?? place.at, defaulted: false };
  }
  if (parent.kind !== 'pipe') return { ...place, role };
  if (child !== parent.input) return { ...place, hasItem: place.hasItem || bindsItem(parent.name) };
  return { ...place, defaulted: place.defaulted || parent.name === 'default' };
}

const TOP: Place = { at: [], role: 'field', defaulted: false, hasItem: false };

function referenceAt(node: Expression, { hasItem, ...place }: Place): Reference | undefined {
  if (node.kind !== 'path' || (hasItem && node.path[0] === 'item')) return undefined;
  return { path: node.path, offset: node.offset, ...place };
}

/** Every path that a tree reads, in the order written. The `item` of a pipe is none. */
export function references(tree: Expression): Reference[] {
  const visit = (node: Expression, place: Place): Reference[] => {
    const found = referenceAt(node, place);
    if (found) return [found];
    return children(node).flatMap((child) => visit(child, placeWithin(node, child, place)));
  };
  return visit(tree, TOP);
}

/** A copy of a tree in which each reference reads the path that `change` gives for it. */
export function rewritePaths(tree: Expression, change: (reference: Reference) => Path): Expression {
  const visit = (node: Expression, place: Place): Expression => {
    const found = referenceAt(node, place);
    if (found) return { kind: 'path', path: change(found), offset: found.offset };
    return mapChildren(node, (child) => visit(child, placeWithin(node, child, place)));
  };
  return visit(tree, TOP);
}
