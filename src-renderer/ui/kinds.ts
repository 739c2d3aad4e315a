import { Bot, FileText, RotateCw, Server, SquareTerminal, type LucideIcon } from 'lucide-react';
import type { NodeKind } from '../../src-main/core/graph/types';
import { t } from './i18n';

export const KINDS: Record<NodeKind, { word: string; icon: LucideIcon }> = {
  main: { word: t('Main loop'), icon: RotateCw },
  agent: { word: t('Subagent'), icon: Bot },
  skill: { word: t('Skill'), icon: FileText },
  command: { word: t('Command'), icon: SquareTerminal },
  server: { word: t('MCP server'), icon: Server },
};
