export interface ModelApi {}
