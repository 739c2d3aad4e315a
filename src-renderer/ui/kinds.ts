import { Bot, FileText, RotateCw, Server, SquareTerminal, type LucideIcon } from 'lucide-react';
import type { NodeKind } from '../../src-main/core/graph/types';

export const KINDS: Record<NodeKind, { word: string; icon: LucideIcon }> = {
  main: { word: 'Main loop', icon: RotateCw },
  agent: { word: 'Subagent', icon: Bot },
  skill: { word: 'Skill', icon: FileText },
  command: { word: 'Command', icon: SquareTerminal },
  server: { word: 'MCP server', icon: Server },
};
