import type { TraceApi } from '../../api/trace-contract';
import type { MethodContext } from './open-project';

export function traceMethods(_context: MethodContext): TraceApi {
  return {};
}
