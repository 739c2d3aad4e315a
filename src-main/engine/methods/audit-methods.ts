import type { AuditApi } from '../../api/contract';
import type { MethodContext } from './open-project';

export function auditMethods(_context: MethodContext): AuditApi {
  return {};
}
