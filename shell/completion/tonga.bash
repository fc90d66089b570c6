# Completion for tonga. In ~/.bashrc: eval "$(tonga completion bash)"
_tonga() {
    local kind text
    COMPREPLY=()
    while IFS=$'\t' read -r kind text _; do
        case $kind in
            files) compopt -o default ;;
            folder) compopt -o nospace && COMPREPLY+=("$text") ;;
            plain) COMPREPLY+=("$text") ;;
        esac
    done < <("${1/#\~/$HOME}" completion bash --line="${COMP_LINE:0:COMP_POINT}" --word="$2" \
        </dev/null 2>/dev/null)
}
complete -F _tonga tonga
