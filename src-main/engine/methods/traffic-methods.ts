import type { TrafficApi } from '../../api/contract';
import type { MethodContext } from './open-project';

export function trafficMethods(_context: MethodContext): TrafficApi {
  return {};
}
