import { defaultKeymap, indentWithTab } from '@codemirror/commands';
import { yaml } from '@codemirror/lang-yaml';
import {
  bracketMatching,
  foldGutter,
  HighlightStyle,
  syntaxHighlighting,
} from '@codemirror/language';
import { lintGutter } from '@codemirror/lint';
import { highlightSelectionMatches, searchKeymap } from '@codemirror/search';
import type { Extension } from '@codemirror/state';
import { EditorView, highlightActiveLine, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';

const colour = (name: string): string => `var(--mantine-color-${name})`;
const BORDER = `1px solid ${colour('default-border')}`;

const THEME = EditorView.theme({
  '&': { height: '100%', fontSize: '13px', backgroundColor: colour('body') },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--mantine-font-family-monospace)', lineHeight: '1.6' },
  '.cm-content': { padding: '12px 0', caretColor: colour('text') },
  '.cm-gutters': { backgroundColor: colour('body'), color: colour('dimmed'), border: 'none' },
  '.cm-activeLine': { backgroundColor: '#8888880f' },
  '.cm-tooltip, .cm-panels': {
    backgroundColor: colour('default'),
    color: colour('text'),
    border: BORDER,
  },
  '.cm-tooltip': { borderRadius: '6px', overflow: 'hidden', maxWidth: '480px' },
  '.cm-textfield, .cm-button': { background: colour('body'), border: BORDER, borderRadius: '4px' },
});

const HIGHLIGHTS = HighlightStyle.define([
  { tag: tags.propertyName, color: colour('blue-text') },
  { tag: tags.string, color: colour('teal-text') },
  { tag: tags.comment, color: colour('dimmed'), fontStyle: 'italic' },
  { tag: [tags.labelName, tags.typeName], color: colour('grape-text') },
]);

/** Left to replace coloured text itself, Chrome writes style attributes, which the page's policy refuses. */
const REPLACING = EditorView.domEventHandlers({
  beforeinput({ inputType, data, isComposing }, view) {
    const { state } = view;
    if (inputType !== 'insertText' || data === null || isComposing) return false;
    if (state.selection.main.empty || state.readOnly) return false;
    view.dispatch(state.replaceSelection(data), { userEvent: 'input.type', scrollIntoView: true });
    return true;
  },
});

/** It has no history of its own: undo is the editor's, across all the views. */
export function yamlSetup(): Extension {
  const nonce = document.querySelector<HTMLMetaElement>('meta[name="style-nonce"]')?.content;
  return [
    EditorView.cspNonce.of(nonce ?? ''),
    EditorView.contentAttributes.of({ 'aria-label': 'YAML', tabindex: '0' }),
    EditorView.lineWrapping,
    THEME,
    REPLACING,
    yaml(),
    syntaxHighlighting(HIGHLIGHTS),
    lintGutter(),
    lineNumbers(),
    foldGutter(),
    highlightActiveLine(),
    highlightSelectionMatches(),
    bracketMatching(),
    keymap.of([...defaultKeymap, ...searchKeymap, indentWithTab]),
  ];
}
