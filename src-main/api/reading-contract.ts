export interface ReadingApi {}
