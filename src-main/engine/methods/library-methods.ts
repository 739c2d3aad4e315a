import type { LibraryApi } from '../../api/contract';
import type { MethodContext } from './open-project';

export function libraryMethods(_context: MethodContext): LibraryApi {
  return {};
}
