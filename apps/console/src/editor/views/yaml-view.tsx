import {
  autocompletion,
  type CompletionContext,
  type CompletionResult,
} from '@codemirror/autocomplete';
import { type Diagnostic, setDiagnostics } from '@codemirror/lint';
import { EditorState, type Text, Transaction } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import type { Problem } from '@playbus/contracts';
import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react';
import { useEditor } from '../editing/editor';
import { completing, completionsFor } from '../flow/completions';
import type { Path } from '../source/paths';
import { placesAlong, readSource, type Source } from '../source/syntax';
import { yamlSetup } from './yaml-setup';

export default function YamlView(): ReactNode {
  const { text, write, problems, readOnly, reveal, selected, outline } = useEditor();
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const typed = useEffectEvent((next: string) => write(next, 'yaml'));
  const complete = useEffectEvent(({ state, pos }: CompletionContext): CompletionResult | null => {
    const line = state.doc.lineAt(pos);
    const isExpression = /^[\s-]*(if|each|expression):\s/.test(line.text);
    if (!isExpression && !line.text.includes('{{')) return null;
    const source = readSource(text);
    const step = outline.steps.findLast(({ at }) => (offsetOf(source, at) ?? Infinity) <= pos);
    const found = completing(
      line.text,
      pos - line.from,
      completionsFor(outline, step),
      isExpression,
    );
    const options = found?.options.map(({ name, detail }) => ({
      label: name,
      info: detail,
      apply: name + found.closing,
    }));
    return found && options ? { from: line.from + found.from, options, filter: false } : null;
  });

  useLayoutEffect(() => {
    const listener = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      const isOwn = transactions.some((one) => !one.annotation(Transaction.remote));
      if (docChanged && isOwn) typed(state.doc.toString());
    });
    const completion = autocompletion({
      override: [(context): CompletionResult | null => complete(context)],
      icons: false,
    });
    const extensions = [yamlSetup(), EditorState.readOnly.of(readOnly), completion, listener];
    const created = new EditorView({
      doc: text,
      extensions,
      parent: parent.current as HTMLElement,
    });
    view.current = created;
    return (): void => created.destroy();
  }, [readOnly]);

  useLayoutEffect(() => {
    const old = view.current?.state.doc.toString() ?? text;
    if (old === text) return;
    const changes = differingPart(old, text);
    const selection = { anchor: changes.from + changes.insert.length };
    view.current?.dispatch({
      changes,
      selection,
      scrollIntoView: true,
      annotations: Transaction.remote.of(true),
    });
  }, [text]);

  useEffect(() => {
    const { state } = view.current as EditorView;
    view.current?.dispatch(
      setDiagnostics(
        state,
        problems.map((problem) => diagnosticOf(problem, state.doc)),
      ),
    );
  }, [problems, readOnly]);

  useEffect(() => {
    const { doc } = (view.current as EditorView).state;
    const anchor = reveal
      ? doc.line(Math.min(reveal.line, doc.lines)).from
      : selected && offsetOf(readSource(text), selected.at);
    if (anchor === undefined) return;
    view.current?.dispatch({
      selection: { anchor },
      effects: EditorView.scrollIntoView(anchor, { y: 'center' }),
    });
    if (reveal) view.current?.focus();
  }, [reveal]);

  return <div ref={parent} style={{ height: '100%' }} />;
}

function offsetOf(source: Source, at: Path): number | undefined {
  const place = placesAlong(source, at).at(-1);
  return place?.entries[place.index]?.start;
}

/** Replacing only this leaves the folds and the scroll where they were. */
function differingPart(old: string, text: string): { from: number; to: number; insert: string } {
  const shortest = Math.min(old.length, text.length);
  let from = 0;
  while (from < shortest && old[from] === text[from]) from += 1;
  let tail = 0;
  while (from + tail < shortest && old.at(-1 - tail) === text.at(-1 - tail)) tail += 1;
  return { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
}

function diagnosticOf(
  { severity, message, hint, line = 1, column = 1 }: Problem,
  doc: Text,
): Diagnostic {
  const { from: start, to: end } = doc.line(Math.min(line, doc.lines));
  const from = Math.min(start + column - 1, end);
  const word = /^\S*/.exec(doc.sliceString(from, end))?.[0] ?? '';
  return { from, to: from + word.length, severity, message: hint ? `${message} ${hint}` : message };
}
