import type { Command } from 'commander';
import type { Host } from './host';

export function addAuditCommands(_program: Command, _host: Host): void {}
