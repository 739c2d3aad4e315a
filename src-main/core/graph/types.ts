/** `main`, or a kind and a name: `agent:shipping`, `skill:returns`, `server:shop`. */
export type NodeId = string;

export type NodeKind = 'main' | 'agent' | 'skill' | 'command' | 'server';

export interface Edge {
  from: NodeId;
  to: NodeId;
  /**
   * `calls`: the caller's text or tool list asks for the agent. `offers`: the main loop can reach it, unasked.
   * `mentions`: named, not called. `loads`: a skill. `uses`: a server's tools.
   */
  kind: 'calls' | 'offers' | 'mentions' | 'loads' | 'uses';
  evidence: { path: string; line?: number }[];
}

export const MAIN_NODE: NodeId = 'main';

export function nodeId(kind: Exclude<NodeKind, 'main'>, name: string): NodeId {
  return `${kind}:${name}`;
}

export function nodeName(id: NodeId): string {
  return id.slice(id.indexOf(':') + 1);
}

/** How two agents bear on each other without a call. */
export interface Relation extends Omit<Edge, 'kind'> {
  /** `shares`: both use the same tools or files, in no direction. `follows`: an arrow chain puts `to` after `from`. */
  kind: 'shares' | 'follows';
  /** The tools and files that they share. */
  subjects: string[];
}
