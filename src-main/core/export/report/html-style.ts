export const STYLE = `
:root { color-scheme: light dark; --bg: #F6F7F9; --panel: #FFFFFF; --sunk: #EFF1F4; --line: #E0E3E8; --text: #16181D;
  --muted: #5A6170; --tint: #EEEFFD; --better: #14733F; --better-fill: #E6F5EC; --worse: #BE2A2A;
  --worse-fill: #FDEEED; --unclear: #875600; --unclear-fill: #FCF2DA; }
@media screen and (prefers-color-scheme: dark) {
  :root { --bg: #0F1115; --panel: #16191F; --sunk: #20242C; --line: #2A2F39; --text: #E8EAEF; --muted: #9DA5B4;
    --tint: #23274A; --better: #5CCB8C; --better-fill: #152C21; --worse: #FF8F88; --worse-fill: #381D1F;
    --unclear: #E7B752; --unclear-fill: #322813; }
}
body { margin: 0; background: var(--bg); color: var(--text); font: 13px/18px Inter, system-ui, sans-serif; }
main { max-width: 880px; margin: 0 auto; padding: 24px 16px; overflow-wrap: anywhere; }
h1, h2, h3, p, pre, ul { margin: 0; }
h1, h2 { font-size: 15px; line-height: 20px; font-weight: 600; }
h2 { margin-top: 24px; break-after: avoid; }
h3 { font-size: 13px; font-weight: 600; }
code, pre { font: 11px/18px 'DejaVu Sans Mono', ui-monospace, monospace; }
code { background: var(--sunk); border-radius: 4px; padding: 1px 4px; }
pre { background: var(--sunk); border-radius: 6px; padding: 8px; white-space: pre-wrap; }
ul { padding-left: 16px; }
.muted, th, dt { color: var(--muted); font-size: 12px; font-weight: 400; }
.card { display: grid; gap: 8px; margin-top: 8px; padding: 12px 16px; background: var(--panel);
  border: 1px solid var(--line); border-radius: 8px; }
.verdict { margin-top: 16px; padding: 16px; background: var(--fill, var(--panel)); }
.verdict h2 { margin: 0; color: var(--tone, var(--text)); font-size: 18px; line-height: 24px; }
.holds, .better, .passes { --tone: var(--better); --fill: var(--better-fill); }
.worse, .lost, .fails { --tone: var(--worse); --fill: var(--worse-fill); }
.unclear, .changed { --tone: var(--unclear); --fill: var(--unclear-fill); }
.badge { display: inline-block; padding: 1px 6px; border-radius: 4px; font-size: 11px; font-weight: 500;
  color: var(--tone, var(--muted)); background: var(--fill, var(--sunk)); }
.line { display: grid; grid-template-columns: 64px 1fr; gap: 8px; place-items: start; }
.pair { display: grid; grid-template-columns: 1fr 1fr; gap: 8px; margin: 0; }
dd { margin: 0; }
strong { font-weight: 600; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 5px 8px 5px 0; text-align: left; }
td { border-top: 1px solid var(--line); }
summary { cursor: pointer; }
ins, del { display: inline-block; width: 100%; text-decoration: none; }
ins { background: var(--tint); }
del { color: var(--muted); }
@media print {
  body { background: none; }
  main { max-width: none; padding: 0; }
  tr, .line, .pair, .verdict { break-inside: avoid; }
  details::details-content { content-visibility: visible; }
}`;
