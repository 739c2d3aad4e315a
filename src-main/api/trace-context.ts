// The window works this out from a trace that it already has.
export { contextAt, type ModelContext } from '../core/trace/requests';
export { parseMcpName, shortToolName } from '../core/project/tool-names';
