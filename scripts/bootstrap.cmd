@echo off
rem Run bootstrap.py with the first Python that is new enough.
setlocal
set found=
for %%p in ("%PYTHON%" python py) do (
    if not defined found if not "%%~p"=="" (
        %%p -c "import sys; sys.exit(sys.version_info < (3, 11))" >nul 2>nul
        if not errorlevel 1 set found=%%p
    )
)
if not defined found (
    echo Python 3.11 or newer is needed. Install it, or set PYTHON to its path. 1>&2
    exit /b 1
)
%found% "%~dp0bootstrap.py" %*
exit /b %errorlevel%
