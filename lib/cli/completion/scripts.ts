// Each script only passes the line to mo and shows its answer, so none goes stale when mo is upgraded.
// A word is passed as --word=TEXT, since Windows PowerShell drops an empty argument.

const BASH = `_mo() {
  local word value rest args=()
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD}"; do
    # Bash makes three words of --flag=value.
    [[ $word == = ]] || args+=("--word=$word")
  done
  [[ \${COMP_WORDS[COMP_CWORD]} == = ]] && args+=(--word=)
  COMPREPLY=()
  while IFS=$'\\t' read -r value rest; do
    [[ $value ]] && COMPREPLY+=("$value")
  done <<< "$(command mo completions bash "\${args[@]}" 2>/dev/null </dev/null)"
  return 0
}
complete -o default -F _mo mo`;

const ZSH = `#compdef mo
_mo() {
  local word line
  local -a args found
  for word in "\${(@)words[2,CURRENT-1]}" "$PREFIX"; do args+=("--word=\${(Q)word}"); done
  for line in \${(f)"$(command mo completions zsh "\${args[@]}" 2>/dev/null </dev/null)"}; do
    found+=("\${line/$'\\t'/:}")
  done
  if (( $#found )); then _describe mo found; else compset -P '--*='; _files; fi
}
if [[ $funcstack[1] == _mo ]]; then _mo "$@"; else compdef _mo mo; fi`;

const FISH = `function __mo_complete
    set -l words (commandline -opc)
    set -e words[1]
    set -l current (commandline -ct)
    set -l found (command mo completions fish --word=$words "--word=$current" 2>/dev/null </dev/null)
    if set -q found[1]
        printf '%s\\n' $found
    else
        __fish_complete_path "$current"
    end
end
complete -c mo -f -a '(__mo_complete)'`;

const POWERSHELL = `Register-ArgumentCompleter -Native -CommandName mo, mo.exe, mo.cmd -ScriptBlock {
    param($current, $line, $cursor)
    $before = @($line.CommandElements | Select-Object -Skip 1 |
        Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { $_.Extent.Text })
    # mo.cmd passes its arguments through cmd.exe, which would act on these characters.
    $words = @(($before + $current) | ForEach-Object { '--word=' + ($_ -replace '[''"&|<>^%]') })
    $encoding = [Console]::OutputEncoding
    try {
        [Console]::OutputEncoding = [Text.UTF8Encoding]::new()
        $found = @(mo completions powershell @words 2>$null)
    } finally {
        [Console]::OutputEncoding = $encoding
    }
    foreach ($entry in $found) {
        $value, $description = $entry -split "\`t", 2
        if (-not $description) { $description = $value }
        [Management.Automation.CompletionResult]::new($value, $value, 'ParameterValue', $description)
    }
}`;

export const SCRIPTS = { bash: BASH, zsh: ZSH, fish: FISH, powershell: POWERSHELL };
