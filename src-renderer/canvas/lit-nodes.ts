import { create } from 'zustand';

/** As traces name them. The canvas lights these, beside the nodes that a running eval is using. */
export const useLitNodes = create<{ nodes: string[] }>(() => ({ nodes: [] }));

/** Lights the nodes of a trace's chosen step, until a click on the canvas or a call with none. */
export function lightNodes(nodes: string[]): void {
  useLitNodes.setState({ nodes });
}
