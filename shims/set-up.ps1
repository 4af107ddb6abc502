# Adds the line that loads Scopegate's shim to the user's profile, once, and prints the profile's path.
# The line does nothing outside the editor, or once Scopegate is gone.

$ErrorActionPreference = 'Stop'
$line = 'if ($env:SCOPEGATE_SHIMS -and [IO.File]::Exists("$env:SCOPEGATE_SHIMS/scopegate.psm1")) { Import-Module "$env:SCOPEGATE_SHIMS/scopegate.psm1" }'
$file = $PROFILE.CurrentUserAllHosts
$null = [IO.Directory]::CreateDirectory([IO.Path]::GetDirectoryName($file))
$text, $encoding = '', [Text.Encoding]::ASCII
if ([IO.File]::Exists($file)) {
  $reader = [IO.StreamReader]::new($file, $encoding, $true)
  $text, $encoding = $reader.ReadToEnd(), $reader.CurrentEncoding
  $reader.Close()
}
if ($text.Contains('# SIG # Begin signature block')) { throw "$file is signed, so it was left alone." }
if (-not $text.Contains($line)) {
  $break = [Environment]::NewLine
  [IO.File]::AppendAllText($file, "$break# Lets Scopegate hold the commands of coding agents.$break$line$break", $encoding)
}
$file
