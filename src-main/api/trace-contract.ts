export interface TraceApi {}
