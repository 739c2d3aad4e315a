import type { ReadingApi } from '../../api/contract';
import type { MethodContext } from './open-project';

export function readingMethods(_context: MethodContext): ReadingApi {
  return {};
}
