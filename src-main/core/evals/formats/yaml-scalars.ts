import { type Document, isPair, isScalar, type Node, type Pair, type Scalar, visit } from 'yaml';
import { normalKey } from './reading';

const TEXT_KEY = /^(turns|customer|time|notes|judge|answer_(contains|lacks|includes|excludes)|file_(contains|lacks))$/;
const DATA_KEY = /^(args|result|answer_schema)$/;

/** The outermost key decides, since a tool's arguments may have any name. */
function kindAt(path: readonly (Document | Node | Pair)[]): 'text' | 'data' | undefined {
  const key = path
    .flatMap((step) => (isPair(step) && isScalar(step.key) ? normalKey(String(step.key.value)) : []))
    .find((name) => TEXT_KEY.test(name) || DATA_KEY.test(name));
  return key === undefined ? undefined : TEXT_KEY.test(key) ? 'text' : 'data';
}

/** YAML reads `1.50` as 1.5 and `007` as 7, and rounds a long id. Where text is meant, this keeps what was written. */
export function keepWrittenText(document: Document): void {
  visit(document, {
    Scalar(_, node, path) {
      const { value, source = '' } = node;
      if ((typeof value !== 'number' && typeof value !== 'boolean') || String(value) === source) return;
      const kind = kindAt(path);
      if (kind === 'text' || (kind === 'data' && /^\d+$/.test(source))) node.value = source;
    },
  });
}

/** The first text that YAML has cut short at a `#` that looks like part of it, as in `Where is order #4431?`. */
export function findCutText(document: Document): Scalar | undefined {
  let cut: Scalar | undefined;
  visit(document, {
    Scalar(_, node, path) {
      if (node.type !== 'PLAIN' || !/^\d/.test(node.comment ?? '') || !kindAt(path)) return undefined;
      cut = node;
      return visit.BREAK;
    },
  });
  return cut;
}
