export interface LibraryApi {}
