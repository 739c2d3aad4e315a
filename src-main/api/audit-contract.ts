export interface AuditApi {}

export interface AuditActivities {
  autopilot: object;
}
