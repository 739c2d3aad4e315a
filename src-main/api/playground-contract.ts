export interface PlaygroundApi {}

export interface PlaygroundActivities {
  playground: object;
}
