// A plain Chromium window with no preload, which stands in for the user's browser.
const { app, BrowserWindow } = require('electron');

app.setPath('userData', process.env.BROWSER_PROFILE);
void app.whenReady().then(() => new BrowserWindow({ width: 1440, height: 900 }).loadURL('about:blank'));
