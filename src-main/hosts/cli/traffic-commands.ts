import type { Command } from 'commander';
import type { Host } from './host';

export function addTrafficCommands(_program: Command, _host: Host): void {}
