import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { markdown } from '@codemirror/lang-markdown';
import { EditorState } from '@codemirror/state';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import { useEffect, useEffectEvent, useRef, type ReactNode } from 'react';
import { t } from '../ui/i18n';

/** Left to itself, CodeMirror turns every line ending into LF. In a file that mixes them, a CR stays as a character. */
function lineEndingOf(text: string): string {
  return text.includes('\r\n') && !/(?<!\r)\n/.test(text) ? '\r\n' : '\n';
}

interface EditorProps {
  path: string;
  /** Read when the file is opened. From then on the editor holds the text. */
  text: string;
  onChange: (text: string) => void;
}

export function CodeEditor({ path, text, onChange }: EditorProps): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const readText = useEffectEvent(() => text);
  const report = useEffectEvent(onChange);

  useEffect(() => {
    const doc = readText();
    const lineEnding = lineEndingOf(doc);
    const view = new EditorView({
      doc,
      parent: parent.current!,
      extensions: [
        EditorState.lineSeparator.of(lineEnding),
        EditorView.clipboardInputFilter.of((pasted) => pasted.replace(/\r?\n/g, lineEnding)),
        EditorView.contentAttributes.of({ 'aria-label': t('Text of {{path}}', { path }) }),
        EditorView.updateListener.of((update) => update.docChanged && report(update.state.sliceDoc())),
        EditorView.lineWrapping,
        lineNumbers(),
        history(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        path.endsWith('.md') ? markdown() : [],
      ],
    });
    return () => view.destroy();
  }, [path]);

  return <div ref={parent} className="code-editor" />;
}
