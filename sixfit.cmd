@echo off
rem Double-click to open sixfit. Arguments pass through, as in: sixfit.cmd fit table.csv
setlocal
if not exist "%~dp0launcher\launch.py" goto alone
set "RECENT=import sys; sys.exit(sys.version_info < (3, 11))"
set "PYTHON=py -3"
%PYTHON% -c "%RECENT%" <nul >nul 2>nul
if not errorlevel 1 goto run
set "PYTHON=python"
%PYTHON% -c "%RECENT%" <nul >nul 2>nul
if not errorlevel 1 goto run

chcp 65001 >nul
type "%~dp0launcher\no-python.txt"
pause
exit /b 1

:run
%PYTHON% "%~dp0launcher\launch.py" %*
set "CODE=%errorlevel%"
rem After a double-click the window would close on the message.
if "%~1"=="" if not "%CODE%"=="0" if not "%CODE%"=="130" pause
exit /b %CODE%

:alone
rem A double-click inside a ZIP file unpacks this file only. The Japanese is in Shift_JIS, as cmd reads it.
echo sixfit.cmd needs the rest of its folder. If that is a ZIP file, right-click it, choose Extract All, and start sixfit there.
chcp | find "932" >nul
if not errorlevel 1 echo sixfit.cmd だけでは起動できません。ZIP ファイルの場合は、右クリックして「すべて展開」を選び、展開先で起動してください。
pause
exit /b 1
