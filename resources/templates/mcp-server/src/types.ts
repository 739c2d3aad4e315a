export type Inputs = Record<string, unknown>;

export interface InputSchema {
  properties: Record<string, Record<string, unknown>>;
  required: string[];
}

/** One HTTP call. In its texts, `{{name}}` is an input and `{{env.NAME}}` an environment variable. */
export interface Operation {
  summary: string;
  method: string;
  /** The variable that holds the base URL, and the URL used while it is unset. */
  base: { variable: string; fallback: string | null };
  path: string;
  query: Record<string, string>;
  headers: Record<string, string>;
  /** `user:password` */
  basicAuth?: string;
  body?: { encoding: 'json' | 'form' | 'multipart' | 'text'; template: unknown };
  inputs: InputSchema;
  /** The read that must succeed before this write, and for each of its inputs the write's input that fills it. */
  readFirst?: { operation: string; inputs: Record<string, string> };
}

export interface Catalogue {
  name: string;
  /** Begins the names of the server's own settings. */
  prefix: string;
  tools: { name: string; description: string; operations: string[] }[];
  operations: Record<string, Operation>;
}

/** A call with valid inputs, as the policy sees it. */
export interface Call {
  /** Set by whoever starts the server, never by the model. */
  user: string;
  tool: string;
  operation: string;
  inputs: Inputs;
  isWrite: boolean;
}

/** Its message goes to the model, so it says what to do next. */
export class Refusal extends Error {}
