import type { PlaygroundApi } from '../../api/contract';
import type { MethodContext } from './open-project';

export function playgroundMethods(_context: MethodContext): PlaygroundApi {
  return {};
}
