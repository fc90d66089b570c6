# Completion for tonga. In ~/.config/fish/config.fish: tonga completion fish | source
function __tonga_complete
    set -l line (commandline -cp | string collect)
    set -l program (commandline -op)[1]
    for answer in ($program completion fish --line="$line" </dev/null 2>/dev/null)
        set -l fields (string split -m 1 \t -- $answer)
        if test $fields[1] = files
            __fish_complete_path (commandline -ct | string replace -r -- '^--[^=]*=' '')
        else
            printf '%s\n' $fields[2]
        end
    end
end
complete --command tonga --no-files --arguments '(__tonga_complete)'
