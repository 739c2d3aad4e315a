@echo off
rem The command line, run by the app's own Node.
setlocal
set "LOOPFOLD_DESKTOP=%~dp0..\..\Loopfold.exe"
set "PATH=%PATH%;%~dp0"
"%~dp0node.exe" "%~dp0..\app\out\main\cli.js" %*
