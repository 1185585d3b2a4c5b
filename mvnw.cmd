@echo off
rem Runs the Maven pinned in .mvn\maven.properties, downloading it on first use.
setlocal
for /f "usebackq eol=# tokens=1,2 delims==" %%a in ("%~dp0.mvn\maven.properties") do set "pinned_%%a=%%b"
if not defined MAVEN_USER_HOME set "MAVEN_USER_HOME=%USERPROFILE%\.m2"
set "cache=%MAVEN_USER_HOME%\idgen-maven"
set "maven=%cache%\apache-maven-%pinned_version%"
if not exist "%maven%\bin\mvn.cmd" call :fetch || exit /b 1
call "%maven%\bin\mvn.cmd" %*
exit /b %errorlevel%

:fetch
set "download=%cache%\download.%random%"
set "archive=apache-maven-%pinned_version%-bin.tar.gz"
mkdir "%download%" || exit /b 1
pushd "%download%"
echo Downloading Maven %pinned_version% 1>&2
where mvn >nul 2>nul
if errorlevel 1 (
  curl -fsSL -o "%archive%" "https://archive.apache.org/dist/maven/maven-3/%pinned_version%/binaries/%archive%"
) else (
  call mvn -B -q org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy "-Dartifact=org.apache.maven:apache-maven:%pinned_version%:tar.gz:bin" "-DoutputDirectory=%download%"
)
certutil -hashfile "%archive%" SHA512 | findstr /i /c:"%pinned_sha512%" >nul
if errorlevel 1 (
  echo %archive% is missing or lacks the SHA-512 in .mvn\maven.properties. Check your mirror. 1>&2
) else (
  tar -xzf "%archive%" && move "apache-maven-%pinned_version%" "%cache%" >nul
)
popd
rmdir /s /q "%download%"
if not exist "%maven%\bin\mvn.cmd" exit /b 1
exit /b 0
