import type { ModelApi } from '../../api/contract';
import type { MethodContext } from './open-project';

export function modelMethods(_context: MethodContext): ModelApi {
  return {};
}
