import type { Command } from 'commander';
import type { Host } from './host';

export function addPlaygroundCommands(_program: Command, _host: Host): void {}
