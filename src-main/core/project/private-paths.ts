/** Paths that no export, edit or model may reach, whatever git makes of them. */
export function isPrivatePath(path: string): boolean {
  return /(^|\/)(\.git|\.loopfold|\.env[^/]*|settings\.local\.json)(\/|$)/i.test(path);
}
