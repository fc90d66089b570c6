"""The command names that mean something to the shell itself."""

NOT_PROGRAMS = frozenset(
    """alias unalias test export local readonly unset cd pwd true false break continue return exit
    eval . exec getopts times ulimit umask command hash type echo printf bg fg jobs kill trap wait
    read set shift if then else elif fi case esac for while until do done in""".split()
)
