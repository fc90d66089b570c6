# What this prints must equal sorting.gold. `tonga run --update-gold` rewrites that file.
printf '%s\n' pear apple fig | sort
