import { parseDocument } from 'yaml';

export type ParsedYaml = { value: unknown } | { message: string; line: number };

/** `uniqueKeys` makes a repeated key an error. Otherwise the last one wins. */
export function parseYaml(source: string, uniqueKeys = false): ParsedYaml {
  const document = parseDocument(source, { uniqueKeys, logLevel: 'silent' });
  const [error] = document.errors;
  if (error) return { message: error.message.replace(/ at line [\s\S]*/, ''), line: error.linePos?.[0].line ?? 1 };
  try {
    const value: unknown = document.toJS({ maxAliasCount: 100 });
    // This throws on a value that holds itself.
    if (source.includes('&')) JSON.stringify(value);
    return { value };
  } catch {
    return { message: 'A YAML alias is undefined, holds itself or expands more than 100 times', line: 1 };
  }
}
