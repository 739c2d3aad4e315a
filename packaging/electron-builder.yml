# Paths are relative to the folder that scripts/package.mjs stages.
appId: app.loopfold.desktop
productName: Loopfold
artifactName: ${name}-${version}-${os}-${arch}.${ext}
icon: resources/icons/icon.png
publish: null

# Other programs read these files: Node runs the command line, and the sandbox starts its own helpers.
asar: false
# libsql's prebuilt binary works in Electron as it is.
npmRebuild: false
files:
  - out
  - docs
  - LICENSE
  - '!**/node_modules/@libsql/*-musl/**'
extraResources:
  - bin
  # As `files`, the sample would lose its .github folder.
  - { from: resources, to: app/resources }

electronFuses:
  # With these, any program could run its own code as Loopfold, and so read the key from the keychain.
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  # The page comes from its own protocol.
  grantFileProtocolExtraPrivileges: false
  # The window stores no cookies, and this would ask for the keychain at every start.
  enableCookieEncryption: false
  resetAdHocDarwinSignature: true

linux:
  target: [AppImage, deb, tar.gz]
  executableName: loopfold-desktop
  category: Development
  maintainer: Loopfold
deb:
  recommends: [bubblewrap, ripgrep]
mac:
  target: dmg
  category: public.app-category.developer-tools
win:
  target: nsis
nsis:
  oneClick: false
  allowToChangeInstallationDirectory: true
