export interface TrafficApi {}

export interface TrafficActivities {
  import: object;
}
