#compdef tonga
# Completion for tonga. In ~/.zshrc, after compinit: eval "$(tonga completion zsh)"
_tonga() {
    local kind text about before=$compstate[nmatches]
    local -a plain folders described
    ${~words[1]} completion zsh --line="${words[1,CURRENT-1]} $QIPREFIX$PREFIX" \
        </dev/null 2>/dev/null |
        while IFS=$'\t' read -r kind text about; do
            case $kind:$about in
                files:*) compset -P '--*='; _files ;;
                folder:*) folders+=("$text") ;;
                plain:) plain+=("$text") ;;
                plain:*) described+=("$text:$about") ;;
            esac
        done
    compadd -S '' -a folders
    compadd -a plain
    (( $#described )) && _describe tonga described
    (( compstate[nmatches] > before ))
}
if [[ $zsh_eval_context[-1] == loadautofunc ]]; then _tonga "$@"; else compdef _tonga tonga; fi
